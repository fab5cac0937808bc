// The card of one phrase.

import { get, post, strength } from "./api.js";
import { attempt, byId, make, marked, turns } from "./dom.js";
import { STATUSES, markOf, setMarks } from "./marks.js";

/** @typedef {import("./api.js").Entry} Entry */
/** @typedef {{ text: string, spans: number[][], visit: () => void }} Use */
/**
 * @typedef {Entry & { per_million: number, rank: number | null, example: string | null, related: Entry[],
 *   forms: { phrase: string }[], glosses: { text: string, source: string }[] }} Details
 */

const USES_SHOWN = 5;
const turn = turns();
/** @type {HTMLElement | undefined} */
let opener;
/** @type {(id: string, except?: number) => Promise<Use[]>} */
let findUses;

/** @param {typeof findUses} finder */
export function startCard(finder) {
  findUses = finder;
  addEventListener("keydown", (event) => event.key === "Escape" && !byId("card").hidden && close());
}

export function hideCard() {
  turn();
  byId("card").hidden = true;
  document.querySelectorAll(".chosen").forEach((element) => element.classList.remove("chosen"));
}

function close() {
  hideCard();
  opener?.focus();
}

/**
 * @param {{ id: string, phrase: string }} entry
 * @param {HTMLElement} [from] What gets the focus back.
 * @param {{ written: string, start: number }} [here] The use that was chosen.
 */
export function showCard({ id, phrase }, from = opener, here = undefined) {
  hideCard();
  opener = from;
  const [isLatest, card, body, others] = [turn(), byId("card"), make("div", {}), make("div", {})];
  const closer = make("button", { className: "close", ariaLabel: "Close", onclick: close }, "×");
  card.replaceChildren(closer, make("h2", { dir: "auto" }, phrase), body, others);
  card.hidden = false;
  card.focus({ preventScroll: true });
  // On a phone the card covers the lower half of the page.
  if (from && getComputedStyle(card).position === "fixed") from.scrollIntoView({ block: "nearest" });
  body.append(make("p", { className: "quiet" }, "Looking it up…"), markButtons(id, phrase));

  attempt("Looking it up…", async () => {
    /** @type {Details | null} */
    const details = await get(`lexicon/${encodeURIComponent(id)}`).catch((error) =>
      error.cause === 404 ? null : Promise.reject(error),
    );
    const text = here?.written ?? details?.forms[0].phrase ?? phrase;
    const { words } = await post("predictability", { text });
    if (!isLatest()) return;
    body.children[0].textContent = details ? commonness(details) : "This model does not have this phrase.";
    if (details) body.append(...describe(details));
    body.append(...section("How well each word is predicted", [bars(text, words)]));
    const related =
      details?.related.map((entry) =>
        make("button", { dir: "auto", onclick: () => showCard(entry) }, entry.phrase),
      ) ?? [];
    others.after(
      ...section("Related", related.length ? [make("div", { className: "row" }, ...related)] : []),
    );

    const uses = await findUses(id, here?.start);
    const quotes = uses
      .slice(0, USES_SHOWN)
      .map(({ text, spans, visit }) =>
        make("button", { className: "plain example", dir: "auto", onclick: visit }, ...marked(text, spans)),
      );
    others.append(...section(`${here ? "Elsewhere in" : "In"} this text (${uses.length})`, quotes));
  });
}

/**
 * @param {string} title
 * @param {Node[]} content
 */
const section = (title, content) => (content.length ? [make("h3", {}, title), ...content] : []);

/** @param {Details} details */
function commonness({ per_million: rate, rank, kind }) {
  if (!rate) return kind === "name" ? "A name" : "Rare";
  const band = rate >= 50 ? "Very common" : rate >= 5 ? "Common" : rate >= 0.7 ? "Less common" : "Rare";
  const figure = rate.toLocaleString("en", { maximumSignificantDigits: 2 });
  return `${band}: ${figure} per million words${rank ? `, rank ${rank.toLocaleString("en")}` : ""}`;
}

/** @param {Details} details */
function describe({ glosses, forms, example }) {
  const senses = glosses
    .slice(0, 6)
    .map(({ text, source }) =>
      make("li", { dir: "auto" }, `${text} `, make("span", { className: "quiet" }, source)),
    );
  return [
    ...section("Meaning", senses.length ? [make("ol", {}, ...senses)] : []),
    ...section(
      "Forms",
      forms.length > 1 ? [make("p", { dir: "auto" }, forms.map((form) => form.phrase).join(" · "))] : [],
    ),
    ...section("Example", example ? [make("p", { className: "example", dir: "auto" }, example)] : []),
  ];
}

/**
 * @param {string} id
 * @param {string} phrase
 */
function markButtons(id, phrase) {
  const buttons = STATUSES.map((status) => {
    const onclick = () =>
      attempt("", () => {
        setMarks([{ id, phrase, status: markOf(id)?.status === status ? "" : status, current: true }]);
        press();
      });
    return make("button", { value: status, onclick }, status[0].toUpperCase() + status.slice(1));
  });
  const press = () =>
    buttons.forEach((button) => (button.ariaPressed = String(markOf(id)?.status === button.value)));
  press();
  return make("div", { className: "row", role: "group", ariaLabel: "Mark as" }, ...buttons);
}

/**
 * @param {string} text
 * @param {import("./api.js").Word[]} words
 */
function bars(text, words) {
  const cells = words.flatMap((word) => {
    const bar = make("span", { className: "bar" });
    bar.style.setProperty("--strength", String(strength(word)));
    const chance = 2 ** (word.predictability ?? NaN);
    const figure = chance >= 0.01 ? `${Math.round(100 * chance)}%` : chance > 0 ? "< 1%" : "unknown";
    return [
      make("bdi", {}, text.slice(word.span[0], word.span[1])),
      bar,
      make("span", { className: "quiet" }, figure),
    ];
  });
  return make("div", { className: "bars" }, ...cells);
}
