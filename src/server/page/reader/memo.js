// Views draw at every change of state. These keep them from repeating work and requests.

import { state, update } from "./state.js";

/**
 * An answer of the server. It has neither field while it is awaited.
 * @template T
 * @typedef {{ value?: T, error?: Error }} Reply
 */

/**
 * @param {unknown[] | undefined} a
 * @param {unknown[]} b
 */
const areSame = (a, b) => a?.length === b.length && a.every((item, at) => item === b[at]);

/**
 * Runs `work` only when its arguments differ from the last call's.
 * @template {unknown[]} Inputs
 * @template T
 * @param {(...inputs: Inputs) => T} work
 * @returns {(...inputs: Inputs) => T}
 */
export function memo(work) {
  /** @type {{ inputs: Inputs, result: T } | undefined} */
  let last;
  return (...inputs) => {
    if (!last || !areSame(last.inputs, inputs)) last = { inputs, result: work(...inputs) };
    return last.result;
  };
}

/**
 * Gives the reply for its arguments, asking for it if need be, and draws the page when it comes.
 * A reply for other arguments is never given, so no view can show what belongs to an earlier state.
 * @template {unknown[]} Inputs
 * @template T
 * @param {(signal: AbortSignal, ...inputs: Inputs) => Promise<T>} load
 * @returns {(...inputs: Inputs) => Reply<T>}
 */
export function remote(load) {
  /** @type {{ inputs: Inputs, tries: number, stop: AbortController, reply: Reply<T> } | undefined} */
  let last;
  return (...inputs) => {
    const isRetried = last?.reply.error && last.tries !== state.tries;
    if (last && areSame(last.inputs, inputs) && !isRetried) return last.reply;
    last?.stop.abort();
    const own = (last = { inputs, tries: state.tries, stop: new AbortController(), reply: {} });
    /** @param {Reply<T>} reply */
    const settle = (reply) => {
      Object.assign(own, { reply, tries: state.tries });
      if (own === last) update();
    };
    load(own.stop.signal, ...inputs).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return own.reply;
  };
}

/**
 * The reply that follows from another one, which it awaits and fails with.
 * @template A, B
 * @param {Reply<A>} reply
 * @param {(value: A) => Reply<B>} next
 * @returns {Reply<B>}
 */
export const after = (reply, next) =>
  reply.value === undefined ? { error: reply.error } : next(reply.value);
