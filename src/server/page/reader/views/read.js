// The Read view: the open page, and the controls that move through the book.

import { byId, field, make, setText } from "../dom.js";
import { focusOn } from "../focus.js";
import { after, memo } from "../memo.js";
import { bookModel } from "../models.js";
import { pageUnits, pageWords } from "../phrases.js";
import { goBack, goTo, openPage, place, stay, turn } from "../place.js";
import { isShown } from "../settings.js";
import { isSampleOpen } from "../shelf.js";
import { state } from "../state.js";
import { languageName } from "../wording.js";
import { heatKey } from "./heat.js";
import { drawValue } from "./options.js";
import { drawStatus } from "./status.js";
import { drawText } from "./text.js";

/** @import { Unit } from "../api.js" */
/** @import { Book } from "../book.js" */

export function startRead() {
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("chapter").onchange = () => goTo(Number(field("chapter").value));
  byId("go-back").onclick = goBack;
  byId("stay").onclick = stay;
  byId("heat-key").append(...heatKey());
  addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
    const pages = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const isTaken = target instanceof Element && target.closest("[type=range], dialog");
    if (!pages || state.view !== "read" || isTaken || altKey || ctrlKey || metaKey || shiftKey) return;
    // A list that still has the focus would take the key as a choice of its next row.
    event.preventDefault();
    step(pages);
  });
}

/** @param {number} pages */
function step(pages) {
  turn(pages);
  focusOn();
}

const drawChapters = memo((/** @type {Book} */ { chapters }) => {
  const options = chapters.map(({ title, start }) => make("option", { value: String(start) }, title));
  byId("chapter").replaceChildren(...options);
  byId("chapter").hidden = chapters.length < 2;
});

function drawPager() {
  const [{ book }, { index }] = [state, openPage()];
  drawChapters(book);
  drawValue("chapter", String(book.chapterAt(state.position).start));
  setText("page-number", `Page ${index + 1} of ${book.pages.length}`);
  field("previous").disabled = index === 0;
  field("next").disabled = index === book.pages.length - 1;
  byId("detour").hidden = !state.isDetour;
  setText("go-back", `Back to your place on page ${book.pageAt(place()).index + 1}`);
}

function drawTitle() {
  const [{ title }, { index, text, blocks }] = [state.book, openPage()];
  // Over any later page, or a text that opens with a title of its own, it is only a running head.
  const isOpening = index === 0 && blocks[0].kind !== "heading" && !text.startsWith(title.slice(0, -1));
  setText("title", title);
  byId("title").className = isOpening ? "" : "quiet";
  byId("sample-note").hidden = !isSampleOpen();
}

/**
 * Why a page has no highlights.
 * @param {Unit[] | undefined} units
 */
function hint(units) {
  if (!units || units.some(isShown)) return "";
  if (units.some(({ kind }) => kind !== "name")) return "Your options hide every phrase on this page.";
  const language = languageName(bookModel().value?.language ?? "");
  return `No ${language} phrases were found on this page. If it is in another language, choose that in the options.`;
}

export function drawRead() {
  const units = pageUnits();
  const words = state.heat ? pageWords() : undefined;
  drawTitle();
  drawPager();
  // The text waits for no reply, so it always agrees with the page number.
  drawText(openPage(), units.value, words?.value);
  byId("text").lang = bookModel().value?.language ?? "";
  byId("heat-key").hidden = !state.heat;
  const awaited = after(units, () => words ?? /** @type {{ value?: unknown }} */ (units));
  drawStatus("read-status", awaited, "Finding phrases…", hint(units.value));
}
