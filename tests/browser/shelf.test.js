// Adding texts, keeping them, and telling their language.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  ENGLISH,
  FRENCH,
  button,
  choose,
  eventually,
  file,
  highlighted,
  mark,
  openTab,
  paste,
  reload,
  shows,
  start,
  startWith,
  story,
} from "./learner.js";
import { assertAccessible, everywhere, folder, onDesktops, run, serve } from "./support.js";

const url = await serve();
const TITLES = "#shelf .plain";
const language = (page) => page.locator("#model :checked").textContent();

everywhere("the shelf keeps each text with its title, language and progress", async (page) => {
  await startWith(page, url, story(), "<i>Rain</i>");
  await button(page, "Next").click();
  await page.setInputFiles("#file", file("La nuit.txt", FRENCH));
  await shows(page, "#title", "La nuit");
  await highlighted(page);
  await reload(page);
  await openTab(page, "Shelf");
  await shows(page, TITLES, ["La nuit", "<i>Rain</i>"]);
  await shows(page, "#shelf", /French · 100% read.*English · 2\d% read/s);
  await assertAccessible(page);

  await button(page, "<i>Rain</i>").click();
  await shows(page, "#page-number", /^Page 2 of/);
  await paste(page, story(), "Rain again");
  await shows(page, "#page-number", /^Page 2 of/);
  await openTab(page, "Shelf");
  await shows(page, TITLES, ["Rain again", "La nuit"]);
});

onDesktops("a dropped file is opened, and Back returns to the view before", async (page) => {
  await page.goto(`${url}/#shelf`);
  await page.getByText("Your shelf is empty").waitFor();
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "Dropped.txt"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, ENGLISH);
  await button(page, "by heart").waitFor();
  await page.evaluate("history.back()");
  await shows(page, TITLES, ["Dropped"]);
});

onDesktops("a text is removed only on request, and then wholly", async (page) => {
  await startWith(page, url, ENGLISH);
  await openTab(page, "Shelf");
  const remove = page.getByRole("button", {
    name: "Remove She looked it up in spite of him. Of course she…",
  });
  await remove.click();
  await assertAccessible(page);
  await button(page, "Cancel").click();
  await remove.click();
  await button(page, "Remove").click();
  await page.getByText("Your shelf is empty").waitFor();
  await openTab(page, "Read");
  await shows(page, "#title", "The night train");
  const kept = await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    return done((await done(indexedDB.open("phrasewise"))).transaction("texts").objectStore("texts").count());
  });
  assert.equal(kept, 0);
});

onDesktops("each tab keeps its own text, and they share the shelf", async (page) => {
  await startWith(page, url, ENGLISH, "First");
  const other = await page.context().newPage();
  await startWith(other, url, FRENCH, "Second");
  await page.bringToFront();
  await reload(page);
  await shows(page, "#title", "First");
  await openTab(page, "Shelf");
  await button(page, "Remove Second").click();
  await button(page, "Remove").click();
  await shows(other, "#title", "First");
});

everywhere("the language follows the text, and can be changed for one book", async (page) => {
  await startWith(page, url, FRENCH, "Nuit");
  assert.equal(await language(page), "French");
  assert.equal(await page.locator("#text").getAttribute("lang"), "fr");
  await paste(page, ENGLISH, "Words");
  await eventually(() => language(page), "English");
  await choose(page, "Language", "Japanese");
  await shows(page, "#read-status", /^No Japanese phrases were found/);
  await page.reload();
  await eventually(() => language(page), "Japanese");
  await openTab(page, "Shelf");
  await shows(page, "#shelf", /Words\s+Japanese.*Nuit\s+French/s);
  await button(page, "Nuit").click();
  await eventually(() => language(page), "French");
});

onDesktops("a file that is not UTF-8 gets a choice of encodings, with previews", async (page) => {
  await start(page, url);
  const bytes = [
    ...Buffer.from("A long ASCII preface.\n".repeat(500)),
    0xcf,
    0xf0,
    0xe8,
    0xe2,
    0xe5,
    0xf2,
    0x21,
  ];
  await page.setInputFiles("#file", file("hello.txt", bytes));
  await page.getByRole("radio", { name: "Ïðèâåò! Western European" }).waitFor();
  await assertAccessible(page);
  await button(page, "Cancel").click();
  await shows(page, "#status", "");

  await page.setInputFiles("#file", file("hello.txt", bytes));
  await page.getByRole("radio", { name: "Привет! Cyrillic" }).check();
  await button(page, "Open").click();
  await shows(page, "#title", "hello");
  await openTab(page, "Shelf");
  await page.setInputFiles("#file", file("short.txt", Buffer.from("Un café, et la fête.", "latin1")));
  await button(page, "Open").click();
  await shows(page, "#text", "Un café, et la fête.");
});

onDesktops("what cannot be read is explained, and the rest is opened", async (page) => {
  await start(page, url);
  await page.setInputFiles("#file", [
    file("a.txt", "%PDF-1.4"),
    file("b.txt", " \n"),
    file("c.txt", ENGLISH),
  ]);
  await shows(page, "#status", /PDF.* There is no text in b\.txt\.$/);
  await shows(page, "#title", "c");
  await assertAccessible(page);
  await button(page, "Dismiss").click();
  await shows(page, "#status", "");

  await button(page, "Paste text").click();
  await page.getByLabel("Your text").fill(" \n ");
  await button(page, "Read").click();
  const message = await page.getByLabel("Your text").evaluate((field) => field.validationMessage);
  assert.equal(message, "Paste or type a text first.");
  assert.ok(await page.getByRole("dialog").isVisible());
});

onDesktops("a browser that keeps nothing still reads, and says so", async (page) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = IDBFactory.prototype.open = () => {
      throw new DOMException("", "SecurityError");
    };
  });
  await start(page, url);
  await shows(page, "#status", /storage is full or switched off/);
  await paste(page, ENGLISH);
  await mark(page, "in spite of", "Known");
  await shows(page, "#text [data-mark=known]", ["in spite of"]);
});

// It comes last, since a stored model may change which one the server picks.
onDesktops("a newly trained model appears without a reload", async (page, t) => {
  await start(page, url);
  const name = t.name.match(/Chromium|Firefox/)[0].toLowerCase();
  writeFileSync(join(folder, "corpus.txt"), story());
  run("train", join(folder, "corpus.txt"), "--name", name, "--keep-duplicates");
  await eventually(
    async () => {
      await page.getByLabel("Level").focus();
      await page.getByLabel("Language").focus();
      return page.locator("#model").textContent();
    },
    new RegExp(`English \\(${name}\\)`),
  );
  await choose(page, "Language", `English (${name})`);
  await button(page, "In spite of").waitFor();
});
