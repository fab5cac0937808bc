// The My phrases view: the learner's marks, and their export and import.

import { byId, download, field, onPick } from "../dom.js";
import { exportMarks, importMarks, listed } from "../marks.js";
import { memo } from "../memo.js";
import { attempt, say } from "../notice.js";
import { state } from "../state.js";
import { count } from "../wording.js";
import { BATCH, listOf } from "./rows.js";

const drawList = listOf("marks");
const sorted = memo(listed);

/** @param {Awaited<ReturnType<typeof importMarks>>} counts */
function report({ added, changed, kept, same }) {
  const sentences = [
    added && `Added ${count(added, "mark")}.`,
    changed && `Updated ${count(changed, "mark")} from the file.`,
    kept && `Kept your own choice for ${count(kept, "phrase")}, since the file's is not newer.`,
    same && `${count(same, "mark")} ${same === 1 ? "was" : "were"} here already.`,
  ];
  return sentences.filter(Boolean).join(" ") || "The file has no marks.";
}

export function startMarks() {
  byId("export-marks").onclick = () => download(exportMarks(), "phrasewise-marks.json");
  onPick("import-marks", "marks-file", ([file]) =>
    attempt("Importing…", async () => say("done", report(await importMarks(file)))),
  );
}

export function drawMarks() {
  const [marks, most] = [sorted(state.marks), state.batches * BATCH];
  byId("marks-empty").hidden = marks.length > 0;
  field("export-marks").disabled = !marks.length;
  drawList(marks.slice(0, most), marks.length > most);
}
