// What release 0.1 kept in the browser, written here as it wrote it.

import assert from "node:assert/strict";
import {
  ENGLISH,
  file,
  openTab,
  reload,
  scrollToParagraph,
  shows,
  start,
  story,
  topParagraph,
} from "./learner.js";
import { everywhere, onDesktops, serve } from "./support.js";

const url = await serve();
const OLD_IDS = {
  "of course": "ZW4gb2YgY291cnM",
  "figure it out": "ZW4gZmlndXIgaXQgb3V0",
  "qq zz": "ZW4gcXEgeno",
};
const oldMarks = (status) => Object.entries(OLD_IDS).map(([phrase, id]) => ({ id, phrase, status }));

async function keep(page, items, text) {
  await page.goto(`${url}/phrasewise.d.ts`);
  await page.evaluate(
    async ([items, text]) => {
      for (const name in items) localStorage.setItem(`phrasewise.${name}`, JSON.stringify(items[name]));
      const opening = indexedDB.open("phrasewise", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("texts").put(text, "open");
      await new Promise((done) => (opening.onsuccess = done));
    },
    [items, text],
  );
}

/**
 * The scroll at which that release had the story's paragraph 70 at the top. Its second page began
 * with paragraph 46. The rest depends on the fonts that are installed, so it is measured.
 */
async function scrollTo70(page) {
  const [size, controls] = page.viewportSize().width > 400 ? ["1.22rem", 176] : ["1.1rem", 274];
  const font = `${size}/1.75 Charter, 'Iowan Old Style', 'Noto Serif', Georgia, serif`;
  const paragraphs = story().split("\n\n").slice(46, 71).join("<p>");
  await page.setContent(
    `<!doctype html><body style="margin: 0 1.25rem; max-width: 41rem; font: ${font}"><p>${paragraphs}`,
  );
  const top = async (paragraph) => (await paragraph.boundingBox()).y;
  return controls + (await top(page.locator("p").last())) - (await top(page.locator("p").first()));
}

everywhere("the text, the place and the options carry over", async (page) => {
  const place = { page: 1, scroll: await scrollTo70(page) };
  const items = {
    [`place.Rain ${story().length}`]: place,
    amount: "2",
    names: true,
    heat: false,
    model: "en",
  };
  await keep(page, items, { title: "Rain", chapters: [{ title: null, text: story() }] });
  await start(page, url);
  await shows(page, "#title", "Rain");
  const paragraph = await topParagraph(page);
  assert.ok(Math.abs(paragraph - 70) <= 1, `paragraph ${paragraph}`);
  assert.equal(await page.locator("#amount").inputValue(), "2");
  assert.ok(await page.locator("#names").isChecked());

  await scrollToParagraph(page, 80);
  await reload(page);
  assert.equal(await topParagraph(page), 80);
  await openTab(page, "Shelf");
  await shows(page, "#shelf .plain", ["Rain"]);
});

onDesktops("a file that was read before the last text opens at its place again", async (page) => {
  const items = {
    [`place.Rain ${story().length}`]: { page: 1, scroll: await scrollTo70(page) },
    model: "fr",
  };
  await keep(page, items, { title: "Your text", chapters: [{ title: null, text: ENGLISH }] });
  await page.goto(url);
  await shows(page, "#text", ENGLISH);
  await shows(page, "#model :checked", ["French"]);
  await page.setInputFiles("#file", file("Rain.txt", story()));
  await shows(page, "#title", "Rain");
  assert.ok(Math.abs((await topParagraph(page)) - 70) <= 1);
});

onDesktops(
  "marks follow their phrases to the new ids, and an old export does not undo them",
  async (page) => {
    const items = Object.fromEntries(oldMarks("known").map((old) => [`mark.${old.id}`, old]));
    await keep(page, items, {
      title: "Your text",
      chapters: [{ title: null, text: "Of course she figured it out." }],
    });
    await start(page, url);
    await shows(page, "#text [data-mark=known]", ["Of course", "figured", "out"]);
    await openTab(page, "My phrases");
    await page.setInputFiles(
      "#marks-file",
      file("old.json", JSON.stringify({ format: 1, marks: oldMarks("learning") })),
    );
    await shows(page, "#status", /^Kept your own choice for 3 phrases/);
    await shows(page, "#marks-list li", ["figure it outKnown", "of courseKnown", "qq zzKnown"]);
  },
);
