// Shows the notice, and the wait for a reply or its failure.

import { byId, make, setText } from "../dom.js";
import { retry, state, update } from "../state.js";

/** @import { Reply } from "../memo.js" */

export function startNotice() {
  byId("dismiss").onclick = () => update({ notice: null });
}

export function drawNotice() {
  byId("notice").className = state.notice?.kind ?? "";
  setText("status", state.notice?.text ?? "");
}

/**
 * Fills a live region with `waiting`, or with the failure and a way to try again, or else with `done`.
 * @param {string} id
 * @param {Reply<unknown>} reply
 * @param {string} waiting
 * @param {string} [done]
 */
export function drawStatus(id, { value, error }, waiting, done = "") {
  const [kind, text] = error
    ? ["error", error.message]
    : value === undefined
      ? ["waiting", waiting]
      : ["", done];
  const region = byId(id);
  if (region.dataset.said === text) return;
  Object.assign(region.dataset, { said: text, kind });
  const button = make("button", { onclick: retry }, "Try again");
  region.replaceChildren(...(text ? [make("span", {}, text)] : []), ...(error ? [button] : []));
}
