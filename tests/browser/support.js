// Starts the program and the browsers.

import assert from "node:assert/strict";
import { spawn, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const PROGRAM = inProject("target/release/phrasewise");

export const folder = mkdtempSync(join(tmpdir(), "phrasewise-"));
after(() => rmSync(folder, { recursive: true }));

export const downloadsPath = join(folder, "downloads");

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

const find = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], {
    encoding: "utf8",
  }).trim();

// Playwright drives a stock Firefox over WebDriver BiDi. From 1.66 it needs a command that Firefox 153
// lacks, so its version is pinned. It cannot switch that browser's colours, so Firefox is always dark.
const LAUNCHERS = {
  Chromium: () =>
    chromium.launch({ downloadsPath, executablePath: process.env.CHROMIUM ?? find("chromium") }),
  Firefox: () =>
    firefox.launch({
      downloadsPath,
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
      firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": 0 },
    }),
};
const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 360, height: 700 }, hasTouch: true },
};

const browsers = {};
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/**
 * Declares a test for each browser on each of the screens. It gets a blank page in a new profile, and
 * fails if a page throws, breaks its security policy, or asks for anything but loopback.
 */
const testOn = (screens) => (name, body) => {
  for (const browser in LAUNCHERS) {
    for (const screen of screens) {
      test(`${name} (${browser}, ${screen})`, async (t) => {
        browsers[browser] ??= await LAUNCHERS[browser]();
        const [profile, complaints] = [await browsers[browser].newContext(SCREENS[screen]), []];
        t.after(() => profile.close());
        profile.setDefaultTimeout(20_000);
        profile.on("weberror", (failure) => complaints.push(failure.error().message));
        profile.on(
          "console",
          (message) => /Security.Policy/.test(message.text()) && complaints.push(message.text()),
        );
        await profile.route(
          ({ protocol, hostname }) =>
            /^http/.test(protocol) && !["127.0.0.1", "localhost"].includes(hostname),
          (route) => complaints.push(route.request().url()) && route.abort(),
        );
        await body(await profile.newPage(), t);
        assert.deepEqual(complaints, []);
      });
    }
  }
};
export const onDesktops = testOn(["desktop"]);
export const onPhones = testOn(["phone"]);
export const everywhere = testOn(["desktop", "phone"]);

export async function assertAccessible(page) {
  await page.evaluate(readFileSync(inProject("tests/browser/node_modules/axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}
