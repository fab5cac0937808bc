// The Lexicon view: a search of all the phrases that the book's model knows.

import { get } from "../api.js";
import { field, setText } from "../dom.js";
import { after, memo, remote } from "../memo.js";
import { bookModel } from "../models.js";
import { state, update } from "../state.js";
import { count, languageName } from "../wording.js";
import { drawCollocates } from "./collocates.js";
import { listOf } from "./rows.js";
import { drawStatus } from "./status.js";

/** @import { Entry, Model } from "../api.js" */

/** @typedef {{ model: Model, q: string, batches: { entries: Entry[], next: string | null }[] }} Search */

const drawList = listOf("lexicon", ({ count: uses }) => (uses ? count(uses, "use") : "rare"));

/** A search collects its batches, so that those which are there stay in sight while the next is awaited. */
const searchFor = memo(
  (/** @type {Model} */ model, /** @type {string} */ q) => /** @type {Search} */ ({ model, q, batches: [] }),
);

const extend = remote(async (signal, /** @type {Search} */ search, /** @type {number} */ wanted) => {
  const { model, q, batches } = search;
  while (batches.length < wanted && batches.at(-1)?.next !== null) {
    batches.push(await get("lexicon", { model: model.name, q, cursor: batches.at(-1)?.next ?? "" }, signal));
  }
  return search;
});

export function startLexicon() {
  field("query").oninput = () => update({ query: field("query").value.trim(), batches: 1 });
}

export function drawLexicon() {
  const model = bookModel().value;
  const reply = after(bookModel(), (model) => extend(searchFor(model, state.query), state.batches));
  const batches = model ? searchFor(model, state.query).batches : [];
  const entries = batches.flatMap(({ entries }) => entries);
  setText("lexicon-title", model ? `${languageName(model.language)} lexicon` : "Lexicon");
  drawStatus("lexicon-status", reply, "Searching…", entries.length ? "" : "No phrase has these words.");
  drawCollocates();
  drawList(entries, Boolean(batches.at(-1)?.next));
}
