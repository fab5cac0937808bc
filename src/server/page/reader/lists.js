// The three lists: the text's study list, the lexicon, and the learner's marks.

import { get, model, post, send } from "./api.js";
import { showCard } from "./card.js";
import { attempt, byId, download, field, make, marked, onPick, say, turns } from "./dom.js";
import { allMarks, exportMarks, importMarks, markOf } from "./marks.js";

/** @typedef {import("./book.js").Book} Book */
/** @typedef {{ id: string, phrase: string, gloss?: string | null, example?: string, example_spans?: number[][] }} Listed */

const STEP = 100;
const [studyTurn, lexiconTurn] = [turns(), turns()];

/**
 * @param {Listed} entry
 * @param {string} note
 */
function row(entry, note) {
  const name = make(
    "button",
    { className: "plain", dir: "auto", onclick: () => showCard(entry, name) },
    entry.phrase,
  );
  const item = make(
    "li",
    {},
    make("div", { className: "row" }, name, make("span", { className: "quiet" }, note)),
  );
  if (entry.gloss) item.append(make("p", { className: "quiet", dir: "auto" }, entry.gloss));
  if (entry.example)
    item.append(
      make("p", { className: "example", dir: "auto" }, ...marked(entry.example, entry.example_spans ?? [])),
    );
  return item;
}

/**
 * @param {string} list
 * @param {Node[]} rows
 * @param {string} empty
 */
const show = (list, rows, empty) =>
  byId(list).replaceChildren(...(rows.length ? rows : [make("li", { className: "quiet" }, empty)]));

/**
 * @param {Book} book
 * @param {number} cut
 */
export async function showStudy(book, cut) {
  const isLatest = studyTurn();
  const settled = () =>
    allMarks()
      .filter(({ status }) => status !== "learning")
      .map(({ id }) => id);
  const request = { text: book.pages.join("\n\n"), min_score: cut };
  /** @type {{ phrases: (Listed & { count: number })[] }} */
  const { phrases } = await post("study", { ...request, known: settled() });
  if (!isLatest()) return;

  const isWanted = (/** @type {Listed} */ { id }) =>
    !field("only-learning").checked || markOf(id)?.status === "learning";
  const draw = (/** @type {number} */ most) => {
    const wanted = phrases.filter(isWanted);
    const rows = wanted
      .slice(0, most)
      .map((phrase) => row(phrase, phrase.count > 1 ? `${phrase.count} times` : "once"));
    show("study-list", rows, "There is nothing to learn here: no phrases, or none that your marks leave.");
    Object.assign(byId("study-more"), { hidden: wanted.length <= most, onclick: () => draw(most + STEP) });
  };
  draw(STEP);
  byId("only-learning").onchange = () => draw(STEP);
  for (const [format, extension] of [
    ["anki", "txt"],
    ["lute", "csv"],
  ]) {
    byId(`export-${format}`).onclick = () =>
      attempt("Exporting…", async () => {
        const known = [...settled(), ...phrases.filter((phrase) => !isWanted(phrase)).map(({ id }) => id)];
        download(
          await (await send("study", { ...request, model: model(), known, format })).blob(),
          `phrases-${format}.${extension}`,
        );
      });
  }
}

export async function showLexicon(cursor = "") {
  const isLatest = lexiconTurn();
  /** @type {{ entries: import("./api.js").Entry[], next: string | null }} */
  const { entries, next } = await get("lexicon", { q: field("query").value, cursor });
  if (!isLatest()) return;
  const rows = entries.map((entry) =>
    row(entry, entry.count ? `${entry.count.toLocaleString("en")} uses` : "rare"),
  );
  if (cursor) byId("lexicon-list").append(...rows);
  else show("lexicon-list", rows, "No phrase has these words.");
  Object.assign(byId("lexicon-more"), {
    hidden: !next,
    onclick: () => attempt("Searching…", () => showLexicon(next ?? "")),
  });
}

export function showMarkList() {
  show(
    "marks-list",
    allMarks().map((mark) => row(mark, mark.status)),
    "Nothing is marked yet. Choose a phrase, and mark it on its card.",
  );
}

/** @param {() => Promise<void>} renew Brings imported marks up to date. */
export function startLists(renew) {
  byId("query").oninput = () => attempt("Searching…", () => showLexicon());
  byId("export-marks").onclick = () => download(exportMarks(), "phrasewise-marks.json");
  onPick("import-marks", "marks-file", (file) =>
    attempt("Importing…", async () => {
      const count = await importMarks(file);
      await renew();
      say(`Imported ${count} marks.`);
      setTimeout(() => byId("status").className || say(""), 4000);
    }),
  );
}
