// The options that decide which phrases are shown.

import { bookModel, models } from "./models.js";
import { state, update } from "./state.js";
import { read, write } from "./storage.js";

/** @import { Entry } from "./api.js" */

/** The lowest cut that the reader offers. A higher cut only takes units away, so it needs no request. */
export const LOWEST_CUT = 0.12;
const KEPT = /** @type {const} */ (["amount", "names", "heat", "levels"]);

export function restoreSettings() {
  for (const name of KEPT) {
    const value = read(name);
    if (value !== null && typeof value === typeof state[name]) update({ [name]: value });
  }
}

/**
 * @template {(typeof KEPT)[number]} Name
 * @param {Name} name
 * @param {(typeof state)[Name]} value
 */
export function set(name, value) {
  write(name, value);
  update({ [name]: value });
}

/** The lowest score that is shown. */
export function cut() {
  const usual = models().value?.defaultCut ?? LOWEST_CUT;
  return [0.85, 0.7, 0.55, 0.42, usual, 0.2, LOWEST_CUT][Number(state.amount)] ?? usual;
}

// A learner is further in one language than in another, so each has its own level.
const language = () => bookModel().value?.language.split("-")[0] ?? "";

/** The easiest level that is shown, or "" for all. */
export const level = () => state.levels[language()] ?? "";

/** @param {string} easiest */
export const setLevel = (easiest) => set("levels", { ...state.levels, [language()]: easiest });

/**
 * Whether the options let a phrase be highlighted. Levels sort as their names do.
 * @param {Entry} unit
 */
export const isShown = (unit) =>
  unit.score >= cut() && (state.names || unit.kind !== "name") && (!unit.level || unit.level >= level());
