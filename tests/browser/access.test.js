// API keys, and a server that fails at the start.

import assert from "node:assert/strict";
import { ENGLISH, button, disturb, file, highlighted, paste, reload, shows } from "./learner.js";
import { assertAccessible, everywhere, onDesktops, serve } from "./support.js";

const [open, locked] = [await serve(), await serve("--api-key", "sesame")];
const keptKey = (page) => page.evaluate("localStorage.getItem('phrasewise.key')");

async function enter(page, key) {
  await page.getByLabel("This server needs an API key").fill(key);
  await page.keyboard.press("Enter");
}

everywhere(
  "a wrong key is refused in words and not kept, and the right one is asked for once",
  async (page) => {
    await page.goto(locked);
    await enter(page, "barley");
    await shows(page, "#key-problem", /refused that key/);
    assert.equal(await keptKey(page), null);
    await assertAccessible(page);

    await page.keyboard.press("Escape");
    await shows(page, "#read-status", /^This server needs an API key\./);
    await button(page, "Try again").click();
    await enter(page, "sesame");
    await highlighted(page);
    await reload(page);
    assert.equal(await keptKey(page), "sesame");
  },
);

onDesktops("after Escape, whatever needs the server asks for the key again", async (page) => {
  await page.goto(locked);
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await shows(page, "#read-status", /needs an API key/);
  await page.setInputFiles("#file", file("words.txt", ENGLISH));
  await enter(page, "sesame");
  await button(page, "by heart").waitFor();
  await shows(page, "#read-status", "");
});

onDesktops("a kept key that is no longer good is asked for again", async (page) => {
  await page.goto(`${locked}/phrasewise.d.ts`);
  await page.evaluate("localStorage.setItem('phrasewise.key', 'barley')");
  await page.goto(locked);
  await shows(page, "#key-problem", /refused that key/);
  await enter(page, "sesame");
  await highlighted(page);
});

onDesktops("the page recovers when the list of models fails at the start", async (page) => {
  for (const recover of [() => button(page, "Try again").click(), () => paste(page, ENGLISH)]) {
    await page.goto("about:blank");
    const mend = await disturb(page, /^\/models$/, "fail");
    await page.goto(open);
    await shows(page, "#read-status", /^The server is busy\./);
    await shows(page, "#text", /^In spite of the rain/);
    mend();
    await recover();
    await highlighted(page);
  }
});
