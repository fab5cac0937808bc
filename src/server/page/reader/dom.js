// Small helpers. Text reaches the page only as text nodes, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A text with its spans marked.
 * @param {string} text
 * @param {number[][]} spans
 */
export function marked(text, spans) {
  const before = spans.flatMap(([start, end], at) => [
    text.slice(spans[at - 1]?.[1] ?? 0, start),
    make("mark", {}, text.slice(start, end)),
  ]);
  return [...before, text.slice(spans.at(-1)?.[1] ?? 0)];
}

/**
 * @param {string} message
 * @param {boolean} [isError]
 */
export function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").className = isError ? "error" : "";
}

/**
 * Says `waiting` if the work takes a moment, and the cause if it fails.
 * @param {string} waiting
 * @param {() => unknown} work
 */
export async function attempt(waiting, work) {
  say("");
  const timer = setTimeout(() => byId("status").className || say(waiting), 200);
  try {
    await work();
    if (byId("status").textContent === waiting) say("");
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), true);
  } finally {
    clearTimeout(timer);
  }
}

/** Each call of the result gives a test for whether no later call was made, so late replies lose. */
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function download(file, name) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Resolves to whether the dialog was confirmed.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function ask(id) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue !== ""), { once: true }),
  );
}

/**
 * Lets a button pick a file through a hidden input.
 * @param {string} button
 * @param {string} input
 * @param {(file: File) => void} use
 */
export function onPick(button, input, use) {
  byId(button).onclick = () => field(input).click();
  field(input).onchange = () => {
    const file = field(input).files?.[0];
    if (file) use(file);
    field(input).value = "";
  };
}
