// Draws one page: its paragraphs, its phrases, and the heat map.

import { strength } from "./api.js";
import { byId, make } from "./dom.js";
import { markOf } from "./marks.js";

/** @typedef {import("./api.js").Unit} Unit */
/** @typedef {import("./api.js").Word} Word */

/**
 * Fills `parent` with `text` from `start` to `end`, and with an element for each span there.
 * @template {{ span: number[] }} Item
 * @param {HTMLElement} parent
 * @param {number[]} range
 * @param {Item[]} items In text order. Those that are used are taken off.
 * @param {(item: Item) => Node} draw
 * @param {(parent: HTMLElement, range: number[]) => void} between
 */
function fill(parent, [start, end], items, draw, between) {
  while (items.length && items[0].span[0] < end) {
    const [item] = items.splice(0, 1);
    between(parent, [start, item.span[0]]);
    parent.append(draw(item));
    start = item.span[1];
  }
  between(parent, [start, end]);
}

/**
 * @param {string} text
 * @param {Unit[]} units
 * @param {Word[]} words Empty without the heat map.
 * @param {(unit: Unit, opener: HTMLElement) => void} choose
 */
export function drawPage(text, units, words, choose) {
  const pieces = units.flatMap((unit) => {
    /** @type {HTMLElement[]} */
    const parts = [];
    return unit.spans.map((span) => ({ span, unit, parts }));
  });
  pieces.sort((a, b) => a.span[0] - b.span[0]);

  /** @type {(parent: HTMLElement, range: number[]) => void} */
  const plain = (parent, [start, end]) => parent.append(text.slice(start, end));
  /** @param {Word} word */
  const drawWord = (word) => {
    const element = make("span", { className: "heat" }, text.slice(word.span[0], word.span[1]));
    element.style.setProperty("--strength", String(strength(word) ** 2));
    return element;
  };
  /** @type {typeof plain} */
  const heated = (parent, range) => fill(parent, range, words, drawWord, plain);

  /** @param {(typeof pieces)[number]} piece */
  const drawPiece = ({ span, unit, parts }) => {
    // The second part of a separated phrase is no stop of its own for the keyboard.
    const element = make("span", {
      className: unit.kind === "name" ? "phrase name" : "phrase",
      ...(parts.length ? {} : { tabIndex: 0, role: "button" }),
    });
    Object.assign(element.dataset, { id: unit.id, start: unit.spans[0][0] });
    heated(element, span);
    parts.push(element);
    const light = (/** @type {boolean} */ on) => () =>
      parts.forEach((part) => part.classList.toggle("lit", on));
    element.onmouseenter = element.onfocus = light(true);
    element.onmouseleave = element.onblur = light(false);
    element.onclick = () => {
      choose(unit, parts[0]);
      parts.forEach((part) => part.classList.add("chosen"));
    };
    element.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      element.click();
    };
    return element;
  };

  const breaks = [...text.matchAll(/\n\s*\n/g)];
  const starts = [0, ...breaks.map((found) => found.index + found[0].length)];
  const paragraphs = starts.flatMap((start, at) => {
    const end = breaks[at]?.index ?? text.length;
    const lines = text.slice(start, end).trim().split("\n");
    // Lines of middling length were wrapped by an editor. Short or long ones were meant.
    const longest = lines.reduce((most, line) => Math.max(most, line.length), 0);
    const paragraph = make("p", { dir: "auto", className: longest < 50 || longest > 110 ? "lines" : "" });
    fill(paragraph, [start, end], pieces, drawPiece, heated);
    return longest ? [paragraph] : [];
  });
  byId("text").replaceChildren(...paragraphs);
  showMarks();
}

export function showMarks() {
  for (const element of byId("text").querySelectorAll("span.phrase")) {
    const status = markOf(element.getAttribute("data-id") ?? "")?.status ?? "";
    element.setAttribute("data-mark", status);
    element.setAttribute("aria-description", status);
  }
}
