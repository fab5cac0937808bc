// The API key. It is asked for when the server wants one, and kept only once the server has taken it.

import { ask, byId, field } from "./dom.js";
import { retry, state } from "./state.js";
import { readPlain, writePlain } from "./storage.js";

let [entered, accepted] = ["", ""];
/** The value of `state.tries` when the dialog was last dismissed. */
let declinedAt = -1;

export const currentKey = () => entered || (readPlain("key") ?? "");

/** Whether the learner is being asked, or would rather not be until they try again. */
export const isKeyMissing = () => byId("key-dialog").hasAttribute("open") || declinedAt === state.tries;

/** @param {string} key */
export function acceptKey(key) {
  if (!key || key !== entered || key === accepted) return;
  accepted = key;
  writePlain("key", key);
  retry();
}

/**
 * Resolves when there is another key to try. Requests that fail together share one dialog.
 * @param {string} refused
 */
export async function askForKey(refused) {
  if (currentKey() && refused !== currentKey()) return;
  if (refused) {
    entered = accepted = "";
    if (refused === readPlain("key")) writePlain("key", null);
    byId("key-problem").textContent = "The server refused that key. Check it, and enter it again.";
  }
  const answer = ask("key-dialog");
  field("key").select();
  if (!(await answer)) {
    declinedAt = state.tries;
    throw new Error("This server needs an API key.");
  }
  [entered, declinedAt] = [field("key").value.trim(), -1];
  byId("key-problem").textContent = "";
}
