// A text as chapters and pages. Only one page is ever drawn, so a novel costs no more than a note.

import { post } from "./api.js";

/** @typedef {{ title: string | null, text: string }} Chapter */
/** @typedef {import("./api.js").Unit} Unit */

const PAGE = 7000;
/** The lowest cut that the reader offers. A higher cut only takes units away, so it needs no request. */
export const LOWEST = 0.12;
const HEADING =
  /(?<=^|\n\s{0,9}\n)[ \t]{0,40}(?:(?:chapter|book|part|chapitre|kapitel|capítulo|capitolo|hoofdstuk|глава) +(?:\d+|[ivxlc]+|\p{L}+(?=\.?[ \t]*\r?\n))(?!\p{L}).{0,70}|第.{1,6}[章回].{0,30}|[IVXLC]{1,7}\.?)(?=[ \t]*\r?\n(?:.{0,70}\r?\n)?[ \t]*\r?\n)/giu;

export class Book {
  /** @type {string[]} */
  pages = [];
  /** @type {{ title: string, page: number }[]} */
  chapters = [];
  /** @type {Map<string, Promise<Unit[][]>>} */
  #everywhere = new Map();

  /**
   * @param {string} title
   * @param {Chapter[]} chapters
   */
  constructor(title, chapters) {
    this.title = title;
    for (const chapter of chapters.length === 1 ? byHeadings(chapters[0].text) : chapters) {
      if (!chapter.text.trim()) continue;
      this.chapters.push({ title: chapter.title || "Beginning", page: this.pages.length });
      for (let start = 0, end; start < chapter.text.length; start = end) {
        end = pageEnd(chapter.text, start);
        const page = chapter.text.slice(start, end);
        if (page.trim()) this.pages.push(page);
      }
    }
    /** Tells this text from others of the same title. */
    this.key = `${title} ${this.pages.reduce((sum, page) => sum + page.length, 0)}`;
  }

  /**
   * Every page's units under one model. They are fetched on first use.
   * @param {string} model
   */
  units(model) {
    const fetchAll = async () => {
      /** @type {Unit[][]} */
      const all = [];
      for (let start = 0; start < this.pages.length; start += 100) {
        const { results } = await post("segment/batch", {
          model,
          texts: this.pages.slice(start, start + 100),
          min_score: LOWEST,
        });
        for (const { units } of results) all.push(units);
      }
      return all;
    };
    const units = this.#everywhere.get(model) ?? fetchAll();
    this.#everywhere.set(model, units);
    units.catch(() => this.#everywhere.delete(model));
    return units;
  }
}

/** @param {string} text */
function byHeadings(text) {
  const headings = [...text.matchAll(HEADING)];
  const starts = [0, ...headings.map((heading) => heading.index)];
  return starts.map((start, at) => ({
    title: headings[at - 1]?.[0].trim() ?? null,
    text: text.slice(start, starts[at + 1]),
  }));
}

/**
 * A page ends after a paragraph if it can, else after a line or a sentence, so that no phrase is cut.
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
