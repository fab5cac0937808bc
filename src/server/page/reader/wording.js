// Puts numbers and codes into words.

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

/**
 * "1 mark" or "1,200 marks".
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} tag */
export function languageName(tag) {
  try {
    return LANGUAGES.of(tag) ?? tag;
  } catch {
    // A model's tag may be one that this browser does not accept.
    return tag;
  }
}

/**
 * "Phrasal verb · A2", or as much of that as is known.
 * @param {{ category?: string | null, level?: string | null }} entry
 */
export const kindOf = ({ category, level }) =>
  [capitalised(category?.replaceAll("-", " ") ?? ""), level].filter(Boolean).join(" · ");
