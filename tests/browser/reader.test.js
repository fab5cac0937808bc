import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, run, seriousFindings, serve, visit } from "./support.js";

writeFileSync(join(folder, "glosses.tsv"), "look up\t<img src=x onerror=alert(1)> to seek\n");
run("dictionary", "add", join(folder, "glosses.tsv"));
const url = await serve();

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

async function paste(page, text) {
  await page.locator("#text .phrase").first().waitFor();
  await button(page, "Paste text").click();
  await page.getByLabel("Your text").fill(text);
  await button(page, "Read").click();
  await page.locator("#text", { hasText: text.slice(0, 8) }).waitFor();
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

function epub(chapters) {
  const items = chapters.map(
    (_, at) => `<item id="c${at}" href="c${at}.xhtml" media-type="application/xhtml+xml"/>`,
  );
  const links = chapters.map((_, at) => `<li><a href="c${at}.xhtml">Part ${at + 1}</a></li>`);
  const files = {
    mimetype: "application/epub+zip",
    "META-INF/container.xml": `<container><rootfiles><rootfile full-path="b.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
    "b.opf": `<package version="3.0"><metadata></metadata><manifest>${items.join("")}<item id="n" href="n.xhtml" properties="nav" media-type="application/xhtml+xml"/></manifest><spine>${chapters.map((_, at) => `<itemref idref="c${at}"/>`).join("")}</spine></package>`,
    "n.xhtml": `<html><body><nav epub:type="toc"><ol>${links.join("")}</ol></nav></body></html>`,
    ...Object.fromEntries(chapters.map((body, at) => [`c${at}.xhtml`, `<html><body>${body}</body></html>`])),
  };
  const zip =
    "import json, sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'w') as z: [z.writestr(*f) for f in json.load(sys.stdin).items()]";
  execFileSync("python3", ["-c", zip, join(folder, "tale.epub")], { input: JSON.stringify(files) });
  return join(folder, "tale.epub");
}

test("a learner pastes, opens a card, marks, reloads and exports", async () => {
  const { page, complaints } = await visit(url);
  const text = "👩‍👩‍👧 <script>alert(1)</script> 😀 She looked it up in spite of him. Then he looked it up.";
  await paste(page, text);
  assert.equal(await page.locator("#text").textContent(), text);
  assert.deepEqual(await page.locator("#text .phrase").allTextContents(), [
    "looked",
    "up",
    "in spite of",
    "looked",
    "up",
  ]);

  await page.locator("#title").focus();
  await page.keyboard.press("Tab");
  assert.deepEqual(await page.locator(".lit").allTextContents(), ["looked", "up"]);
  await page.keyboard.press("Enter");
  await page.getByText("Elsewhere in this text (1)").waitFor();
  assert.match(await page.locator("#card").innerText(), /<img src=x onerror=alert\(1\)> to seek.*looked up/s);
  assert.equal(await page.locator("#card .bar").count(), 3);
  await button(page, "Learning").click();
  assert.deepEqual(await seriousFindings(page), []);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").textContent(), "looked");

  await page.reload();
  await page.locator("[data-mark=learning]").nth(3).waitFor();
  await page.getByRole("link", { name: "Study" }).click();
  await page.locator("#study-list li").nth(1).waitFor();
  assert.match(await downloaded(page, "Export for Anki"), /<b>in spite of<\/b>/);
  await page.getByLabel("Only those I am learning").check();
  assert.match(
    await downloaded(page, "Export for Lute"),
    /^language,term,tags,translation\nEnglish,look up,[^\n]*\n$/,
  );
  assert.deepEqual(await seriousFindings(page), []);
  await page.getByRole("link", { name: "My phrases" }).click();
  const marks = await downloaded(page, "Export marks");
  assert.deepEqual(complaints, []);

  const other = (await visit(`${url}/#marks`)).page;
  await other.getByText("Nothing is marked yet").waitFor();
  const pick = (text) =>
    other.setInputFiles("#marks-file", { name: "m.json", mimeType: "", buffer: Buffer.from(text) });
  await pick("[]");
  await other.getByText("Your marks are unchanged").waitFor();
  await pick(marks);
  await button(other, "look up").waitFor();
});

test("an EPUB has chapters and keeps its place, on a dark phone", async () => {
  const { page, complaints } = await visit(url, {
    colorScheme: "dark",
    viewport: { width: 360, height: 700 },
  });
  await page.locator("#text .phrase").first().waitFor();
  await page.setInputFiles(
    "#file",
    epub(["<p>Of course.</p>", "<p>They gave up at last, and that was that.</p>".repeat(400)]),
  );
  await page.getByLabel("Chapter").selectOption({ label: "Part 2" });
  await page.getByText("Page 2 of").waitFor();
  await button(page, "Next").click();
  await page.locator("#title:focus").waitFor();
  await page.evaluate("scrollTo(0, 900); new Promise((done) => addEventListener('scroll', done))");
  await page.reload();
  await page.getByText("Page 3 of").waitFor();
  await page.waitForFunction(() => scrollY === 900);
  await page.getByLabel("Predictability").check();
  await page.locator(".heat").first().waitFor();
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  assert.deepEqual(await seriousFindings(page), []);
  assert.deepEqual(complaints, []);
});

test("the controls change what is shown, and errors say why", async () => {
  const { page } = await visit(url);
  await page.locator("#text .phrase").first().waitFor();
  const usual = await page.locator("#text .phrase").count();
  await page.getByLabel("Fewer or more phrases").fill("0");
  await page.waitForFunction((usual) => document.querySelectorAll("#text .phrase").length < usual, usual);
  await paste(page, "שלום עולם, of course.");
  assert.equal(await page.locator("#text p").evaluate((p) => getComputedStyle(p).direction), "rtl");
  await page.setInputFiles("#file", { name: "a.txt", mimeType: "", buffer: Buffer.from("%PDF-1.4") });
  await page.getByText("this is a PDF").waitFor();
  await page.getByRole("link", { name: "Lexicon" }).click();
  await page.getByLabel("Search the lexicon").fill("spi");
  await button(page, "in spite of").click();
  await page.getByText("per million words").waitFor();
  await page.getByLabel("Search the lexicon").fill("qqq");
  await page.getByText("No phrase has these words").waitFor();
});

test("the page asks for a key once", async () => {
  const { page } = await visit(await serve("--api-key", "sesame"));
  await page.getByLabel("This server needs an API key").fill("sesame");
  await page.keyboard.press("Enter");
  await page.locator("#text .phrase").first().waitFor();
  await page.reload();
  await button(page, "In spite of").waitFor();
});

test("the API's own page needs no other host", async () => {
  const { page, complaints } = await visit(`${url}/docs`);
  await page.getByText("Find the multiword units in a text").waitFor();
  assert.deepEqual(complaints, []);
});

test("marks that release 0.1 kept follow their phrases to the new ids", async () => {
  const { page } = await visit(url);
  await paste(page, "Of course she figured it out.");
  const old = { ZW4gb2YgY291cnM: "of course", ZW4gZmlndXIgaXQgb3V0: "figure it out", ZW4gcXEgeno: "qq zz" };
  for (const [id, phrase] of Object.entries(old)) {
    const mark = JSON.stringify({ id, phrase, status: "known" });
    await page.evaluate(([id, mark]) => localStorage.setItem(`phrasewise.mark.${id}`, mark), [id, mark]);
  }
  await page.reload();
  await page.locator("[data-mark=known]").nth(2).waitFor();
  assert.deepEqual(await page.locator("[data-mark=known]").allTextContents(), [
    "Of course",
    "figured",
    "out",
  ]);
  await page.getByRole("link", { name: "My phrases" }).click();
  await button(page, "qq zz").waitFor();
  assert.equal(await page.locator("#marks-list li").count(), 3);
});
