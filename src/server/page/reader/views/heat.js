// One scale for how well words are predicted: in the heat map, its key, and a card's bars.

import { make } from "../dom.js";

/** @import { Word } from "../api.js" */

/** The percentage at which each shade starts. */
const SHADES = [0, 1, 5, 20, 50];

/** @param {Word} word */
function measure({ predictability }) {
  const exact = 100 * 2 ** (predictability ?? -Infinity);
  const percent = exact < 1 ? 0 : Math.round(exact);
  const figure = predictability === null ? "unknown" : percent ? `${percent}%` : "< 1%";
  return { percent, figure, shade: SHADES.findLastIndex((least) => least <= percent) };
}

/**
 * @param {Word} word
 * @param {string} text
 */
export function shaded(word, text) {
  const { figure, shade } = measure(word);
  return make("span", { title: figure, data: { shade } }, text);
}

export const heatKey = () =>
  SHADES.map((least, shade) => make("span", { data: { shade } }, least ? `${least}%+` : "< 1%"));

/**
 * @param {string} text
 * @param {Word[]} words
 */
export function bars(text, words) {
  const cells = words.flatMap((word) => {
    const [{ percent, figure }, bar] = [measure(word), make("span", { className: "bar" })];
    bar.style.width = `${percent}%`;
    return [
      make("bdi", {}, shaded(word, text.slice(word.span[0], word.span[1]))),
      make("span", { className: "track" }, bar),
      make("span", { className: "quiet figure" }, figure),
    ];
  });
  return make("div", { className: "bars" }, ...cells);
}
