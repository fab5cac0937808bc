// Adds a text to the shelf: by pasting, or by choosing or dropping files.

import { post } from "../api.js";
import { formerPlace } from "../carry-over.js";
import { ask, byId, field, onPick } from "../dom.js";
import { focusOn } from "../focus.js";
import { attempt, say } from "../notice.js";
import { addText } from "../shelf.js";
import { show } from "../state.js";
import { askForEncoding } from "./encoding.js";

/** @import { Chapter } from "../book.js" */

const LONGEST_TITLE = 50;

export function startAdding() {
  byId("paste").onclick = paste;
  field("pasted").oninput = () =>
    field("pasted").setCustomValidity(field("pasted").value.trim() ? "" : "Paste or type a text first.");
  onPick("open", "file", openFiles);
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    openFiles(files);
  });
}

/** @type {typeof addText} */
async function read(text, start) {
  const isKept = await addText(text, start);
  show("read");
  focusOn();
  return isKept;
}

async function paste() {
  if (!(await ask("paste-dialog"))) return;
  const text = field("pasted").value;
  const title = field("pasted-title").value.trim() || firstWords(text);
  field("pasted").form?.reset();
  await attempt("Opening your text…", () => read({ title, chapters: [{ title: null, text }] }));
}

/** @param {string} text */
function firstWords(text) {
  const line = [
    ...text
      .trim()
      .slice(0, LONGEST_TITLE * 3)
      .split("\n")[0],
  ];
  if (line.length <= LONGEST_TITLE) return line.join("");
  return line
    .slice(0, LONGEST_TITLE)
    .join("")
    .replace(/\s\S{0,15}$|$/, "…");
}

/** @param {File[]} files One that fails does not stop the others. */
async function openFiles(files) {
  /** @type {string[]} */
  const problems = [];
  for (const file of files) {
    await attempt(`Opening ${file.name}…`, () =>
      openFile(file).catch(({ message }) => problems.push(message)),
    );
  }
  if (problems.length) say("error", problems.join(" "));
}

/**
 * @param {File} file
 * @param {string} [encoding]
 * @returns {Promise<unknown>}
 */
async function openFile(file, encoding) {
  const form = new FormData();
  form.set("file", file);
  if (encoding) form.set("encoding", encoding);
  /** @type {{ title: string | null, chapters: Chapter[] } | null} */
  const text = await post("extract", form).catch((error) =>
    error.cause === "unreadable_file" && error.message.includes("`encoding`") ? null : Promise.reject(error),
  );
  if (!text) {
    const chosen = await askForEncoding(file, encoding);
    return chosen && openFile(file, chosen);
  }
  const { title, chapters } = text;
  if (!chapters.some(({ text }) => text.trim())) throw new Error(`There is no text in ${file.name}.`);
  const name = file.name.replace(/(?<=.)\.\w+$/, "");
  return read({ title: title || name, chapters }, { place: formerPlace(name, chapters) });
}
