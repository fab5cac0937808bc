// What the browser keeps. Each small thing has its own key in localStorage, so that two tabs never
// undo each other's work. Texts are in IndexedDB, because a novel is too large for localStorage.

import { say } from "./notice.js";

/** @import { Text } from "./book.js" */

const PREFIX = "phrasewise.";
let hasWarned = false;

function warn() {
  if (hasWarned) return;
  hasWarned = true;
  say("error", "This browser's storage is full or switched off, so your changes will be lost with this tab.");
}

/**
 * @template T
 * @param {() => T} reading
 */
function orNull(reading) {
  try {
    return reading();
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {"localStorage" | "sessionStorage"} [area] The second belongs to this tab alone.
 */
export const readPlain = (name, area = "localStorage") => orNull(() => window[area].getItem(PREFIX + name));

/**
 * @param {string} name
 * @param {string | null} text Null takes it away.
 * @param {"localStorage" | "sessionStorage"} [area]
 */
export function writePlain(name, text, area = "localStorage") {
  try {
    if (text === null) window[area].removeItem(PREFIX + name);
    else window[area].setItem(PREFIX + name, text);
  } catch {
    warn();
  }
}

/** @param {string} name */
export const read = (name) => orNull(() => JSON.parse(readPlain(name) ?? "null"));

/**
 * @param {string} name
 * @param {unknown} value Null takes it away.
 */
export const write = (name, value) => writePlain(name, value === null ? null : JSON.stringify(value));

/**
 * All that is kept under names such as "mark.ID", by id.
 * @param {string} kind
 * @returns {Map<string, any>}
 */
export function readAll(kind) {
  const start = `${PREFIX}${kind}.`;
  const keys = (orNull(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(start));
  const all = new Map(keys.map((key) => [key.slice(start.length), read(key.slice(PREFIX.length))]));
  for (const [id, value] of all) if (!value) all.delete(id);
  return all;
}

/**
 * Calls `follow` when another tab changes something of this kind.
 * @param {string} kind
 * @param {() => void} follow
 */
export function watch(kind, follow) {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(`${PREFIX}${kind}.`)) && follow());
  addEventListener("pageshow", ({ persisted }) => persisted && follow());
}

/**
 * Makes one request of the texts, and resolves once it is committed.
 * @param {IDBTransactionMode} mode
 * @param {(texts: IDBObjectStore) => IDBRequest} ask
 */
const withTexts = (mode, ask) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open("phrasewise", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("texts");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => resolve(opening.result);
  }).then((/** @type {IDBDatabase} */ database) => {
    const transaction = database.transaction("texts", mode);
    const request = ask(transaction.objectStore("texts"));
    database.close();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  });

/**
 * @param {string} id
 * @returns {Promise<Text | undefined>}
 */
export const readText = (id) => withTexts("readonly", (texts) => texts.get(id)).catch(() => undefined);

/**
 * Resolves to whether it could be done.
 * @param {string} id
 * @param {Text | null} text Null takes it away.
 */
export const writeText = (id, text) =>
  withTexts("readwrite", (texts) => (text ? texts.put(text, id) : texts.delete(id))).then(
    () => true,
    () => (warn(), false),
  );
