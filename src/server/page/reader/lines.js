// Relates offsets in an element's text to heights in the window.

/**
 * The top of the line that holds an offset.
 * @param {HTMLElement} element
 * @param {number} offset
 */
export function topOf(element, offset) {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const node = /** @type {Text} */ (nodes.currentNode);
    // White space may have no box, so the next character stands for it.
    const skipped = node.data.slice(offset).search(/\S/);
    if (skipped >= 0) {
      const range = new Range();
      range.setStart(node, offset + skipped);
      range.setEnd(node, node.length);
      return ([...range.getClientRects()].find(({ width }) => width) ?? range.getBoundingClientRect()).top;
    }
    offset = Math.max(0, offset - node.length);
  }
  return element.getBoundingClientRect().bottom;
}

/**
 * The offset of the first line that starts below a height, or else of the last character.
 * @param {HTMLElement} element
 * @param {number} height
 */
export function firstBelow(element, height) {
  const text = element.textContent ?? "";
  let [low, high] = [0, text.trimEnd().length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (topOf(element, middle) < height) low = middle + 1;
    else high = middle;
  }
  return low + Math.max(0, text.slice(low).search(/\S/));
}
