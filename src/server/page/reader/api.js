// The public API, which is all that the reader uses.

import { acceptKey, askForKey, currentKey } from "./key.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} phrase
 * @property {string} kind
 * @property {number} count
 * @property {number} score
 * @property {string | null} category
 * @property {string | null} level
 * @property {string | null} [gloss]
 */
/** @typedef {Entry & { spans: number[][] }} Unit */
/** @typedef {{ span: number[], predictability: number | null }} Word */
/** @typedef {{ name: string, version: string, language: string }} Model */
/** @typedef {{ all: Model[], defaultCut: number }} Models */

/** The milliseconds after which a request that sends no file is given up. */
const PATIENCE = 60_000;

/**
 * A failure's `cause` is the API's code for it.
 * @param {string} path
 * @param {object} [body] A form, or what to send as JSON.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function send(path, body, signal) {
  const [key, isForm] = [currentKey(), body instanceof FormData];
  const signals = [signal ?? [], isForm ? [] : AbortSignal.timeout(PATIENCE)].flat();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body && !isForm && { "Content-Type": "application/json" }),
    },
    body: body instanceof FormData ? body : JSON.stringify(body),
    signal: AbortSignal.any(signals),
  }).catch(({ name }) => {
    const problem = name === "TimeoutError" ? "does not answer" : "cannot be reached";
    throw new Error(`The server ${problem}. Check that it is running.`);
  });
  if (response.status === 401) {
    await askForKey(key);
    return send(path, body, signal);
  }
  if (response.ok) {
    acceptKey(key);
    return response;
  }
  const { error } = (await response.json().catch(() => null)) ?? {};
  const message = error?.message || `the server answered with status ${response.status}`;
  throw new Error(message[0].toUpperCase() + message.slice(1).replace(/\.?$/, "."), { cause: error?.code });
}

/** @param {Response} response */
const parse = (response) =>
  response.json().catch(() => Promise.reject(new Error("The server's answer could not be read.")));

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export const post = (path, body, signal) => send(path, body, signal).then(parse);

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {AbortSignal} [signal]
 */
export const get = (path, query, signal) =>
  send(query ? `${path}?${new URLSearchParams(query)}` : path, undefined, signal).then(parse);

/**
 * A phrase's entry, or null if the model does not have it.
 * @param {string} id
 * @param {Model} model
 * @param {AbortSignal} [signal]
 */
export const lookUp = (id, model, signal) =>
  get(`lexicon/${encodeURIComponent(id)}`, { model: model.name }, signal).catch((error) =>
    error.cause === "not_found" ? null : Promise.reject(error),
  );
