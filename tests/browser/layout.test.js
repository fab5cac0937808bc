// How a text is laid out in headings, paragraphs, chapters and pages.

import assert from "node:assert/strict";
import {
  ENGLISH,
  button,
  choose,
  epub,
  eventually,
  file,
  paste,
  shows,
  start,
  startWith,
  story,
  texts,
} from "./learner.js";
import { assertAccessible, everywhere, onDesktops, onPhones, serve } from "./support.js";

const url = await serve();
const blocks = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("#text > *")].map((one) => `${one.className}: ${one.innerText}`),
  );

onDesktops("a line's end is kept where it was meant, and dropped where an editor wrapped", async (page) => {
  const paragraphs = [
    "She got up early, because the train left at six in the morning.",
    "The station was empty, and the man at the gate was still asleep.",
    "Nobody came to see her off, and she did not mind that at all.",
  ];
  const wrapped = [
    "She got up early, because the train left at six in the morning and",
    "the station was a long way off. It was still dark when she saw",
    "Nora, who had come to see her off and had brought some sandwiches.",
    "They sat down on a bench by the gate, and ate them all.",
    "Then they walked up and down the platform, and waited until the",
    "sun was up, the man at the gate had opened his eyes and the first",
    "train came in.",
  ];
  const speakers = ["NORA: Are you going to give up?", "TOM: Not yet", "— Why not?"];
  const verse = ["The rain comes down,", "the train goes by,", "and so do I."];
  const as = (kind) => (text) => `${kind}: ${text}`;
  const cases = [
    [paragraphs.join("\n"), paragraphs.map(as("paragraph"))],
    [wrapped.join("\n"), [`paragraph: ${wrapped.join(" ")}`]],
    [speakers.join("\n"), speakers.map(as("paragraph"))],
    [verse.join("\n"), [...verse.slice(0, 2).map(as("line")), `paragraph: ${verse[2]}`]],
  ];
  await start(page, url);
  for (const [text, expected] of cases) {
    await paste(page, text);
    assert.deepEqual(await blocks(page), expected);
  }
});

onDesktops("plain text gets chapters from its headings, and from nothing else", async (page) => {
  const others = ["Civil", "CIVIL", "Part time", "Book review", "Chapter 3 was the best."];
  const text = ["CHAPTER I.\nThe Hill", story(10), ...others, "Chapter Two", story(10), "III", story(10)];
  await startWith(page, url, text.join("\n\n"));
  await shows(page, "#chapter option", ["CHAPTER I. The Hill", "Chapter Two", "III"]);
  await shows(page, "#text h3", ["CHAPTER I.\nThe Hill"]);
  assert.deepEqual((await texts(page, "#text p")).slice(10), others);
});

everywhere("an EPUB has its own title, its headings and its chapters", async (page) => {
  await start(page, url);
  const chapters = [
    ["Setting out", "<p>Of course they went.</p>"],
    ["The storm", "<p>They gave up.</p><h3>Next morning</h3><p>At last it was over.</p>"],
  ];
  await page.setInputFiles("#file", epub("A Wet Summer", chapters));
  await shows(page, "#title", "A Wet Summer");
  await choose(page, "Chapter", "The storm");
  await eventually(
    () => blocks(page),
    [
      "heading: The storm",
      "paragraph: They gave up.",
      "heading: Next morning",
      "paragraph: At last it was over.",
    ],
  );
  await assertAccessible(page);
});

onDesktops("each speaker of a subtitle file has a paragraph", async (page) => {
  await start(page, url);
  const cues = "1\n00:00:01,000 --> 00:00:02,000\n- Did you give up?\n- Of course not.\n";
  await page.setInputFiles("#file", file("film.srt", cues));
  await shows(page, "#title", "film");
  await eventually(
    async () => (await blocks(page)).join("\n"),
    /^paragraph: .*give up\?\nparagraph: .*course not\.$/,
  );
});

onDesktops("a text stays text, in its own direction", async (page) => {
  const text = `👩‍👩‍👧 <script>alert(1)</script> 😀 ${ENGLISH}\n\nשלום עולם, of course.`;
  await startWith(page, url, text);
  assert.equal(await page.locator("#text").textContent(), text);
  assert.deepEqual((await texts(page, "#text .phrase")).slice(0, 3), ["looked", "up", "in spite of"]);
  assert.equal(
    await page
      .locator("#text p")
      .last()
      .evaluate((p) => getComputedStyle(p).direction),
    "rtl",
  );
});

onPhones("a text with no breaks is cut into pages that lose nothing and fit the screen", async (page) => {
  const text = `${story(60).replaceAll("\n\n", " ")} ${"x😀".repeat(4000)}`;
  await startWith(page, url, text);
  const pages = [await page.locator("#text").textContent()];
  while (await button(page, "Next").isEnabled()) {
    await button(page, "Next").click();
    pages.push(await page.locator("#text").textContent());
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  }
  assert.match(pages[0], /hill\. $/);
  assert.ok(pages.every((one) => one.isWellFormed()));
  assert.equal(pages.join(""), text);
});
