// The Shelf view.

import { ask, byId, make } from "../dom.js";
import { focusOn } from "../focus.js";
import { memo } from "../memo.js";
import { chosenModel, models } from "../models.js";
import { attempt } from "../notice.js";
import { openText, removeText, shelved } from "../shelf.js";
import { show, state } from "../state.js";
import { languageName } from "../wording.js";

/** @import { Shelved } from "../shelf.js" */

/** @param {Shelved} entry */
const open = (entry) =>
  attempt(`Opening ${entry.title}…`, async () => {
    await openText(entry);
    show("read");
    focusOn();
  });

/** @param {Shelved} entry */
async function remove({ id, title }) {
  byId("remove-question").textContent = `Remove “${title}” from the shelf? Your marks will stay.`;
  if (await ask("remove-dialog")) await removeText(id);
}

/** @param {Shelved} entry */
function row(entry) {
  const { id, title, progress } = entry;
  const language = chosenModel(id)?.language ?? entry.language;
  const facts = [language && languageName(language), `${Math.floor(progress * 100)}% read`];
  return make(
    "li",
    {},
    make("button", { className: "plain", dir: "auto", data: { key: id }, onclick: () => open(entry) }, title),
    make("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    make("progress", { value: progress, ariaHidden: "true" }),
    make(
      "button",
      { ariaLabel: `Remove ${title}`, data: { key: `remove ${id}` }, onclick: () => remove(entry) },
      "Remove",
    ),
  );
}

const drawRows = memo(
  /** @type {(...causes: unknown[]) => void} */ (() => byId("shelf").replaceChildren(...shelved().map(row))),
);

export function drawShelf() {
  drawRows(state.shelf, models().value);
  byId("shelf-empty").hidden = byId("shelf").hasChildNodes();
}
