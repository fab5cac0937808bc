// A phrase's card, the heat map, and the options that choose the phrases.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  ENGLISH,
  FRENCH,
  button,
  choose,
  disturb,
  focused,
  highlighted,
  mark,
  openTab,
  option,
  paste,
  reload,
  shows,
  start,
  startWith,
  story,
  tap,
  texts,
  topParagraph,
} from "./learner.js";
import { assertAccessible, everywhere, folder, onDesktops, onPhones, run, serve } from "./support.js";

writeFileSync(join(folder, "glosses.tsv"), "look up\t<img src=x onerror=alert(1)> to seek\n");
run("dictionary", "add", join(folder, "glosses.tsv"));
const url = await serve();

everywhere("a card leads with the meaning, then the category and the level", async (page) => {
  await startWith(page, url, ENGLISH);
  await button(page, "looked").focus();
  assert.deepEqual(await texts(page, "#text .lit"), ["looked", "up"]);
  await page.keyboard.press("Enter");
  await shows(
    page,
    "#card",
    /^look up\s+×\s+<img src=x onerror=alert\(1\)> to seek\s+Phrasal verb · [ABC][12]\s/,
  );
  await shows(page, "#card", /Elsewhere in this text \(1\).*he looked it up\..*per million words/is);
  await assertAccessible(page);
  await page.locator("#card-related button").first().click();
  await shows(page, "#card-phrase", /^look (?!up)/);
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "looked");
});

onDesktops("a card says so when it has no meaning", async (page) => {
  await startWith(page, url, "Of course they went to New York in the spring.");
  await page.getByLabel("Names").check();
  await button(page, "New York").click();
  await shows(page, "#card-meaning", "No dictionary here has a meaning for this phrase.");
  await shows(page, "#card-kind", "Name");
});

onDesktops("a card that fails says why, and can try again", async (page) => {
  await startWith(page, url, ENGLISH);
  const mend = await disturb(page, /^\/lexicon\//, "fail");
  await button(page, "in spite of").click();
  await shows(page, "#card-status", /^The server is busy\./);
  mend();
  await button(page, "Try again").click();
  await shows(page, "#card", /per million words/);
  await shows(page, "#card-status", "");
});

everywhere("the bars agree with their figures, the heat map and its key", async (page) => {
  await startWith(page, url, ENGLISH);
  await option(page, "Predictability", (box) => box.check());
  await shows(page, "#heat-key [data-shade]", ["< 1%", "1%+", "5%+", "20%+", "50%+"]);
  await page.locator("#text [data-shade]").first().waitFor();
  await assertAccessible(page);
  await button(page, "in spite of").click();
  await shows(page, "#card .bars bdi", ["in", "spite", "of"]);

  const looks = (selector) =>
    page
      .locator(selector)
      .evaluateAll((all) => all.map((one) => [one.title, getComputedStyle(one).backgroundColor]));
  const [words, key] = [await looks("#text .chosen [data-shade]"), await looks("#heat-key [data-shade]")];
  assert.deepEqual(await looks("#card [data-shade]"), words);
  assert.deepEqual(
    await texts(page, "#card .figure"),
    words.map(([figure]) => figure),
  );
  const filled = await page
    .locator("#card .bar")
    .evaluateAll((bars) => bars.map((bar) => (100 * bar.offsetWidth) / bar.parentElement.offsetWidth));
  words.forEach(([figure, colour], at) => {
    const percent = parseInt(figure) || 0;
    assert.ok(Math.abs(filled[at] - percent) < 1, `${figure} fills ${filled[at]}%`);
    assert.equal(colour, key[[0, 1, 5, 20, 50].findLastIndex((least) => least <= percent)][1]);
  });
});

everywhere("the level hides what is easier, in its own language only", async (page) => {
  await startWith(page, url, ENGLISH);
  await button(page, "Of course").waitFor();
  await choose(page, "Level", "B1 and above");
  await shows(page, "#text .phrase", ["in spite of", "by heart"]);
  await reload(page);
  await shows(page, "#text .phrase", ["in spite of", "by heart"]);
  await choose(page, "Level", "C2 only");
  await shows(page, "#read-status", "Your options hide every phrase on this page.");
  await paste(page, FRENCH);
  await highlighted(page);
  await shows(page, "#level :checked", ["All levels"]);
});

onDesktops("the slider shows fewer phrases", async (page) => {
  await start(page, url);
  const usual = await page.locator("#text .phrase").count();
  await page.getByLabel("Fewer or more phrases").fill("0");
  assert.ok((await page.locator("#text .phrase").count()) < usual);
});

onPhones("a card leaves its phrase and its × in sight, and a tap outside closes it", async (page) => {
  await startWith(page, url, story());
  const phrase = page.getByRole("button", { name: "gave up" }).nth(2);
  await tap(phrase);
  await page.locator("#card-uses button").first().waitFor();
  await page.locator("#card").evaluate((card) => card.scrollTo(0, card.scrollHeight));
  const [card, closer] = [
    await page.locator("#card").boundingBox(),
    await button(page, "Close").boundingBox(),
  ];
  assert.ok(await page.locator("#card").evaluate((card) => card.scrollTop > 100));
  assert.ok(closer.y >= card.y);
  assert.ok((await phrase.boundingBox()).y < card.y - 20);

  await tap(page.locator("html"), { position: { x: 2, y: 300 } });
  await page.locator("#card").waitFor({ state: "hidden" });
  await reload(page);
  assert.equal(await topParagraph(page), 0);
});

onPhones("every view fits the screen, and every control a finger", async (page) => {
  const check = async () => {
    const small = await page
      .locator("button, select, nav a, label:has(input)")
      .evaluateAll((all) =>
        all.filter((one) => one.checkVisibility() && one.offsetHeight < 44).map((one) => one.outerHTML),
      );
    assert.deepEqual(small, []);
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    await assertAccessible(page);
  };
  await startWith(page, url, ENGLISH);
  await option(page, "Level", check);
  await tap(button(page, "looked"));
  await tap(button(page, "Known"));
  await page.locator("#card-uses button").waitFor();
  await check();
  for (const name of ["Study", "Lexicon", "My phrases", "Shelf"]) {
    await openTab(page, name);
    await page.locator("section:not([hidden]) > .entries li").first().waitFor();
    await check();
  }
});

onPhones("a known phrase's line stands out from the paper and from other lines", async (page) => {
  await startWith(page, url, ENGLISH);
  await mark(page, "in spite of", "Known");
  const style = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((one) => {
        const { backgroundColor, textDecorationColor, textDecorationStyle } = getComputedStyle(one);
        return { backgroundColor, textDecorationColor, textDecorationStyle };
      });
  const light = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const [known, other, body] = [
    await style("[data-mark=known]"),
    await style(".phrase"),
    await style("body"),
  ];
  const contrast = light(known.textDecorationColor) / light(body.backgroundColor);
  assert.ok(Math.max(contrast, 1 / contrast) >= 3);
  assert.notEqual(known.textDecorationStyle, other.textDecorationStyle);
});
