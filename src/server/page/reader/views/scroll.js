// Keeps the window and the position in step. A scroll of the page's own making never moves the position.

import { all, byId } from "../dom.js";
import { firstBelow, topOf } from "../lines.js";
import { memo } from "../memo.js";
import { finish, openPage, readAt } from "../place.js";
import { state } from "../state.js";

/** The pixels between the header and the line that is scrolled to. */
const MARGIN = 8;
/** Where the page last scrolled itself, until the learner scrolls elsewhere. */
let ownScroll = /** @type {number | null} */ (null);
let width = innerWidth;

const upperEdge = () => byId("header").getBoundingClientRect().bottom;
const lowerEdge = () => byId("bar").getBoundingClientRect().top;

/** @param {number} pixels */
export function scrollOwn(pixels) {
  scrollBy(0, pixels);
  ownScroll = scrollY;
}

function checkEnd() {
  const isLast = state.view === "read" && openPage() === state.book.pages.at(-1);
  if (isLast && byId("text").getBoundingClientRect().bottom <= lowerEdge()) finish();
}

function scrollToPosition() {
  const offset = state.view === "read" ? state.position - openPage().start : 0;
  // A quote is shown with the lines that lead up to it.
  const height = state.isDetour ? innerHeight / 3 : upperEdge() + MARGIN;
  scrollOwn(offset > 0 ? topOf(byId("text"), offset) - height : -scrollY);
  queueMicrotask(checkEnd);
}

const follow = memo(/** @type {(...causes: unknown[]) => void} */ (scrollToPosition));

export const drawScroll = () => follow(state.view, state.jumps);

function onScroll() {
  if (state.view !== "read" || scrollY === ownScroll) return;
  ownScroll = null;
  readAt(openPage().start + firstBelow(byId("text"), upperEdge()));
  checkEnd();
}

/** Makes Tab enter the text at the first phrase in sight, and Shift+Tab leave it there. */
function beforeTab() {
  const [top, bottom, focused] = [upperEdge(), lowerEdge(), document.activeElement];
  for (const stop of all("#text [role=button]")) {
    const box = stop.getBoundingClientRect();
    stop.tabIndex = box.bottom < top ? -1 : 0;
    if (stop === focused && (box.bottom < top || box.top > bottom))
      byId("main").focus({ preventScroll: true });
  }
}

export function startScroll() {
  history.scrollRestoration = "manual";
  addEventListener("scroll", onScroll);
  addEventListener("keydown", ({ key }) => key === "Tab" && state.view === "read" && beforeTab());
  // Lines break anew only with the width. A phone's height changes all the time, with its address bar.
  addEventListener("resize", () => {
    if (innerWidth !== width && state.view === "read") scrollToPosition();
    width = innerWidth;
  });
}
