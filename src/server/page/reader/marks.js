// The learner's marks, by phrase id.

import { lookUp } from "./api.js";
import { canHave, models } from "./models.js";
import { state, update } from "./state.js";
import { readAll, watch, write } from "./storage.js";

export const STATUSES = ["learning", "known", "wrong"];

/**
 * @typedef {object} Mark
 * @property {string} id
 * @property {string} phrase
 * @property {string} status It is empty once the mark is taken away, so that no older export brings it back.
 * @property {number} [time] When it was made. Release 0.1 did not record it.
 * @property {boolean} [current] Whether the id is known to be the one that the phrase has now.
 */

/** @param {string} id */
export const statusOf = (id) => state.marks.get(id)?.status ?? "";

/** @param {Map<string, Mark>} marks */
export const listed = (marks) =>
  [...marks.values()]
    .filter(({ status }) => status)
    .sort(
      (a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.phrase.localeCompare(b.phrase),
    );

export function restoreMarks() {
  const load = () => update({ marks: readAll("mark") });
  load();
  watch("mark", load);
}

/** @param {[string, Mark | null][]} changes */
function put(changes) {
  const marks = new Map(state.marks);
  for (const [id, mark] of changes) {
    if (mark) marks.set(id, mark);
    else marks.delete(id);
    write(`mark.${id}`, mark);
  }
  update({ marks });
}

/**
 * @param {{ id: string, phrase: string }} entry
 * @param {string} status
 */
export function setMark({ id, phrase }, status) {
  // The mark of an earlier release may be set again before its id is renewed.
  const { current } = state.marks.get(id) ?? { current: true };
  put([[id, { id, phrase, status, time: Date.now(), current }]]);
}

/**
 * @param {Mark} mark
 * @param {Mark} other
 */
const isNewer = (mark, other) => (mark.time ?? 0) > (other.time ?? 0);

/**
 * The id that a mark's phrase has now, or null if no model has the phrase.
 * @param {Mark} mark
 * @returns {Promise<string | null>}
 */
async function presentId({ id, current }) {
  if (current) return id;
  for (const model of models().value?.all ?? []) {
    const entry = canHave(model, id) && (await lookUp(id, model));
    if (entry) return entry.id;
  }
  return null;
}

/** Moves each mark that an earlier release made to the id that its phrase has now, if that is free. */
export async function renewMarks() {
  for (const old of [...state.marks.values()].filter(({ current }) => !current)) {
    const id = await presentId(old);
    const mark = state.marks.get(old.id);
    if (!id || !mark) continue;
    const renewed = { ...mark, id: state.marks.has(id) ? old.id : id, current: true };
    put([
      [old.id, null],
      [renewed.id, renewed],
    ]);
  }
}

export const exportMarks = () =>
  new Blob([JSON.stringify({ format: 1, marks: listed(state.marks) }, null, 1)], {
    type: "application/json",
  });

/**
 * @param {File} file
 * @returns {Promise<Mark[]>}
 */
async function marksIn(file) {
  const { format, marks } = (await new Response(file).json().catch(() => null)) ?? {};
  /** @param {Mark | null} mark */
  const isMark = (mark) =>
    typeof mark?.id === "string" &&
    typeof mark.phrase === "string" &&
    STATUSES.includes(mark.status) &&
    Number.isFinite(mark.time ?? 0);
  if (format === 1 && Array.isArray(marks) && marks.every(isMark)) return marks;
  throw new Error(`${file.name} is not a file that “Export marks” wrote. Your marks are unchanged.`);
}

/**
 * Adds a file's marks to those here, and counts what became of them. Of two marks of one phrase the
 * newer is kept, and the one here if that cannot be told.
 * @param {File} file
 */
export async function importMarks(file) {
  /** @type {Mark[]} */
  const theirs = [];
  for (const mark of await marksIn(file)) {
    const { phrase, status, time } = mark;
    const id = await presentId(mark);
    theirs.push({ id: id ?? mark.id, phrase, status, time, current: id !== null });
  }
  const counts = { added: 0, changed: 0, kept: 0, same: 0 };
  /** @type {Map<string, Mark>} */
  const taken = new Map();
  for (const mark of theirs) {
    const own = taken.get(mark.id) ?? state.marks.get(mark.id);
    const wins = !own || isNewer(mark, own);
    if (wins) taken.set(mark.id, mark);
    counts[own?.status === mark.status ? "same" : !wins ? "kept" : own?.status ? "changed" : "added"]++;
  }
  put([...taken]);
  return counts;
}
