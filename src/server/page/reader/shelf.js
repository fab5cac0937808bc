// Every text that was opened or pasted, and which of them this tab has open.

import { Book } from "./book.js";
import { SAMPLE } from "./sample.js";
import { state, update } from "./state.js";
import { readAll, readPlain, readText, watch, write, writePlain, writeText } from "./storage.js";

/** @import { Text } from "./book.js" */

/**
 * @typedef {object} Shelved
 * @property {string} id
 * @property {string} title
 * @property {number} opened When it was last opened.
 * @property {number} place An offset in the book's text.
 * @property {number} progress From 0 to 1.
 * @property {string} [language] The language that the server took it for.
 * @property {string} [model] The model that the learner chose instead.
 */

/** The sample has an entry like any text, but is not listed. */
const sample = new Book(SAMPLE);

/** The last one opened comes first. */
export const shelved = () =>
  [...state.shelf.values()].filter(({ id }) => id !== sample.id).sort((a, b) => b.opened - a.opened);

export const isSampleOpen = () => state.book.id === sample.id;

/**
 * @param {string} id
 * @param {Shelved | null} entry
 */
function put(id, entry) {
  const shelf = new Map(state.shelf);
  if (entry) shelf.set(id, entry);
  else shelf.delete(id);
  write(`book.${id}`, entry);
  update({ shelf });
}

/**
 * @param {string} id
 * @param {Partial<Shelved>} changes
 */
export function amend(id, changes) {
  const entry = state.shelf.get(id);
  if (entry) put(id, { ...entry, ...changes });
}

/**
 * A text that is on the shelf already keeps its place and its language.
 * @param {Book} book
 * @param {Partial<Shelved>} [start] What a new entry starts with.
 */
function take(book, start) {
  const { id, title } = book;
  const known = { place: 0, ...start, ...state.shelf.get(id) };
  const entry = { progress: known.place / book.text.length, ...known, id, title, opened: Date.now() };
  put(id, entry);
  writePlain("open", id, "sessionStorage");
  update({ book, position: entry.place, jumps: state.jumps + 1, isDetour: false, card: null });
}

/**
 * Shelves a text and opens it. Resolves to whether the browser could keep it.
 * @param {Text} text
 * @param {Partial<Shelved>} [start]
 */
export async function addText(text, start) {
  const book = new Book(text);
  const isKept = await writeText(book.id, text);
  take(book, start);
  return isKept;
}

/** @param {Shelved} entry */
export async function openText({ id, title }) {
  const text = await readText(id);
  if (!text) throw new Error(`This browser no longer has the text of “${title}”. Open or paste it again.`);
  take(new Book(text));
}

/** Opens the text that this tab had open, or else the latest, or else the sample. */
async function resume() {
  const own = state.shelf.get(readPlain("open", "sessionStorage") ?? "");
  for (const { id } of own && own.id !== sample.id ? [own, ...shelved()] : shelved()) {
    const text = await readText(id);
    if (text) return take(new Book(text));
  }
  take(sample);
}

/** @param {string} id */
export async function removeText(id) {
  await writeText(id, null);
  put(id, null);
  if (id === state.book.id) await resume();
}

export async function restoreShelf() {
  update({ shelf: readAll("book") });
  await resume();
  watch("book", () => {
    update({ shelf: readAll("book") });
    if (!state.shelf.has(state.book.id)) resume();
  });
}
