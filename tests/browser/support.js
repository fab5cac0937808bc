import { spawn, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const PROGRAM = inProject("target/release/phrasewise");

export const folder = mkdtempSync(join(tmpdir(), "phrasewise-"));
after(() => rmSync(folder, { recursive: true }));

export const run = (...words) => execFileSync(PROGRAM, [...words, "--store", join(folder, "store")]);

const servers = [];
after(() => servers.forEach((server) => server.kill()));

/** Starts the program, and gives its address. */
export function serve(...options) {
  const server = spawn(PROGRAM, [
    "serve",
    "--store",
    join(folder, "store"),
    "--listen",
    "127.0.0.1:0",
    ...options,
  ]);
  servers.push(server);
  return new Promise((resolve, reject) => {
    server.on("exit", reject);
    createInterface(server.stderr).on(
      "line",
      (line) => JSON.parse(line).url && resolve(JSON.parse(line).url),
    );
  });
}

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** A new profile's page at `url`, which may load only from loopback, and all that it complains of. */
export async function visit(url, options = {}) {
  const [page, complaints] = [await browser.newPage(options), []];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.route(
    ({ hostname }) => !["127.0.0.1", "localhost"].includes(hostname),
    (route) => complaints.push(route.request().url()) && route.abort(),
  );
  await page.goto(url);
  return { page, complaints };
}

export async function seriousFindings(page) {
  await page.evaluate(readFileSync(inProject("tests/browser/node_modules/axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
