// The place, which only reading moves, and the keyboard.

import assert from "node:assert/strict";
import {
  button,
  disturb,
  eventually,
  focused,
  highlighted,
  openTab,
  option,
  reload,
  scrollToParagraph,
  shows,
  startWith,
  story,
  texts,
  topParagraph,
} from "./learner.js";
import { assertAccessible, everywhere, onDesktops, serve } from "./support.js";

const url = await serve();
const isAt = (page, paragraph) => eventually(() => topParagraph(page), paragraph);

everywhere("controls, other views, turning back and a reload all leave the place", async (page) => {
  await startWith(page, url, story());
  await scrollToParagraph(page, 25);
  for (const part of ["nav", "#page-number", "#next"]) {
    const { y, height } = await page.locator(part).boundingBox();
    assert.ok(y >= 0 && y + height <= page.viewportSize().height, part);
  }
  await option(page, "Predictability", (box) => box.check());
  await page.locator("#text [data-shade]").first().waitFor();
  await isAt(page, 25);

  await openTab(page, "Study");
  await page.locator("#study-list li").first().waitFor();
  await openTab(page, "Read");
  await isAt(page, 25);

  await page.keyboard.press("ArrowRight");
  await shows(page, "#page-number", /^Page 2 of/);
  assert.equal(await page.evaluate("scrollY"), 0);
  await page.keyboard.press("ArrowLeft");
  await isAt(page, 25);
  await reload(page);
  await isAt(page, 25);
});

onDesktops("the place is a position in the text, so it holds at another width", async (page) => {
  await startWith(page, url, story());
  await button(page, "Next").click();
  await scrollToParagraph(page, 70);
  await page.setViewportSize({ width: 400, height: 700 });
  await isAt(page, 70);
  await reload(page);
  await isAt(page, 70);
});

everywhere("a quote leads elsewhere and offers the way back", async (page) => {
  const follow = async () => {
    // Playwright's own click may scroll first, which would be reading.
    await button(page, "by heart").dispatchEvent("click");
    await page.locator("#card-uses button").click();
    await shows(page, "#page-number", /^Page 3 of/);
    await shows(page, "#text .chosen", ["by heart"]);
    await button(page, "Close").click();
  };
  await startWith(page, url, story());
  await scrollToParagraph(page, 20);
  await follow();
  await assertAccessible(page);
  await scrollToParagraph(page, 110);
  await button(page, "Back to your place on page 1").click();
  await isAt(page, 20);

  await follow();
  await reload(page);
  await isAt(page, 20);

  await follow();
  await scrollToParagraph(page, 110);
  await button(page, "Read on from here").click();
  await reload(page);
  await isAt(page, 110);
});

onDesktops("the text agrees with the page number while the server hangs or fails", async (page) => {
  await startWith(page, url, story());
  const release = await disturb(page, /^\/segment$/, "hang");
  await button(page, "Next").click();
  await shows(page, "#read-status", "Finding phrases…");
  await shows(page, "#page-number", /^Page 2 of/);
  assert.ok((await topParagraph(page)) > 40);
  assert.deepEqual(await texts(page, "#text .phrase"), []);
  release();

  const mend = await disturb(page, /^\/segment$/, "fail");
  await button(page, "Next").click();
  await shows(page, "#read-status", /The server is busy\./);
  await scrollToParagraph(page, 110);
  mend();
  await button(page, "Try again").click();
  await highlighted(page);
  await isAt(page, 110);
});

onDesktops("an arrow key turns one page, whichever list has the focus", async (page) => {
  await startWith(page, url, [1, 2, 3].map((number) => `Chapter ${number}\n\n${story(80)}`).join("\n\n"));
  await page.getByLabel("Chapter", { exact: true }).focus();
  await page.keyboard.press("ArrowDown");
  await shows(page, "#page-number", "Page 3 of 6");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#page-number", "Page 4 of 6");
  await shows(page, "#chapter :checked", ["Chapter 2"]);

  await page.getByLabel("Level").focus();
  await page.keyboard.press("ArrowRight");
  await shows(page, "#page-number", "Page 5 of 6");
  await shows(page, "#level :checked", ["All levels"]);
});

onDesktops("Tab enters the text where it is being read, and Next is one stop before", async (page) => {
  const focusedParagraph = () =>
    page.evaluate("parseInt(document.activeElement.closest('p').textContent.slice(1))");
  await startWith(page, url, story());
  await page.keyboard.press("Tab");
  assert.deepEqual(await texts(page, "#text .lit"), ["gave up"]);
  for (const paragraph of [30, 10]) {
    await scrollToParagraph(page, paragraph);
    await page.keyboard.press("Tab");
    assert.equal(await focusedParagraph(), paragraph);
    await isAt(page, paragraph);
  }
  await page.keyboard.press("Shift+Tab");
  assert.equal(await focused(page), "Next");

  await page.keyboard.press("Enter");
  await shows(page, "#page-number", /^Page 2 of/);
  const first = await topParagraph(page);
  await page.keyboard.press("PageDown");
  await eventually(async () => (await topParagraph(page)) > first + 2, true);
  await page.keyboard.press("Tab");
  assert.ok((await focusedParagraph()) > first + 2);
});
