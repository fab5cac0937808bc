// What the server finds in the open book.

import { post } from "./api.js";
import { after, remote } from "./memo.js";
import { bookModel } from "./models.js";
import { openPage } from "./place.js";
import { LOWEST_CUT } from "./settings.js";
import { state } from "./state.js";

/** @import { Model, Unit, Word } from "./api.js" */
/** @import { Book, Page } from "./book.js" */

/** Pages in one request. */
const BATCH = 100;

const unitsOf = remote(async (signal, /** @type {Page} */ { text }, /** @type {Model} */ { name }) => {
  const request = { text, model: name, min_score: LOWEST_CUT, include: ["glosses"] };
  return /** @type {Unit[]} */ ((await post("segment", request, signal)).units);
});

const wordsOf = remote(
  async (signal, /** @type {Page} */ { text }, /** @type {Model} */ { name }) =>
    /** @type {Word[]} */ ((await post("predictability", { text, model: name }, signal)).words),
);

const unitsByPage = remote(async (signal, /** @type {Book} */ { pages }, /** @type {Model} */ { name }) => {
  /** @type {Unit[][]} */
  const all = [];
  for (let start = 0; start < pages.length; start += BATCH) {
    const texts = pages.slice(start, start + BATCH).map(({ text }) => text);
    const { results } = await post("segment/batch", { texts, model: name, min_score: LOWEST_CUT }, signal);
    for (const { units } of results) all.push(units);
  }
  return all;
});

export const pageUnits = () => after(bookModel(), (model) => unitsOf(openPage(), model));
export const pageWords = () => after(bookModel(), (model) => wordsOf(openPage(), model));
export const bookUnits = () => after(bookModel(), (model) => unitsByPage(state.book, model));
