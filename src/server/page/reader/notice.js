// Tells the learner how something that they asked for is going.

import { state, update } from "./state.js";

/** @import { Notice } from "./state.js" */

/**
 * @param {Notice["kind"]} kind
 * @param {string} text
 */
export const say = (kind, text) => update({ notice: { kind, text } });

/**
 * Says `waiting` during the work, and the cause if it fails.
 * @param {string} waiting
 * @param {() => unknown} work
 */
export async function attempt(waiting, work) {
  say("waiting", waiting);
  const { notice } = state;
  try {
    await work();
    if (state.notice === notice) update({ notice: null });
  } catch (error) {
    say("error", error instanceof Error ? error.message : String(error));
  }
}
