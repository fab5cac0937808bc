// Finds the headings, paragraphs and lines of verse in plain text, where a line's end may be the
// author's or only an editor's wrapping.

/** @typedef {{ kind: "heading" | "paragraph" | "line", start: number, end: number }} Block */
/** @typedef {{ start: number, end: number, text: string, indent: number, isHeading: boolean }} Line */

const ROMAN = "(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})";
const SPELLED = "one|two|three|four|five|six|seven|eight|nine|ten|(?:the )?(?:first|second|third|last)";
const CHAPTER = "chapter|chapitre|kapitel|capítulo|capitolo|hoofdstuk|глава";
const PART = "book|part|livre|partie|buch|teil|libro|livro|parte";
const HEADINGS = [
  new RegExp(`^(?:${CHAPTER}|${PART}) +(?:\\d+|${ROMAN}|${SPELLED})(?:$|[.:]| +[-–—]|  )`, "iu"),
  new RegExp(`^(?:${CHAPTER}) +(?:[\\p{L}-]+\\.?$|(?:\\d+|${ROMAN}) .*[^.!?]$)`, "iu"),
  new RegExp(`^${ROMAN}\\.?$`),
  /^第[\d０-９〇零一二三四五六七八九十百千]{1,6}[章回](?:$|[\s：:][^。]*$)/u,
];
const LONGEST_HEADING = 80;
/** Editors wrap lines between these widths. */
const [NARROWEST, WIDEST] = [40, 130];
/** In wrapped lines. */
const LONGEST_PARAGRAPH = 100;
const SENTENCE_END = /[.!?…:。！？؟।]["'”’»」』)_*]*$/u;
const SPEAKER = /^(?:[-–—]|\d+[.)] |[\p{Lu}\p{Lo}][\p{L} .]{0,20}[:：].)/u;
const BULLET = /^[-•*] /;

/**
 * @param {string} text
 * @param {number[][]} headings Their spans in order. With none, chapter headings are told by their words.
 * @returns {Block[]}
 */
export function blocksOf(text, headings) {
  const groups = groupsOf(text, headings);
  const width = wrapWidth(groups);
  return groups.flatMap((lines) => {
    if (lines[0].isHeading || (!headings.length && isChapterHeading(lines))) {
      return [{ kind: "heading", start: lines[0].start, end: lines[lines.length - 1].end }];
    }
    return unwrap(lines, width);
  });
}

/**
 * The lines, in groups that a blank line or a heading's edge ends.
 * @param {string} text
 * @param {number[][]} headings
 */
function groupsOf(text, headings) {
  /** @type {Line[][]} */
  const groups = [];
  let [previous, next] = [/** @type {Line | undefined} */ (undefined), 0];
  for (const { 0: words, index: start } of text.matchAll(/\S(?:.*\S)?/g)) {
    const end = start + words.length;
    while (headings[next]?.[1] <= start) next++;
    const between = text.slice(previous?.end, start).split(/\r\n|[\r\n\u2028\u2029]/);
    const indent = between[between.length - 1].replace(/[\t\u3000]/g, "  ").length;
    const line = { start, end, text: words, indent, isHeading: headings[next]?.[0] < end };
    if (between.length > 2 || line.isHeading !== previous?.isHeading) groups.push([]);
    groups[groups.length - 1].push(line);
    previous = line;
  }
  return groups;
}

/** @param {Line[]} lines A chapter's number, and perhaps its name below. */
const isChapterHeading = ([first, name, ...more]) =>
  !more.length &&
  first.text.length <= LONGEST_HEADING &&
  (!name || (name.text.length <= LONGEST_HEADING && !/^\p{Ll}/u.test(name.text))) &&
  HEADINGS.some((pattern) => pattern.test(first.text));

/** @param {Line} line A Chinese, Japanese or Korean character takes two. */
const columns = ({ text }) => text.replace(/[\u2e80-\ud7af\uff00-\uff60]/g, "..").length;

/**
 * Whether a sentence plainly goes on from a full line into the next.
 * @param {Line} line
 * @param {Line} next
 */
const runsOn = (line, next) =>
  columns(line) >= NARROWEST &&
  columns(line) <= WIDEST &&
  !SENTENCE_END.test(line.text) &&
  /^[\p{Ll}\p{Lo}]/u.test(next.text);

/**
 * The usual width of a full line, or Infinity if the text is not wrapped.
 * @param {Line[][]} groups
 */
function wrapWidth(groups) {
  const pairs = groups.flatMap((lines) => lines.slice(1).map((next, at) => [lines[at], next]));
  const long = pairs.filter(([line]) => columns(line) >= NARROWEST);
  const widths = long.filter(([line, next]) => runsOn(line, next)).map(([line]) => columns(line));
  return widths.length * 3 > long.length ? widths.sort((a, b) => a - b)[widths.length >> 1] : Infinity;
}

/**
 * @param {Line} line
 * @param {Line} next
 * @param {number} width
 * @param {number} full The share of the width from which a line counts as full.
 */
function isWrapped(line, next, width, full) {
  const startsAnew = SPEAKER.test(next.text) || next.indent > line.indent + 1;
  if (BULLET.test(next.text) || (startsAnew && SENTENCE_END.test(line.text))) return false;
  const withNextWord = columns(line) + 1 + next.text.slice(0, 15).split(" ")[0].length;
  return runsOn(line, next) || (withNextWord > width * full && columns(line) < width * 1.25);
}

/**
 * Joins wrapped lines. What is left are paragraphs if they end as sentences do, and otherwise the
 * lines of one stanza or list.
 * @param {Line[]} lines
 * @param {number} width
 * @returns {Block[]}
 */
function unwrap(lines, width) {
  // Lines that often run on are one paragraph, however ragged, unless they are too many for that.
  const running = lines.filter((line, at) => lines[at + 1] && runsOn(line, lines[at + 1])).length;
  const full = running * 3 >= lines.length && lines.length < LONGEST_PARAGRAPH ? 0.75 : 0.95;
  const ends = lines.flatMap((line, at) =>
    lines[at + 1] && isWrapped(line, lines[at + 1], width, full) ? [] : at,
  );
  const parts = ends.map((last, at) => ({
    start: lines[(ends[at - 1] ?? -1) + 1].start,
    end: lines[last].end,
    isSentence: SENTENCE_END.test(lines[last].text),
  }));
  const isProse =
    parts.some(({ start, end }) => end - start > WIDEST) ||
    parts.filter(({ isSentence }) => isSentence).length * 3 >= parts.length * 2;
  return parts.map(({ start, end }, at) => ({
    kind: isProse || at === parts.length - 1 ? "paragraph" : "line",
    start,
    end,
  }));
}
