// The learner's marks, by phrase id. Each has its own key, so two tabs never undo each other's.

export const STATUSES = ["learning", "known", "wrong"];
const PREFIX = "phrasewise.mark.";

/** @typedef {{ id: string, phrase: string, status: string }} Mark */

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
  for (const { id, phrase, status } of marks) {
    if (status) localStorage.setItem(PREFIX + id, JSON.stringify({ id, phrase, status }));
    else localStorage.removeItem(PREFIX + id);
  }
  dispatchEvent(new Event("marks"));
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
