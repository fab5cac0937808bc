// What a learner does on the page, and the texts that they bring.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { downloadsPath } from "./support.js";

export const ENGLISH =
  "She looked it up in spite of him. Of course she knew it by heart, and then he looked it up.";
export const FRENCH =
  "Tout à coup, elle a eu peur de la nuit, et la fête est finie. Elle se rend compte de tout.";

/** Numbered paragraphs, of which about 45 fill a page. Only the 20th and the 130th have "by heart". */
export const story = (paragraphs = 200) =>
  Array.from({ length: paragraphs }, (_, at) => {
    const end = [20, 130].includes(at) ? "knew the whole song by heart" : "walked slowly to the green hill";
    return `§${at} They gave up at last, and in spite of the rain the two old friends from the village, who were tired and hungry, ${end}.`;
  }).join("\n\n");

export const file = (name, content) => ({ name, mimeType: "", buffer: Buffer.from(content) });

/** An EPUB of chapters, each a title and the markup under it. */
export function epub(title, chapters) {
  const each = (write) => chapters.map(write).join("");
  const type = `media-type="application/xhtml+xml"`;
  const files = {
    mimetype: "application/epub+zip",
    "META-INF/container.xml": `<container><rootfiles><rootfile full-path="b.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
    "b.opf": `<package version="3.0"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>${title}</dc:title></metadata>
      <manifest>${each((_, at) => `<item id="c${at}" href="c${at}.xhtml" ${type}/>`)}<item id="n" href="n.xhtml" properties="nav" ${type}/></manifest>
      <spine>${each((_, at) => `<itemref idref="c${at}"/>`)}</spine></package>`,
    "n.xhtml": `<html><body><nav epub:type="toc"><ol>${each(([name], at) => `<li><a href="c${at}.xhtml">${name}</a></li>`)}</ol></nav></body></html>`,
  };
  chapters.forEach(
    ([name, body], at) => (files[`c${at}.xhtml`] = `<html><body><h2>${name}</h2>${body}</body></html>`),
  );
  const zip = `import io, json, sys, zipfile
with zipfile.ZipFile(out := io.BytesIO(), 'w') as z: [z.writestr(*f) for f in json.load(sys.stdin).items()]
sys.stdout.buffer.write(out.getvalue())`;
  return file("download.epub", execFileSync("python3", ["-c", zip], { input: JSON.stringify(files) }));
}

/** Asserts that `read` comes to give what is expected, or text that matches it. */
export async function eventually(read, expected) {
  for (let tries = 400; ; tries--) {
    const actual = await read();
    try {
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (!tries) throw error;
    }
    await setTimeout(50);
  }
}

export const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const shows = (page, selector, expected) =>
  eventually(
    () => (Array.isArray(expected) ? texts(page, selector) : page.locator(selector).innerText()),
    expected,
  );
export const focused = (page) =>
  page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent");
export const highlighted = (page) => page.locator("#text .phrase").first().waitFor();

export async function start(page, url) {
  await page.goto(url);
  await highlighted(page);
}

export async function reload(page) {
  await page.reload();
  await highlighted(page);
}

export async function openTab(page, name) {
  await page.getByRole("navigation").getByRole("link", { name }).click();
  await page.locator("nav [aria-current]", { hasText: name }).waitFor();
}

export async function paste(page, text, title = "") {
  await openTab(page, "Shelf");
  await button(page, "Paste text").click();
  await page.getByLabel("Your text").fill(text);
  await page.getByLabel("Title").fill(title);
  await button(page, "Read").click();
  await page.locator("#text").waitFor();
}

/** Starts with a text of the learner's own. */
export async function startWith(page, url, text, title) {
  await page.goto(url);
  await paste(page, text, title);
  await highlighted(page);
}

/** Uses a control, which on a phone is behind a button. */
export async function option(page, label, use) {
  const isFolded = await button(page, "Options").isVisible();
  if (isFolded) await button(page, "Options").click();
  await use(page.getByLabel(label, { exact: true }));
  if (isFolded) await button(page, "Options").click();
}

export const choose = (page, control, label) => option(page, control, (list) => list.selectOption({ label }));

export async function mark(page, phrase, status) {
  await button(page, phrase).click();
  await button(page, status).click();
  await button(page, "Close").click();
}

/** Playwright misses Firefox's downloads of blobs, so this watches the folder. */
export async function downloaded(page, name) {
  mkdirSync(downloadsPath, { recursive: true });
  const before = readdirSync(downloadsPath);
  const fresh = () => readdirSync(downloadsPath).filter((name) => !before.includes(name));
  const isWhole = (name) =>
    !/\.(part|crdownload)$/.test(name) &&
    statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size > 0;
  await button(page, name).click();
  await eventually(() => fresh().map(isWhole), [true]);
  return readFileSync(join(downloadsPath, fresh()[0]), "utf8");
}

/** Playwright has no touch in Firefox, so there it is a click. */
export function tap(target, options) {
  const isFirefox = target.page().context().browser().browserType().name() === "firefox";
  return isFirefox ? target.click(options) : target.tap(options);
}

/** Lets the page see the events of what was just done. */
export const settle = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Scrolls until the story's paragraph of that number is the first under the header. */
export async function scrollToParagraph(page, number) {
  await page.evaluate((start) => {
    const paragraph = [...document.querySelectorAll("#text p")].find((one) =>
      one.textContent.startsWith(start),
    );
    const edge = document.querySelector("header").getBoundingClientRect().bottom;
    scrollBy(0, paragraph.getBoundingClientRect().top - edge - 5);
  }, `§${number} `);
  await settle(page);
}

/** The number of the first paragraph that is in sight. */
export const topParagraph = (page) =>
  page.evaluate(() => {
    const edge = document.querySelector("header").getBoundingClientRect().bottom;
    const all = [...document.querySelectorAll("#text p")];
    return parseInt(all.find((one) => one.getBoundingClientRect().bottom > edge)?.textContent.slice(1));
  });

/** Makes the requests for a path fail, or hang, until the result is called. */
export async function disturb(page, path, how) {
  let isOn = true;
  const error = { code: "overloaded", message: "the server is busy" };
  await page.route(
    ({ pathname }) => path.test(pathname),
    (route) => (isOn ? how === "fail" && route.fulfill({ status: 503, json: { error } }) : route.continue()),
  );
  return () => (isOn = false);
}
