// The Study view: the open book's phrases, the most worth learning first.

import { post, send } from "../api.js";
import { byId, download, field, setText } from "../dom.js";
import { statusOf } from "../marks.js";
import { after, remote } from "../memo.js";
import { bookModel } from "../models.js";
import { attempt } from "../notice.js";
import { cut, level } from "../settings.js";
import { state, update } from "../state.js";
import { count } from "../wording.js";
import { BATCH, listOf } from "./rows.js";
import { drawStatus } from "./status.js";

/** @import { Entry, Model } from "../api.js" */
/** @import { Book } from "../book.js" */

const EXTENSIONS = { anki: "txt", lute: "csv" };
const drawList = listOf("study", ({ count: uses = 1 }) => (uses > 1 ? count(uses, "time") : "once"));

// Marks are left to the page, so that one shows at once. An export repeats the list's own request.
const listFor = remote(
  /** @type {(signal: AbortSignal, book: Book, model: Model, cut: number, level: string) => Promise<{ request: object, phrases: Entry[] }>} */
  async (signal, book, model, cut, level) => {
    const request = { text: book.text, model: model.name, min_score: cut, level: level || undefined };
    return { request, phrases: (await post("study", request, signal)).phrases };
  },
);

const studyList = () => after(bookModel(), (model) => listFor(state.book, model, cut(), level()));

/** @param {Entry} entry */
const isWanted = ({ id }) => statusOf(id) === "learning" || (!statusOf(id) && !state.onlyLearning);

export function startStudy() {
  field("only-learning").onchange = () => update({ onlyLearning: field("only-learning").checked });
  for (const [format, extension] of Object.entries(EXTENSIONS)) {
    byId(`export-${format}`).onclick = () =>
      attempt("Exporting…", async () => {
        const { request, phrases = [] } = studyList().value ?? {};
        const known = phrases.filter((entry) => !isWanted(entry)).map(({ id }) => id);
        const name = `${state.book.title.replace(/[.…]+$/, "")} (${format}).${extension}`;
        download(await (await send("study", { ...request, known, format })).blob(), name);
      });
  }
}

/**
 * @param {number} found
 * @param {number} wanted
 */
function summary(found, wanted) {
  const range = level() ? ` at ${level()} or above` : "";
  if (!found) return `This text has no phrases${range}.`;
  if (state.onlyLearning)
    return `You are learning ${wanted || "none"} of its ${count(found, "phrase")}${range}.`;
  const rest = found > wanted ? `, leaving out ${found - wanted} that you marked as known or wrong` : "";
  return `${count(wanted, "phrase")}${range}${rest}.`;
}

export function drawStudy() {
  const reply = studyList();
  const phrases = reply.value?.phrases ?? [];
  const [wanted, most] = [phrases.filter(isWanted), state.batches * BATCH];
  setText("study-book", state.book.title);
  field("only-learning").checked = state.onlyLearning;
  for (const format in EXTENSIONS) field(`export-${format}`).disabled = !wanted.length;
  drawStatus("study-status", reply, "Making the study list…", summary(phrases.length, wanted.length));
  drawList(wanted.slice(0, most), wanted.length > most);
}
