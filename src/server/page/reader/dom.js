// Small helpers. Text reaches the page only as text nodes, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export const all = (selector) => Array.from(document.querySelectorAll(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & { data?: Record<string, string | number> }} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, { data, ...properties }, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  Object.assign(element.dataset, data);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Sets a text only if it differs, since a screen reader repeats a live region at every change.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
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
  if (!dialog.open) {
    dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue !== ""), { once: true }),
  );
}

/**
 * Lets a button pick files through a hidden input.
 * @param {string} button
 * @param {string} input
 * @param {(files: File[]) => void} use
 */
export function onPick(button, input, use) {
  byId(button).onclick = () => field(input).click();
  field(input).onchange = () => {
    const files = [...(field(input).files ?? [])];
    if (files.length) use(files);
    field(input).value = "";
  };
}
