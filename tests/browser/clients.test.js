// Runs the examples of docs/web-apps.md as they are printed there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { folder, inProject, onDesktops, serve } from "./support.js";

const url = await serve();
const manual = readFileSync(inProject("docs/web-apps.md"), "utf8").replaceAll("http://localhost:8080", url);
const example = (language) => manual.split(`\n\`\`\`${language}\n`)[1].split("```")[0];
const output = (program, ...words) =>
  execFileSync(program, words, { cwd: folder, encoding: "utf8", env: { ...process.env, no_proxy: "*" } });
const tool = (name) => inProject(`tests/browser/node_modules/.bin/${name}`);

/** Opens the manual's page on another origin. */
async function visitExample(page, t) {
  const site = createServer((_, reply) =>
    reply.setHeader("Content-Type", "text/html; charset=utf-8").end(example("html")),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  await page.goto(`http://localhost:${site.address().port}`);
  await page.waitForFunction("CSS.highlights.get('phrasewise')?.size");
}

const painted = (page) => page.evaluate("[...CSS.highlights.get('phrasewise')].map(String)");

const highlight = (page, html) =>
  page.evaluate(
    async ([url, html]) => {
      const article = document.querySelector("article");
      article.innerHTML = html;
      await (await import(`${url}/phrasewise.js`)).highlight(article, { model: "en" });
    },
    [url, html],
  );

onDesktops("the drop-in highlights another origin's page and leaves its DOM alone", async (page, t) => {
  await visitExample(page, t);
  assert.deepEqual(await painted(page), ["looked", "up", "in spite of"]);
  assert.ok(example("html").includes(await page.locator("article").innerHTML()));
  await page.locator("em").click();
  assert.equal(await page.locator("output").textContent(), "in spite of");

  await highlight(page, "<p>😀 Of\n\n<b>cou</b>rse, at</p><p>last <i hidden>of course</i></p>");
  assert.deepEqual(await painted(page), ["Of\n\ncourse"]);
});

onDesktops("the drop-in reads past footnote marks and page numbers", async (page, t) => {
  await visitExample(page, t);
  await highlight(
    page,
    `<p>She gave up<a epub:type="noteref">1</a> and knew it by heart<sup>2</sup>.</p>
    <p>He went in spite <span class="left pagenum" style="display: block">[Pg 12]</span>of it.</p>
    <p>It came at last<sup><a href="#a">[a]</a></sup>, of course<a role="doc-noteref">note</a>.</p>`,
  );
  assert.deepEqual(await painted(page), [
    "gave up",
    "by heart",
    "in spite [Pg 12]of",
    "at last",
    "of course",
  ]);

  await page.evaluate(() => {
    const { fetch } = window;
    window.fetch = (url, options) => ((window.sent = JSON.parse(options.body).text), fetch(url, options));
  });
  await highlight(
    page,
    `On the 1<sup>st</sup>, M<sup>me</sup> Roy<sup>*</sup><sup> </sup><a class="pagenumbers">left</a>.`,
  );
  assert.equal((await page.evaluate("sent")).trim(), "On the 1st, Mme Roy left.");
});

onDesktops("the API's own page needs no other host", async (page) => {
  await page.goto(`${url}/docs`);
  await page.getByText("Find the multiword units in a text").waitFor();
  assert.ok(await page.getByText("/segment/batch").first().isVisible());
});

onDesktops("every form of the API's own page works as it is offered", async (page) => {
  const book = join(folder, "form.txt");
  writeFileSync(book, "She looked it up in spite of him.");
  await page.goto(`${url}/docs`);
  const forms = page.locator(".opblock");
  const send = async (form) => {
    for (const file of await form.locator("input[type=file]").all()) await file.setInputFiles(book);
    const [reply] = await Promise.all([page.waitForEvent("response"), form.locator(".execute").click()]);
    assert.equal(reply.status(), 200, `${reply.url()}: ${await reply.text()}`);
  };
  await forms.first().waitFor();
  for (const form of await forms.all()) {
    await form.locator(".opblock-summary-control").click();
    await form.locator(".execute").waitFor();
    await send(form);
    const types = form.locator(".body-param-content-type select");
    if ((await types.locator("option").count()) > 1) {
      await types.selectOption("multipart/form-data");
      await form.locator("input[type=file]").first().waitFor();
      await send(form);
    }
  }
});

test("the examples in fetch, curl and Python print what the manual says", () => {
  assert.equal(output("node", "--input-type=module", "-e", example("js")), example("text"));
  assert.equal(output("python3", "-c", example("python")), example("text"));
  assert.match(output("sh", "-c", example("sh")), /"phrase":"look up"/);
});

test("a client generated from the OpenAPI file compiles and runs", () => {
  symlinkSync(inProject("tests/browser/node_modules"), join(folder, "node_modules"));
  output(tool("openapi-typescript"), inProject("openapi/openapi.json"), "-o", "api.d.ts");
  writeFileSync(join(folder, "client.mts"), example("ts"));
  output(tool("tsc"), "--strict", "--target", "es2022", "--module", "nodenext", "client.mts");
  assert.equal(output("node", "client.mjs"), "look up\nin spite of\n");
});

test("the module's declarations are those of its source", () => {
  output("npm", "run", "--prefix", inProject("tests/browser"), "declarations", "--", "--outDir", folder);
  const [fresh, shipped] = [join(folder, "phrasewise.d.ts"), inProject("src/server/page/phrasewise.d.ts")];
  assert.equal(readFileSync(shipped, "utf8"), readFileSync(fresh, "utf8"), "run `npm run declarations`");
});
