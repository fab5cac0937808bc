// Takes over what release 0.1 kept: one text, and for each text that it ever showed a page number
// and a scroll in pixels. Those mean something only on its pages, so they are rebuilt here.

import { make } from "./dom.js";
import { firstBelow } from "./lines.js";
import { addText } from "./shelf.js";
import { read, readAll, readText, write, writeText } from "./storage.js";

/** @import { Chapter } from "./book.js" */

const PAGE = 7000;
const HEADING =
  /(?<=^|\n\s{0,9}\n)[ \t]{0,40}(?:(?:chapter|book|part|chapitre|kapitel|capítulo|capitolo|hoofdstuk|глава) +(?:\d+|[ivxlc]+|\p{L}+(?=\.?[ \t]*\r?\n))(?!\p{L}).{0,70}|第.{1,6}[章回].{0,30}|[IVXLC]{1,7}\.?)(?=[ \t]*\r?\n(?:.{0,70}\r?\n)?[ \t]*\r?\n)/giu;

/** Moves the one text to the shelf. */
export async function carryOver() {
  const text = await readText("open");
  if (!text) return;
  const start = { place: formerPlace(text.title, text.chapters), model: read("model") ?? undefined };
  if (!(await addText(text, start))) return;
  await writeText("open", null);
  write("model", null);
}

/**
 * The position at which release 0.1 left a text, or 0.
 * @param {string} name A file's name without its extension.
 * @param {Chapter[]} chapters
 */
export function formerPlace(name, chapters) {
  const places = [...readAll("place")].filter(([key]) => key.replace(/ \d+$/, "") === name);
  if (!places.length) return 0;
  const pages = pagesOf(chapters);
  // The key ends with the text's length, which differs a little when a file is read again today.
  const length = pages.reduce((sum, { text }) => sum + text.length, 0);
  const misfit = (/** @type {string} */ key) => Math.abs(Number(key.slice(name.length)) / length - 1);
  const [[key, { page, scroll }]] = places.sort(([a], [b]) => misfit(a) - misfit(b));
  if (misfit(key) > 0.05 || !pages[page]) return 0;
  return pages[page].start + offsetAt(pages[page].text, scroll);
}

/** @param {Chapter[]} chapters */
function pagesOf(chapters) {
  const pages = [];
  let offset = 0;
  for (const { text: whole } of chapters) {
    const starts = [
      0,
      ...(chapters.length > 1 ? [] : [...whole.matchAll(HEADING)].map(({ index }) => index)),
    ];
    for (const [at, first] of starts.entries()) {
      const text = whole.slice(first, starts[at + 1]);
      for (let start = 0, end; start < text.length; start = end) {
        end = pageEnd(text, start);
        pages.push({ start: offset + first + start, text: text.slice(start, end) });
      }
    }
    offset += whole.length + 2;
  }
  return pages.filter(({ text }) => text.trim());
}

/**
 * @param {string} text
 * @param {number} start
 */
function pageEnd(text, start) {
  if (text.length - start < PAGE * 1.3) return text.length;
  const half = start + PAGE / 2;
  for (const place of [/\n\s*\n/g, /[.!?。！？]["”’」]?\r?\n/g, /[.!?] |[。！？]/g, /\s/g, /./gsu]) {
    const last = [...text.slice(half, start + PAGE).matchAll(place)].at(place.unicode ? -2 : -1);
    if (last) return half + last.index + last[0].length;
  }
  return text.length;
}

/**
 * Lays a page out as it was, to find the line that a scroll put at the top of the window.
 * @param {string} text
 * @param {number} scroll
 */
function offsetAt(text, scroll) {
  const paragraphs = text.split(/(\n\s*\n)/).map((part, at) => {
    const lines = part.trim().split("\n");
    const longest = lines.reduce((most, line) => Math.max(most, line.length), 0);
    const className = longest < 50 || longest > 110 ? "lines" : "";
    return at % 2 || !longest ? part : make("p", { className }, part);
  });
  const page = make("div", { className: "former-page" }, ...paragraphs);
  document.body.append(page);
  const offset = firstBelow(page, page.getBoundingClientRect().top + scroll);
  page.remove();
  return Math.max(offset, text.search(/\S/));
}
