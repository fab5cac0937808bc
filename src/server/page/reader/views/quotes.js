// A phrase's uses in the open book, each as a quote that leads there.

import { make, marked } from "../dom.js";
import { openPage, visit } from "../place.js";
import { state, update } from "../state.js";
import { keyOf } from "./text.js";

/** @import { Unit } from "../api.js" */
/** @import { Page } from "../book.js" */
/** @import { Card } from "../state.js" */

const SHOWN = 5;
/** The characters on each side of a use. */
const CONTEXT = 40;

/**
 * @param {Page} page
 * @param {Unit} unit
 */
function quote({ start: offset, text }, unit) {
  const { spans } = unit;
  const [start, end] = [spans[0][0], spans[spans.length - 1][1]];
  let [before, after] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
  if (start > CONTEXT) before = before.replace(/^\S{0,12}\s|^[\udc00-\udfff]?/, "…");
  if (end + CONTEXT < text.length) after = after.replace(/\s\S{0,12}$|[\ud800-\udbff]?$/, "…");
  const shifted = spans.map((span) => span.map((edge) => edge - start + before.length));
  const onclick = () => {
    visit(offset + start);
    update({ card: { entry: unit, spans, openers: [keyOf(spans)] } });
  };
  const content = marked(before + text.slice(start, end) + after, shifted);
  return make("button", { className: "plain example", dir: "auto", onclick }, ...content);
}

/**
 * The first uses of a card's phrase besides the chosen one, and how many there are.
 * @param {Card} card
 * @param {Unit[][]} units Those of each page.
 * @param {number} least The lowest score that counts.
 */
export function quotes({ entry, spans }, units, least) {
  const chosen = spans && openPage().start + spans[0][0];
  const uses = units.flatMap((onPage, index) => {
    const page = state.book.pages[index];
    return onPage
      .filter(
        ({ id, score, spans }) => id === entry.id && score >= least && page.start + spans[0][0] !== chosen,
      )
      .map((unit) => ({ page, unit }));
  });
  return { total: uses.length, shown: uses.slice(0, SHOWN).map(({ page, unit }) => quote(page, unit)) };
}
