// Keeps the open text in the browser. A novel is too large for localStorage.

/** @typedef {{ title: string, chapters: import("./book.js").Chapter[] }} Saved */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {IDBTransactionMode} mode */
async function shelf(mode) {
  const opening = indexedDB.open("phrasewise", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("texts");
  return (await done(opening)).transaction("texts", mode).objectStore("texts");
}

/** @param {Saved} text */
export const save = async (text) => done((await shelf("readwrite")).put(text, "open"));

/** @returns {Promise<Saved | undefined>} */
export const restore = async () => done((await shelf("readonly")).get("open"));
