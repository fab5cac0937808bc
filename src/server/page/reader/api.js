// The public API, which is all that the reader uses.

import { ask, field } from "./dom.js";

/** @typedef {{ id: string, phrase: string, kind: string, count: number, score: number, gloss?: string }} Entry */
/** @typedef {Entry & { spans: number[][] }} Unit */
/** @typedef {{ span: number[], predictability: number | null }} Word */

const KEY = "phrasewise.key";

export const model = () => field("model").value;

/**
 * @param {string} path
 * @param {object} [body] A form, or what to send as JSON.
 * @returns {Promise<Response>}
 */
export async function send(path, body) {
  const key = localStorage.getItem(KEY);
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(isJson && { "Content-Type": "application/json" }),
    },
    body: isJson ? JSON.stringify(body) : /** @type {FormData | undefined} */ (body),
  }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running, and try again.");
  });
  if (response.status === 401 && (await ask("key-dialog"))) {
    localStorage.setItem(KEY, field("key").value.trim());
    return send(path, body);
  }
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  const message = failure?.error.message ?? `the server answered ${response.status}`;
  throw new Error(`${message[0].toUpperCase()}${message.slice(1)}.`, { cause: response.status });
}

/**
 * @param {string} path
 * @param {object} request
 */
export const post = async (path, request) => (await send(path, { model: model(), ...request })).json();

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export const get = async (path, query = {}) =>
  (await send(`${path}?${new URLSearchParams({ model: model(), ...query })}`)).json();

/**
 * How well a word is predicted, from 0 at one chance in 4,096 to 1 at certainty.
 * @param {Word} word
 */
export const strength = ({ predictability }) => Math.max(0, 1 + (predictability ?? -Infinity) / 12);
