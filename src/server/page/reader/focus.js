// Keeps the keyboard's focus while views redraw. What can be drawn again has a `data-key` to be found by.

import { all, byId } from "./dom.js";

/**
 * Focuses the first element in sight that has one of the keys, or else the open view.
 * @param {(string | undefined)[]} keys
 */
export function focusOn(...keys) {
  const found = keys.flatMap((key) => (key ? all(`[data-key="${CSS.escape(key)}"]`) : []));
  (found.find((element) => element.checkVisibility()) ?? byId("main")).focus({ preventScroll: true });
}

/** @param {() => void} draw */
export function keepingFocus(draw) {
  const before = document.activeElement;
  const wasInCard = byId("card").contains(before);
  draw();
  if (!(before instanceof HTMLElement) || (before.checkVisibility() && !before.matches(":disabled"))) return;
  // Drawing may have moved the focus on purpose.
  if (document.activeElement !== before && document.activeElement !== document.body) return;
  focusOn(before.dataset.key, wasInCard ? "card" : undefined);
}
