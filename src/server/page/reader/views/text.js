// Draws one page: its blocks, its phrases, and the heat map. The element's text is exactly the page's,
// so an offset in one is an offset in the other.

import { all, byId, make } from "../dom.js";
import { statusOf } from "../marks.js";
import { memo } from "../memo.js";
import { isShown } from "../settings.js";
import { state, update } from "../state.js";
import { shaded } from "./heat.js";

/** @import { Unit, Word } from "../api.js" */
/** @import { Page } from "../book.js" */

/** @param {number[][]} spans */
export const keyOf = (spans) => `phrase ${spans[0][0]}`;

/**
 * The nodes of a range: `draw` makes those of each item in it, and `between` those of the rest.
 * An item that crosses the range's edge is cut there.
 * @template {{ span: number[] }} Item
 * @param {number[]} range
 * @param {Item[]} items In text order.
 * @param {(range: number[], item: Item) => Node} draw
 * @param {(range: number[]) => (Node | string)[]} between
 */
function weave([start, end], items, draw, between) {
  const nodes = [];
  for (const item of items.filter(({ span }) => span[0] < end && span[1] > start)) {
    const own = [Math.max(start, item.span[0]), Math.min(end, item.span[1])];
    nodes.push(...between([start, own[0]]), draw(own, item));
    start = own[1];
  }
  return [...nodes, ...between([start, end])];
}

/**
 * One stretch of a phrase's words.
 * @param {Unit} unit
 * @param {boolean} isFirst Only the first is a stop for the keyboard.
 * @param {(Node | string)[]} content
 */
function piece(unit, isFirst, content) {
  const [{ id, kind, spans }, key] = [unit, keyOf(unit.spans)];
  /** @param {boolean} isOn */
  const light = (isOn) => () =>
    all(`[data-unit="${key}"]`).forEach((part) => part.classList.toggle("lit", isOn));
  const choose = () => update({ card: { entry: unit, spans, openers: [key] } });
  return make(
    "span",
    {
      className: kind === "name" ? "phrase name" : "phrase",
      data: { id, unit: key, ...(isFirst && { key }) },
      ...(isFirst && { tabIndex: 0, role: "button" }),
      onpointerenter: light(true),
      onpointerleave: light(false),
      onfocus: light(true),
      onblur: light(false),
      onclick: choose,
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        choose();
      },
    },
    ...content,
  );
}

const drawBlocks = memo(
  (
    /** @type {Page} */ { text, blocks },
    /** @type {Word[] | undefined} */ words,
    /** @type {Unit[]} */ ...units
  ) => {
    const pieces = units.flatMap((unit) => unit.spans.map((span) => ({ span, unit })));
    pieces.sort((a, b) => a.span[0] - b.span[0]);
    const plain = (/** @type {number[]} */ [start, end]) => text.slice(start, end);
    /** @param {number[]} range */
    const heated = (range) =>
      weave(
        range,
        words ?? [],
        (own, word) => shaded(word, plain(own)),
        (rest) => [plain(rest)],
      );
    /** @param {number[]} range */
    const phrased = (range) =>
      weave(range, pieces, (own, { unit }) => piece(unit, own[0] === unit.spans[0][0], heated(own)), heated);
    const nodes = blocks.flatMap(({ kind, start, end }, at) => [
      plain([blocks[at - 1]?.end ?? 0, start]),
      make(kind === "heading" ? "h3" : "p", { dir: "auto", className: kind }, ...phrased([start, end])),
    ]);
    byId("text").replaceChildren(...nodes);
    return all("#text .phrase");
  },
);

const drawMarks = memo(
  /** @type {(pieces: HTMLElement[], chosen: string | undefined, marks: unknown) => void} */ (
    (pieces, chosen) => {
      for (const element of pieces) {
        const status = statusOf(element.dataset.id ?? "");
        element.dataset.mark = status;
        element.ariaDescription = status || null;
        element.classList.toggle("chosen", element.dataset.unit === chosen);
      }
    }
  ),
);

/**
 * @param {Page} page
 * @param {Unit[]} [units]
 * @param {Word[]} [words] They are given for the heat map.
 */
export function drawText(page, units = [], words = undefined) {
  const pieces = drawBlocks(page, words, ...units.filter(isShown));
  drawMarks(pieces, state.card?.spans && keyOf(state.card.spans), state.marks);
}
