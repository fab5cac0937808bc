// Holds what is open and where the reader is, and ties the controls to it.

import { model, post, send } from "./api.js";
import { Book, LOWEST } from "./book.js";
import { hideCard, showCard, startCard } from "./card.js";
import { ask, attempt, byId, field, make, onPick, turns } from "./dom.js";
import { showLexicon, showMarkList, showStudy, startLists } from "./lists.js";
import { renewMarks } from "./marks.js";
import { SAMPLE } from "./sample.js";
import { restore, save } from "./shelf.js";
import { drawPage, showMarks } from "./text.js";

/** @typedef {import("./api.js").Unit} Unit */

const SETTINGS = ["amount", "names", "heat", "model"];
const turn = turns();
let book = new Book(SAMPLE.title, SAMPLE.chapters);
let page = 0;
let defaultCut = 0;
/** @type {Map<string, string>} */
const languages = new Map();

const cut = () => [0.85, 0.7, 0.55, 0.42, defaultCut, 0.2, LOWEST][field("amount").valueAsNumber];
const view = () => ["study", "lexicon", "marks"].find((name) => location.hash === `#${name}`) ?? "read";
const placeKey = () => `phrasewise.place.${book.key}`;
const keepPlace = () => localStorage.setItem(placeKey(), JSON.stringify({ page, scroll: scrollY }));
const keptPlace = () => JSON.parse(localStorage.getItem(placeKey()) ?? '{"page": 0, "scroll": 0}');

/** @param {number} scroll */
async function showPage(scroll) {
  const [isLatest, text] = [turn(), book.pages[page]];
  byId("title").textContent = book.title;
  byId("text").lang = languages.get(model()) ?? "";
  byId("legend").hidden = !field("heat").checked;
  byId("pager").hidden = book.pages.length < 2;
  byId("place").textContent = `Page ${page + 1} of ${book.pages.length}`;
  field("previous").disabled = page === 0;
  field("next").disabled = page === book.pages.length - 1;
  field("chapter").value = String(book.chapters.findLast((chapter) => chapter.page <= page)?.page);
  /** @type {{ units: Unit[], words: import("./api.js").Word[] }} */
  const found = { units: [], words: [] };
  try {
    Object.assign(
      found,
      ...(await Promise.all([
        post("segment", { text, min_score: cut() }),
        field("heat").checked && post("predictability", { text }),
      ])),
    );
  } finally {
    // Without the server, the text can still be read.
    if (isLatest()) {
      const units = found.units.filter((unit) => field("names").checked || unit.kind !== "name");
      drawPage(text, units, found.words, (unit, opener) => {
        const [start, end] = [unit.spans[0][0], unit.spans[unit.spans.length - 1][1]];
        showCard(unit, opener, { written: text.slice(start, end), start });
      });
      scrollTo(0, scroll);
      keepPlace();
    }
  }
}

function showView() {
  hideCard();
  for (const link of document.querySelectorAll("nav a")) {
    const name = link.getAttribute("href")?.slice(1);
    link.ariaCurrent = name === view() ? "page" : null;
    byId(`${name}-view`).hidden = name !== view();
  }
  if (view() === "study") return attempt("Making the study list…", () => showStudy(book, cut()));
  if (view() === "lexicon") return attempt("Searching…", () => showLexicon());
  if (view() === "marks") return attempt("", showMarkList);
  return attempt("Finding phrases…", () => showPage(keptPlace().page === page ? keptPlace().scroll : 0));
}

/** @param {number} wanted */
async function turnTo(wanted) {
  page = Math.max(0, Math.min(wanted, book.pages.length - 1));
  if (view() !== "read") history.pushState(null, "", "#read");
  await showView();
}

/** @param {import("./shelf.js").Saved} text */
function take({ title, chapters }) {
  const opened = new Book(title, chapters);
  if (!opened.pages.length) throw new Error(`${title} has no text.`);
  book = opened;
  page = Math.min(keptPlace().page, book.pages.length - 1);
  byId("chapter").hidden = book.chapters.length < 2;
  byId("chapter").replaceChildren(
    ...book.chapters.map(({ title, page }) => make("option", { value: String(page) }, title)),
  );
}

/** @param {import("./shelf.js").Saved} text */
async function open(text) {
  take(text);
  await Promise.all([turnTo(page), save(text)]);
}

/** @param {File} file */
function openFile(file) {
  const form = new FormData();
  form.set("file", file);
  attempt(`Opening ${file.name}…`, async () => {
    const { chapters } = await (await send("extract", form)).json();
    await open({ title: file.name.replace(/\.\w+$/, ""), chapters });
  });
}

/**
 * @param {string} id
 * @param {number} [except] Where the use on this page starts.
 */
async function findUses(id, except) {
  const { pages } = book;
  return (await book.units(model())).flatMap((units, at) => {
    const uses = units.filter(
      (unit) => unit.id === id && unit.score >= cut() && (at !== page || unit.spans[0][0] !== except),
    );
    return uses.map(({ spans }) => {
      const [start, end] = [spans[0][0], spans[spans.length - 1][1]];
      const before = pages[at]
        .slice(Math.max(0, start - 40), start)
        .replace(start > 40 ? /^\S{0,12}\s|^[\udc00-\udfff]?/ : /^$/, "…");
      const after = pages[at].slice(end, end + 40).replace(/\s\S{0,12}$|[\ud800-\udbff]?$/, "…");
      const visit = async () => {
        await turnTo(at);
        const element = byId("text").querySelector(`[data-start="${start}"]`);
        if (element instanceof HTMLElement) element.focus();
      };
      return {
        text: before + pages[at].slice(start, end) + after,
        spans: spans.map((span) => span.map((offset) => offset - start + before.length)),
        visit,
      };
    });
  });
}

async function loadModels() {
  const { models, default_min_score } = await (await send("models")).json();
  defaultCut = default_min_score;
  for (const { name, facts } of models) if (facts) languages.set(name, facts.language);
  byId("model").replaceChildren(
    ...[...languages.keys()].map((name) => make("option", { value: name }, name)),
  );
  if (!languages.size) throw new Error("The server has no model that it can load. Its log says why.");
}

function keepSettings() {
  for (const name of SETTINGS) {
    const [control, key] = [field(name), `phrasewise.${name}`];
    const [property, kept] = [
      control.type === "checkbox" ? "checked" : "value",
      JSON.parse(localStorage.getItem(key) ?? "null"),
    ];
    if (kept !== null && (name !== "model" || languages.has(kept)))
      Object.assign(control, { [property]: kept });
    control.onchange = () => {
      localStorage.setItem(
        key,
        JSON.stringify(control.type === "checkbox" ? control.checked : control.value),
      );
      showView();
    };
  }
}

function listen() {
  const step = (/** @type {number} */ pages) =>
    turnTo(page + pages).then(() => byId("title").focus({ preventScroll: true }));
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("chapter").onchange = () => turnTo(Number(field("chapter").value));
  byId("paste").onclick = async () => {
    const confirmed = ask("paste-dialog");
    field("pasted").select();
    if (await confirmed)
      attempt("Finding phrases…", () =>
        open({ title: "Your text", chapters: [{ title: null, text: field("pasted").value }] }),
      );
  };
  onPick("open", "file", openFile);
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
  addEventListener("keydown", ({ key, target, altKey, ctrlKey, metaKey, shiftKey }) => {
    const isBusy =
      altKey ||
      ctrlKey ||
      metaKey ||
      shiftKey ||
      (target instanceof Element && target.closest("input, select, textarea, dialog"));
    if (view() === "read" && !isBusy && /^Arrow(Left|Right)$/.test(key))
      byId(key === "ArrowLeft" ? "previous" : "next").click();
  });
  addEventListener("scroll", () => view() === "read" && byId("text").hasChildNodes() && keepPlace());
  addEventListener("hashchange", showView);
  for (const event of ["marks", "storage"]) {
    addEventListener(event, () => (view() === "marks" ? showMarkList() : showMarks()));
  }
}

history.scrollRestoration = "manual";
startCard(findUses);
startLists(() => renewMarks(languages));
listen();
attempt("Starting…", async () => {
  const [saved] = await Promise.all([restore().catch(() => undefined), loadModels()]);
  keepSettings();
  take(saved ?? SAMPLE);
  await showView();
  await renewMarks(languages);
});
