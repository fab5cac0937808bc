// The page's one state. Only `update` changes it, and every view then draws itself from it.

import { Book } from "./book.js";
import { SAMPLE } from "./sample.js";

/** @import { Entry, Models } from "./api.js" */
/** @import { Mark } from "./marks.js" */
/** @import { Shelved } from "./shelf.js" */

/**
 * @typedef {object} Card
 * @property {Pick<Entry, "id" | "phrase"> & Partial<Entry>} entry What is known before the server answers.
 * @property {number[][]} [spans] Where the chosen use is on the page.
 * @property {string[]} openers The keys of what may take the focus back, the best first.
 */

/** @typedef {{ text: string, kind: "waiting" | "done" | "error" }} Notice */

export const state = {
  view: "read",
  /** The texts and the marks by their ids, as the browser keeps them for all tabs. */
  shelf: /** @type {Map<string, Shelved>} */ (new Map()),
  marks: /** @type {Map<string, Mark>} */ (new Map()),

  book: new Book(SAMPLE),
  /** The offset in the book's text of the first line in sight. */
  position: 0,
  /** Counts the changes of position that the window has to follow. */
  jumps: 0,
  /** Whether a quote led here, so that the position is not the learner's place. */
  isDetour: false,

  amount: "4",
  names: false,
  heat: false,
  /** The easiest level to show in each language. */
  levels: /** @type {Record<string, string>} */ ({}),
  /** The server's models, if they have changed since the page was loaded. */
  models: /** @type {Models | null} */ (null),

  card: /** @type {Card | null} */ (null),
  query: "",
  /** How many batches of rows the open list shows. */
  batches: 1,
  onlyLearning: false,
  notice: /** @type {Notice | null} */ (null),
  /** Counts the occasions for asking again what failed, such as a press of “Try again”. */
  tries: 0,
};

let draw = () => {};

/** @param {() => void} drawAll It must not call `update`. */
export function drawWith(drawAll) {
  draw = drawAll;
  draw();
}

/** @param {Partial<typeof state>} [changes] */
export function update(changes) {
  Object.assign(state, changes);
  draw();
}

export const retry = () => update({ tries: state.tries + 1 });

/**
 * Goes to a view, and gives the address a link to it.
 * @param {string} view
 * @param {Partial<typeof state>} [changes]
 */
export function show(view, changes) {
  if (`#${view}` !== (location.hash || "#read")) history.pushState(null, "", `#${view}`);
  update({ view, card: null, batches: 1, tries: state.tries + 1, ...changes });
}
