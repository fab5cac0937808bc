// The controls for the language, the level, and what is highlighted.

import { byId, field, make } from "../dom.js";
import { memo } from "../memo.js";
import { bookModel, models, refreshModels } from "../models.js";
import { level, set, setLevel } from "../settings.js";
import { amend } from "../shelf.js";
import { state, update } from "../state.js";
import { languageName } from "../wording.js";

/** @import { Models } from "../api.js" */

export function startOptions() {
  field("model").onfocus = refreshModels;
  field("model").onchange = () => {
    amend(state.book.id, { model: field("model").value });
    update({ card: null, batches: 1 });
  };
  field("level").onchange = () => setLevel(field("level").value);
  field("amount").oninput = () => set("amount", field("amount").value);
  field("names").onchange = () => set("names", field("names").checked);
  field("heat").onchange = () => set("heat", field("heat").checked);
}

const drawLanguages = memo((/** @type {Models | undefined} */ listed) => {
  const options = (listed?.all ?? []).map(({ name, language }) =>
    make("option", { value: name }, languageName(language) + (name === language ? "" : ` (${name})`)),
  );
  options.sort((a, b) => a.text.localeCompare(b.text));
  byId("model").replaceChildren(make("option", { value: "", hidden: true }, "Language"), ...options);
});

/**
 * A list that is open would lose the row under the pointer if its value were set again.
 * @param {string} id
 * @param {string} value
 */
export function drawValue(id, value) {
  if (field(id).value !== value) field(id).value = value;
}

export function drawOptions() {
  const model = bookModel().value;
  drawLanguages(models().value);
  drawValue("model", model?.name ?? "");
  drawValue("level", level());
  drawValue("amount", state.amount);
  field("level").disabled = !model;
  field("names").checked = state.names;
  field("heat").checked = state.heat;
}
