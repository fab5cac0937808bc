// Moves through the open book. The *place* is the position that the shelf keeps, and only reading moves it.

import { memo } from "./memo.js";
import { amend } from "./shelf.js";
import { show, state, update } from "./state.js";

/** @import { Book, Page } from "./book.js" */

/** Where the learner left each page of a book, so that turning back returns there. */
const leftAt = memo(/** @type {(book: Book) => Map<Page, number>} */ (() => new Map()));

export const openPage = () => state.book.pageAt(state.position);
export const place = () => state.shelf.get(state.book.id)?.place ?? 0;

function keepPlace() {
  const { book, position, isDetour } = state;
  if (!isDetour) amend(book.id, { place: position, progress: position / book.text.length });
}

/** @param {number} position */
const jump = (position) => ({ position, jumps: state.jumps + 1 });

/** @param {number} position The first line in sight, now that the learner has scrolled. */
export function readAt(position) {
  if (position === state.position) return;
  update({ position });
  keepPlace();
}

/** The last line never comes to the top of the window, so seeing it counts as the end. */
export function finish() {
  const { book, shelf, isDetour } = state;
  if (!isDetour && shelf.get(book.id)?.progress !== 1) amend(book.id, { progress: 1 });
}

/** @param {number} position */
export function goTo(position) {
  if (!state.isDetour) leftAt(state.book).set(openPage(), state.position);
  show("read", jump(position));
  keepPlace();
}

/** @param {number} pages How many to turn. A negative number turns back. */
export function turn(pages) {
  const page = state.book.pages[openPage().index + pages];
  if (page) goTo(leftAt(state.book).get(page) ?? page.start);
}

/** @param {number} position Where to look, while the place stays. */
export const visit = (position) => show("read", { ...jump(position), isDetour: true });

export const goBack = () => show("read", { ...jump(place()), isDetour: false });

export function stay() {
  update({ isDetour: false });
  keepPlace();
}
