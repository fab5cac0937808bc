// The learner's marks, by phrase id. Each has its own key, so two tabs never undo each other's.

import { send } from "./api.js";

export const STATUSES = ["learning", "known", "wrong"];
const PREFIX = "phrasewise.mark.";

/** @typedef {{ id: string, phrase: string, status: string, current?: boolean }} Mark */

/**
 * @param {string} id
 * @returns {Mark | null}
 */
export const markOf = (id) => JSON.parse(localStorage.getItem(PREFIX + id) ?? "null");

/** @returns {Mark[]} */
export const allMarks = () =>
  Object.keys(localStorage)
    .flatMap((key) => (key.startsWith(PREFIX) && markOf(key.slice(PREFIX.length))) || [])
    .sort(
      (a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.phrase.localeCompare(b.phrase),
    );

/** @param {Mark[]} marks An empty status takes a mark away. */
export function setMarks(marks) {
  for (const { id, phrase, status, current } of marks) {
    if (status) localStorage.setItem(PREFIX + id, JSON.stringify({ id, phrase, status, current }));
    else localStorage.removeItem(PREFIX + id);
  }
  dispatchEvent(new Event("marks"));
}

/**
 * Moves each mark that an earlier release made to the id that its phrase has now. A mark whose
 * phrase no model has, or whose new id has a mark already, stays as it is.
 * @param {Map<string, string>} languages Each model's language.
 */
export async function renewMarks(languages) {
  for (const mark of allMarks().filter(({ current }) => !current)) {
    for (const [model, tag] of languages) {
      // An id starts with its language's code and a space, in Base64.
      if (!mark.id.startsWith(btoa(`${tag.split("-")[0]} `).slice(0, 4))) continue;
      const path = `lexicon/${encodeURIComponent(mark.id)}?${new URLSearchParams({ model })}`;
      const entry = await send(path).then(
        (reply) => reply.json(),
        (error) => (error.cause === 404 ? null : Promise.reject(error)),
      );
      if (!entry) continue;
      const kept = markOf(mark.id);
      const id = markOf(entry.id) ? mark.id : entry.id;
      if (kept)
        setMarks([
          { ...kept, status: "" },
          { ...kept, id, current: true },
        ]);
      break;
    }
  }
}

export const exportMarks = () =>
  new Blob([JSON.stringify({ format: 1, marks: allMarks() }, null, 1)], { type: "application/json" });

/**
 * Adds a file's marks to those here, or none of them if it is not an export.
 * @param {File} file
 */
export async function importMarks(file) {
  const { format, marks } = await new Response(file).json().then(
    (json) => json ?? {},
    () => ({}),
  );
  /** @param {Mark | null} mark */
  const isMark = (mark) =>
    typeof mark?.id === "string" && typeof mark.phrase === "string" && STATUSES.includes(mark.status);
  if (format !== 1 || !Array.isArray(marks) || !marks.every(isMark)) {
    throw new Error(`${file.name} is not a file that “Export marks” wrote. Your marks are unchanged.`);
  }
  setMarks(marks);
  return marks.length;
}
