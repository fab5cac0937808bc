// A text as chapters and pages. Only one page is ever drawn, so a novel costs no more than a note.

import { blocksOf } from "./layout.js";

/** @import { Block } from "./layout.js" */

/** @typedef {{ title: string | null, text: string, headings?: number[][] }} Chapter */
/** @typedef {{ title: string, chapters: Chapter[] }} Text A text as it is kept. It has a word at least. */
/** @typedef {{ index: number, start: number, text: string, blocks: Block[] }} Page Its blocks index its text. */

/** The characters of a full page. */
const PAGE = 7000;
/** A heading starts no chapter until the one before is this long, so a list of contents stays whole. */
const SHORTEST_CHAPTER = 1000;
/** These match up to the end of the last sentence, the last word and the last whole character. */
const CUTS = [/^.*(?:[.!?]["”’]?\s|[。！？][”」]?)/s, /^.*\s/s, /^.*[^\ud800-\udbff]/s];
const BETWEEN_CHAPTERS = "\n\n";

export class Book {
  /** @type {Page[]} */
  pages = [];
  /** @type {{ title: string, start: number }[]} */
  chapters = [];

  /** @param {Text} text */
  constructor({ title, chapters }) {
    this.title = title;
    /** Positions are offsets in this, so they hold however it is laid out. */
    this.text = chapters.map(({ text }) => text).join(BETWEEN_CHAPTERS);
    this.id = fingerprint(this.text);
    let offset = 0;
    for (const { title, text, headings } of chapters) {
      const blocks = blocksOf(text, headings ?? []).flatMap((block) => shorten(block, text));
      for (const part of chapters.length > 1 ? [{ title, blocks }] : byHeadings(title, blocks, text)) {
        if (!part.blocks.length) continue;
        const unnamed = this.chapters.length ? `Section ${this.chapters.length + 1}` : "Beginning";
        this.chapters.push({ title: part.title || unnamed, start: offset + part.blocks[0].start });
        for (const page of byPages(part.blocks)) this.#addPage(page, offset);
      }
      offset += text.length + BETWEEN_CHAPTERS.length;
    }
  }

  /**
   * @param {Block[]} blocks
   * @param {number} offset Where their chapter starts.
   */
  #addPage(blocks, offset) {
    const [first, last] = [blocks[0].start, blocks[blocks.length - 1].end];
    this.pages.push({
      index: this.pages.length,
      start: offset + first,
      text: this.text.slice(offset + first, offset + last),
      blocks: blocks.map(({ kind, start, end }) => ({ kind, start: start - first, end: end - first })),
    });
  }

  /** @param {number} position */
  pageAt(position) {
    return this.pages.findLast(({ start }) => start <= position) ?? this.pages[0];
  }

  /** @param {number} position */
  chapterAt(position) {
    return this.chapters.findLast(({ start }) => start <= position) ?? this.chapters[0];
  }

  /** Text from all through the book, to tell its language by. A preface or a licence may be in another. */
  excerpt() {
    if (this.text.length < PAGE) return this.text;
    const starts = [1, 2, 3, 4, 5].map((part) => Math.floor((this.text.length * part) / 6));
    return starts.map((start) => this.text.slice(start, start + 1000)).join("\n\n");
  }
}

/**
 * The same text always gets the same id. `crypto.subtle` is missing on a plain HTTP origin.
 * @param {string} text
 */
function fingerprint(text) {
  let [a, b] = [0x811c9dc5, 0];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = (Math.imul(b, 31) + (a >>> 7)) | 0;
  }
  return [text.length, a >>> 0, b >>> 0].map((part) => part.toString(36)).join("-");
}

/**
 * The chapters of a text that has no table of contents.
 * @param {string | null} title
 * @param {Block[]} blocks
 * @param {string} text
 */
function byHeadings(title, blocks, text) {
  let open = { title, blocks: /** @type {Block[]} */ ([]) };
  const chapters = [open];
  for (const block of blocks) {
    if (block.kind === "heading") {
      const length = block.start - (open.blocks[0] ?? block).start;
      if (length >= SHORTEST_CHAPTER) chapters.push((open = { title: null, blocks: [] }));
      open.title ??= text.slice(block.start, block.end).replace(/\s+/g, " ");
    }
    open.blocks.push(block);
  }
  return chapters;
}

/**
 * Cuts a block that is longer than a page, after a sentence if it can, so that no phrase is cut.
 * @param {Block} block
 * @param {string} text
 */
function shorten({ kind, start, end }, text) {
  const blocks = [];
  while (end - start > PAGE) {
    const half = start + PAGE / 2;
    const rest = text.slice(half, start + PAGE);
    const upToCut = CUTS.map((pattern) => pattern.exec(rest)?.[0]).find(Boolean) ?? rest;
    blocks.push({ kind, start, end: half + upToCut.length });
    start = half + upToCut.length;
  }
  return [...blocks, { kind, start, end }];
}

/**
 * A chapter's pages. None ends with a heading, and the last is no scrap.
 * @param {Block[]} blocks
 */
function byPages(blocks) {
  /** @type {Block[][]} */
  const pages = [[]];
  const end = blocks[blocks.length - 1].end;
  for (const block of blocks) {
    const page = pages[pages.length - 1];
    const [length, rest] = [block.end - (page[0] ?? block).start, end - block.start];
    const mayEnd = page.at(-1)?.kind !== "heading" && rest > PAGE * 0.3;
    if (length > (mayEnd ? PAGE : PAGE * 2)) pages.push([block]);
    else page.push(block);
  }
  return pages;
}
