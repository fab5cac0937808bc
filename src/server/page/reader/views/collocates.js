// The words that most often stand before and after what was searched for in the lexicon.

import { get } from "../api.js";
import { byId, make } from "../dom.js";
import { after, memo, remote } from "../memo.js";
import { bookModel } from "../models.js";
import { state } from "../state.js";
import { count } from "../wording.js";
import { drawStatus } from "./status.js";

/** @import { Model } from "../api.js" */

/** @typedef {{ word: string, side: string, count: number, score: number }} Collocate */

const SIDES = { left: "Often before", right: "Often after" };
const SHOWN = 8;
/** Enough that one side is unlikely to crowd out the other. */
const LIMIT = "60";

const collocatesOf = remote(
  async (signal, /** @type {Model} */ { name }, /** @type {string} */ q) =>
    /** @type {Collocate[]} */ (
      q ? (await get("collocates", { model: name, q, limit: LIMIT }, signal)).collocates : []
    ),
);

/**
 * @param {string} title
 * @param {Collocate[]} collocates
 */
function column(title, collocates) {
  const rows = collocates.map(({ word, count: uses }) =>
    make("li", {}, make("bdi", {}, word), " ", make("span", { className: "quiet" }, count(uses, "time"))),
  );
  return make("div", {}, make("h3", {}, title), make("ol", {}, ...rows));
}

const drawColumns = memo((/** @type {Collocate[] | undefined} */ collocates) => {
  const strongest = (collocates ?? []).toSorted((a, b) => b.score - a.score);
  const columns = Object.entries(SIDES).flatMap(([side, title]) => {
    const own = strongest.filter((collocate) => collocate.side === side).slice(0, SHOWN);
    return own.length ? column(title, own) : [];
  });
  byId("collocates").replaceChildren(...columns);
});

export function drawCollocates() {
  const reply = after(bookModel(), (model) => collocatesOf(model, state.query));
  drawColumns(reply.value);
  // The search's own status tells of the wait, and of a missing model.
  drawStatus("collocates-status", bookModel().value ? reply : {}, "");
}
