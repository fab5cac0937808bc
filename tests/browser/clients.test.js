// Runs the examples of docs/web-apps.md as they are printed there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { folder, inProject, serve, visit } from "./support.js";

const url = await serve();
const manual = readFileSync(inProject("docs/web-apps.md"), "utf8").replaceAll("http://localhost:8080", url);
const example = (language) => manual.split(`\n\`\`\`${language}\n`)[1].split("```")[0];
const output = (program, ...words) =>
  execFileSync(program, words, { cwd: folder, encoding: "utf8", env: { ...process.env, no_proxy: "*" } });
const tool = (name) => inProject(`tests/browser/node_modules/.bin/${name}`);

test("the drop-in highlights another origin's page and leaves its DOM alone", async (t) => {
  const site = createServer((_, reply) =>
    reply.setHeader("Content-Type", "text/html; charset=utf-8").end(example("html")),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  const { page, complaints } = await visit(`http://localhost:${site.address().port}`);
  await page.waitForFunction("CSS.highlights.get('phrasewise')?.size");
  const painted = () => page.evaluate("[...CSS.highlights.get('phrasewise')].map(String)");
  assert.deepEqual(await painted(), ["looked", "up", "in spite of"]);
  assert.ok(example("html").includes(await page.locator("article").innerHTML()));
  await page.locator("em").click();
  assert.equal(await page.locator("output").textContent(), "in spite of");

  await page.evaluate(async (url) => {
    const article = document.querySelector("article");
    article.innerHTML = "<p>😀 Of\n\n<b>cou</b>rse, at</p><p>last <i hidden>of course</i></p>";
    await (await import(`${url}/phrasewise.js`)).highlight(article);
  }, url);
  assert.deepEqual(await painted(), ["Of\n\ncourse"]);
  assert.deepEqual(complaints, []);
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
