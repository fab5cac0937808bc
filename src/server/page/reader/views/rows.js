// The rows of the three lists of phrases.

import { all, byId, make, marked } from "../dom.js";
import { statusOf } from "../marks.js";
import { memo } from "../memo.js";
import { state, update } from "../state.js";
import { capitalised, kindOf } from "../wording.js";

/** @import { Card } from "../state.js" */

/** @typedef {Card["entry"] & { example?: string, example_spans?: number[][] }} Listed */

/** The rows that “Show more” adds. */
export const BATCH = 100;

/** @param {Listed | undefined} entry */
const keyOf = (entry) => (entry ? `row ${entry.id}` : "");

/**
 * @param {Listed[]} entries
 * @param {number} at
 * @param {string} note
 */
function row(entries, at, note) {
  const entry = entries[at];
  const { id, phrase, gloss, example, example_spans } = entry;
  // A mark may take the row away, and then a neighbour gets the focus.
  const openers = [entry, entries[at + 1], entries[at - 1]].map(keyOf);
  const onclick = () => update({ card: { entry, openers } });
  const head = make(
    "div",
    { className: "row" },
    make("button", { className: "plain", dir: "auto", data: { key: openers[0] }, onclick }, phrase),
    make("span", { className: "badge", data: { id } }),
    make("span", { className: "quiet" }, [kindOf(entry), note].filter(Boolean).join(" · ")),
  );
  const item = make("li", {}, head);
  if (gloss) item.append(make("p", { dir: "auto" }, gloss));
  if (example) {
    item.append(make("p", { className: "example", dir: "auto" }, ...marked(example, example_spans ?? [])));
  }
  return item;
}

/**
 * Gives the function that draws a list, and the button under it.
 * @param {string} name The list has the id NAME-list, and the button NAME-more.
 * @param {(entry: Listed) => string} [note]
 * @returns {(entries: Listed[], hasMore: boolean) => void}
 */
export function listOf(name, note = () => "") {
  const drawRows = memo((/** @type {Listed[]} */ ...entries) => {
    byId(`${name}-list`).replaceChildren(...entries.map((entry, at) => row(entries, at, note(entry))));
    byId(`${name}-more`).onclick = () => {
      // The keyboard goes on from the last row that was there, into the new ones.
      all(`#${name}-list button`).at(-1)?.focus({ preventScroll: true });
      update({ batches: state.batches + 1 });
    };
    return all(`#${name}-list .badge`);
  });
  return (entries, hasMore) => {
    byId(`${name}-more`).hidden = !hasMore;
    for (const badge of drawRows(...entries)) {
      const status = statusOf(badge.dataset.id ?? "");
      if (badge.dataset.mark === status) continue;
      badge.dataset.mark = status;
      badge.textContent = capitalised(status);
    }
  };
}
