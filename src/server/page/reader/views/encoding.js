// Asks which encoding a file has, by showing how each would read it.

import { ask, byId, make } from "../dom.js";

const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  shift_jis: "Japanese",
  "euc-jp": "Japanese",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  "iso-8859-2": "Central European",
  "koi8-r": "Cyrillic",
  ibm866: "Cyrillic",
  macintosh: "Western European",
  "utf-16le": "Unicode",
  "utf-16be": "Unicode",
};

/**
 * How an encoding reads the bytes near the first that is not ASCII, or "" if they are no text in it.
 * @param {Uint8Array} bytes
 * @param {string} encoding
 */
function preview(bytes, encoding) {
  // Only UTF-16 has zero bytes, and it must be read from an even offset.
  const isWide = encoding.startsWith("utf-16");
  if (isWide !== bytes.includes(0)) return "";
  const first = isWide ? 0 : bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(0, first - 30, bytes.lastIndexOf(0x0a, first) + 1);
  const text = new TextDecoder(encoding).decode(bytes.subarray(start, start + 4000), { stream: true });
  return /[\ufffd\x80-\x9f]/.test(text) ? "" : [...text.replace(/\s+/g, " ")].slice(0, 80).join("");
}

/**
 * Resolves to the chosen encoding, or to null if the learner gives up.
 * @param {File} file
 * @param {string} [failed] The one that was tried last.
 */
export async function askForEncoding(file, failed) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const choices = Object.entries(ENCODINGS).flatMap(([value, script]) => {
    const text = value !== failed && preview(bytes, value);
    if (!text) return [];
    return make(
      "label",
      {},
      make("input", { type: "radio", name: "encoding", value }),
      make("span", { className: "example", dir: "auto" }, text),
      make("span", { className: "quiet" }, `${script} (${value})`),
    );
  });
  if (!choices.length) throw new Error(`${file.name} is not text in any encoding that this page knows.`);
  const radios = choices.map(({ control }) => /** @type {HTMLInputElement} */ (control));
  radios[0].checked = radios[0].autofocus = true;
  const problem = failed ? `could not be read as ${failed}` : "is not saved as UTF-8";
  byId("encoding-problem").textContent = `${file.name} ${problem}. Choose the line that reads correctly.`;
  byId("encodings").replaceChildren(...choices);
  return (await ask("encoding-dialog")) ? (radios.find(({ checked }) => checked)?.value ?? null) : null;
}
