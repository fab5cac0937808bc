// The study list, the lexicon and the marks.

import assert from "node:assert/strict";
import {
  ENGLISH,
  FRENCH,
  button,
  choose,
  disturb,
  downloaded,
  eventually,
  file,
  focused,
  mark,
  openTab,
  paste,
  reload,
  shows,
  start,
  startWith,
  texts,
} from "./learner.js";
import { assertAccessible, everywhere, onDesktops, serve } from "./support.js";

const url = await serve();
const rows = async (page, list) => (await texts(page, `#${list}-list button`)).sort();
const lists = (page, list, expected) => eventually(() => rows(page, list), expected);
const badge = (page, phrase) => page.locator("li:visible", { has: button(page, phrase) }).locator(".badge");

everywhere("the study list names its book and total, and follows marks and the level", async (page) => {
  await startWith(page, url, ENGLISH, "Words");
  await openTab(page, "Study");
  await lists(page, "study", ["by heart", "in spite of", "look up", "of course"]);
  await shows(page, "#study-view h2", "Worth learning in Words");
  await shows(page, "#study-status", "4 phrases.");

  await mark(page, "look up", "Learning");
  assert.equal(await badge(page, "look up").textContent(), "Learning");
  await mark(page, "by heart", "Known");
  await lists(page, "study", ["in spite of", "look up", "of course"]);
  await shows(page, "#study-status", "3 phrases, leaving out 1 that you marked as known or wrong.");
  assert.equal(await page.locator("#study-list :focus").count(), 1);
  await assertAccessible(page);

  await choose(page, "Level", "B1 and above");
  await lists(page, "study", ["in spite of"]);
  await shows(page, "#study-status", /^1 phrase at B1 or above,/);
});

onDesktops("an export holds the rows of the list, and an empty list has none", async (page) => {
  const held = async (name) => (await downloaded(page, name)).match(/^.*(look|spite|course|heart).*$/gim);
  await startWith(page, url, "She looked it up. He came in spite of it. Of course. We knew it by heart.");
  await mark(page, "by heart", "Wrong");
  await openTab(page, "Study");
  await choose(page, "Level", "B1 and above");
  await lists(page, "study", ["in spite of"]);
  for (const name of ["Export for Anki", "Export for Lute"]) {
    const lines = (await held(name)).filter((line) => !line.startsWith("#"));
    assert.deepEqual(
      lines.map((line) => line.includes("in spite of")),
      [true],
    );
  }
  await page.getByLabel("Only those I am learning").check();
  await shows(page, "#study-status", "You are learning none of its 2 phrases at B1 or above.");
  assert.ok(await button(page, "Export for Anki").isDisabled());
  assert.ok(await button(page, "Export for Lute").isDisabled());
});

onDesktops("a study list that fails shows nothing of the book before", async (page) => {
  await startWith(page, url, ENGLISH);
  await openTab(page, "Study");
  await button(page, "look up").waitFor();
  const mend = await disturb(page, /^\/study$/, "fail");
  await paste(page, "In the end they gave up.");
  await openTab(page, "Study");
  await shows(page, "#study-status", /^The server is busy\./);
  assert.deepEqual(await rows(page, "study"), []);
  assert.ok(await button(page, "Export for Anki").isDisabled());
  mend();
  await button(page, "Try again").click();
  await lists(page, "study", ["give up", "in the end"]);
});

everywhere("the lexicon is searched, pages on, and shows marks", async (page) => {
  await start(page, url);
  await openTab(page, "Lexicon");
  await button(page, "Show more").click();
  const ids = () =>
    page.locator("#lexicon-list .badge").evaluateAll((all) => all.map((one) => one.dataset.id));
  await eventually(async () => new Set(await ids()).size, 40);
  await page.getByLabel("Search the lexicon").fill("in spi");
  await mark(page, "in spite of", "Known");
  assert.equal(await badge(page, "in spite of").textContent(), "Known");
  await assertAccessible(page);
  await page.getByLabel("Search the lexicon").fill("qqq");
  await shows(page, "#lexicon-status", "No phrase has these words.");
  assert.deepEqual(await rows(page, "lexicon"), []);
});

everywhere("the lexicon shows the collocates on each side of a word", async (page) => {
  const { collocates } = await (await fetch(`${url}/collocates?q=evidence&model=en&limit=60`)).json();
  const strongest = (side) =>
    collocates.filter((one) => one.side === side).sort((a, b) => b.score - a.score)[0].word;
  await start(page, url);
  await openTab(page, "Lexicon");
  await page.getByLabel("Search the lexicon").fill("evidence");
  await shows(page, "#collocates h3", ["Often before", "Often after"]);
  await shows(page, "#collocates li:first-child bdi", [strongest("left"), strongest("right")]);
  await assertAccessible(page);
  await page.getByLabel("Search the lexicon").fill("");
  await shows(page, "#collocates li", []);
});

onDesktops("the same mark made in two tabs stays, until it is taken away", async (page) => {
  await startWith(page, url, ENGLISH);
  const other = await page.context().newPage();
  await start(other, url);
  for (const tab of [page, other]) {
    await tab.bringToFront();
    await button(tab, "by heart").click();
    await button(tab, "Learning").click();
    for (const each of [page, other]) await shows(each, "#text [data-mark=learning]", ["by heart"]);
  }
  await reload(other);
  await mark(other, "by heart", "Unmark");
  await shows(page, "#text [data-mark=learning]", []);
  await shows(page, "#card [aria-pressed=true]", []);
});

onDesktops("My phrases keeps the focus, and opens a card in the phrase's own language", async (page) => {
  await startWith(page, url, ENGLISH);
  await mark(page, "by heart", "Learning");
  await mark(page, "in spite of", "Learning");
  await paste(page, FRENCH);
  await openTab(page, "My phrases");
  await button(page, "by heart").click();
  await shows(page, "#card", /per million words/);
  await button(page, "Known").click();
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "by heart");
  await page.keyboard.press("Enter");
  await button(page, "Unmark").click();
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "in spite of");
});

onDesktops("an import keeps the newer of two marks, and says what changed", async (page) => {
  const imports = async (content, message) => {
    await page.setInputFiles("#marks-file", file("marks.json", content));
    await shows(page, "#status", message);
  };
  await startWith(page, url, ENGLISH);
  for (const phrase of ["by heart", "in spite of", "Of course"]) await mark(page, phrase, "Learning");
  await openTab(page, "My phrases");
  const older = await downloaded(page, "Export marks");
  await mark(page, "by heart", "Known");
  await mark(page, "of course", "Unmark");
  const newer = await downloaded(page, "Export marks");
  await imports(
    older,
    "Kept your own choice for 2 phrases, since the file's is not newer. 1 mark was here already.",
  );
  await shows(page, "#marks-list li", ["in spite ofLearning", "by heartKnown"]);

  await page.evaluate("localStorage.clear()");
  await page.reload();
  await page.getByText("Nothing is marked yet").waitFor();
  await imports("[]", /Your marks are unchanged\.$/);
  await imports(older, "Added 3 marks.");
  await imports(newer, "Updated 1 mark from the file. 1 mark was here already.");
  assert.equal(await badge(page, "by heart").textContent(), "Known");
  await assertAccessible(page);
});
