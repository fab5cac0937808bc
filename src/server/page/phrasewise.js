// Highlights multiword phrases in any element. It paints ranges with the CSS Custom Highlight API,
// so it never adds, moves or splits a node, and a framework that owns the element notices nothing.

/**
 * @typedef {object} Phrase
 * @property {string} id Stable across retraining. `GET /lexicon/{id}` tells more.
 * @property {string} phrase Its natural form, such as "look up".
 * @property {"phrase" | "name"} kind
 * @property {number} score From 0 to 1.
 * @property {number} count How often the training corpus has it.
 * @property {Range[]} ranges One range for each stretch of its words.
 */

/**
 * @typedef {object} Options
 * @property {(phrase: Phrase, event: MouseEvent) => void} [onClick]
 * @property {string} [server] The default is where this module came from.
 * @property {string} [key] An API key.
 * @property {string} [model]
 * @property {number} [minScore]
 * @property {boolean} [names] Whether to highlight names too.
 * @property {string[]} [always] Phrases to find wherever they occur.
 * @property {string[]} [never] Phrases or ids to leave out.
 * @property {AbortSignal} [signal]
 */

/**
 * @typedef {object} Highlighting
 * @property {Phrase[]} phrases In text order.
 * @property {() => void} remove Takes the highlights and the listener away.
 */

/** @typedef {{ node: Text, start: number, data: string }} Run A text node's place in the text. */

const NAME = "phrasewise";
const UNREAD = /^(script|style|template|noscript|textarea|select|iframe|svg|rt|rp)$/;
const NOTE = /(^|\s)(noteref|doc-noteref|fnanchor|footnote-ref|pagebreak|doc-pagebreak|pagenum)(\s|$)/;
/** @type {WeakMap<Element, () => void>} */
const removers = new WeakMap();

/**
 * Finds and underlines the phrases in `element`. Call it again after the element's text changes.
 * To change the look, style `::highlight(phrasewise)`.
 * @param {Element} element
 * @param {Options} [options]
 * @returns {Promise<Highlighting>}
 */
export async function highlight(element, options = {}) {
  const { text, runs } = read(element);
  const { model, minScore, always, never, key, signal, onClick } = options;
  const base = options.server ? options.server.replace(/\/?$/, "/") : import.meta.url;
  const response = await fetch(new URL("segment", new URL(base, location.href)), {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ text, model, min_score: minScore, always, never }),
    signal,
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message, { cause: reply.error.code });
  // Offsets into text that changed meanwhile would be shifted.
  if (runs.some(({ node, data }) => node.data !== data || !element.contains(node))) {
    return highlight(element, options);
  }

  /** @type {(Omit<Phrase, "ranges"> & { spans: number[][] })[]} */
  const units = reply.units;
  const phrases = units
    .filter((unit) => options.names || unit.kind !== "name")
    .map(({ spans, ...unit }) => ({ ...unit, ranges: spans.map((span) => rangeOf(runs, span)) }));
  const ranges = phrases.flatMap((phrase) => phrase.ranges);
  const painted = registry();
  /** @param {Event} event */
  const report = (event) => {
    const click = /** @type {MouseEvent} */ (event);
    const phrase = phrases.find(({ ranges }) => ranges.some((range) => isUnder(range, click)));
    if (phrase) onClick?.(phrase, click);
  };
  const remove = () => {
    for (const range of ranges) painted.delete(range);
    element.removeEventListener("click", report);
  };
  removers.get(element)?.();
  removers.set(element, remove);
  for (const range of ranges) painted.add(range);
  element.addEventListener("click", report);
  return { phrases, remove };
}

/**
 * The text as it is shown, with a blank line wherever a block starts or ends.
 * @param {Element} root
 */
function read(root) {
  let text = "";
  /** @type {Run[]} */
  const runs = [];
  /** @param {Element} element */
  const visit = (element) => {
    const { display, whiteSpace } = getComputedStyle(element);
    if (UNREAD.test(element.localName)) return;
    if (element !== root && (display === "none" || isNoteMark(element))) return;
    const edge = /^(inline|contents|ruby)/.test(display) ? "" : "\n\n";
    text += element.localName === "br" ? " \n" : edge;
    for (const node of element.childNodes) {
      if (node instanceof Element) visit(node);
      if (!(node instanceof Text)) continue;
      runs.push({ node, start: text.length, data: node.data });
      // Blank lines in the source are not on the page. Each character is replaced by one.
      const keepsLines = /^(pre|break)/.test(whiteSpace);
      text += keepsLines ? node.data : node.data.replace(/(?<=^|\s)\n/g, " ");
    }
    text += edge;
  };
  visit(root);
  return { text, runs };
}

/**
 * Whether an element is a footnote's mark or a page's number. The end of "1st" or "Mme" is neither.
 * @param {Element} element
 */
function isNoteMark(element) {
  if (!/^(a|span|sup)$/.test(element.localName)) return false;
  if (["epub:type", "role", "class"].some((name) => NOTE.test(element.getAttribute(name) ?? ""))) return true;
  return element.localName === "sup" && /^(\P{L}+|[[(]\p{L}[\])])$/u.test(element.textContent?.trim() ?? "");
}

/**
 * @param {Run[]} runs
 * @param {number[]} span
 */
function rangeOf(runs, [start, end]) {
  /** @param {number} offset */
  const holder = (offset) => {
    let [low, high] = [0, runs.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (runs[middle].start <= offset) low = middle;
      else high = middle;
    }
    return runs[low];
  };
  const [first, last, range] = [holder(start), holder(end - 1), new Range()];
  range.setStart(first.node, start - first.start);
  range.setEnd(last.node, end - last.start);
  return range;
}

/**
 * @param {Range} range
 * @param {MouseEvent} event
 */
function isUnder(range, { clientX: x, clientY: y }) {
  const boxes = [...range.getClientRects()];
  return boxes.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
}

function registry() {
  const existing = CSS.highlights.get(NAME);
  if (existing) return existing;
  // Any rule of the page's own wins over one in a layer.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer { ::highlight(${NAME}) {
    background-color: #d9822b22; text-decoration: underline 2px #d9822b; text-underline-offset: 0.2em;
  } }`);
  document.adoptedStyleSheets.push(sheet);
  const created = new Highlight();
  CSS.highlights.set(NAME, created);
  return created;
}
