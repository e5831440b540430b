// Runs each test in a fresh browser context, and fails it on anything that the page should never do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { HARE, hare, launch, serve, withoutSaveDialog } from "./programs.js";

/** Only stops a failing test from waiting for ever. */
const PATIENCE_MS = Number(process.env.HARE_PATIENCE_MS ?? 60_000);

const folder = mkdtempSync(path.join(tmpdir(), "hare-browser-"));
const server = await serve(folder);
const viewers = [];
/** The folders that the tests have put a page in. A page may request nothing outside them. */
const homes = new Set();
let browser;

after(async () => {
  await browser?.close();
  viewers.forEach((viewer) => viewer.kill());
  server.close();
});
// A file that fails while it sets up never reaches `after`.
process.on("exit", () => {
  viewers.forEach((viewer) => viewer.kill());
  rmSync(folder, { recursive: true });
});

export const scratch = (name) => path.join(folder, name);

/** Writes text, bytes or JSON to a scratch file, and gives its path. */
export function write(name, content) {
  mkdirSync(path.dirname(scratch(name)), { recursive: true });
  writeFileSync(scratch(name), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return scratch(name);
}

function home(address) {
  homes.add(address);
  return address;
}

/** The address of `hare view ARGS`. */
export async function viewer(...args) {
  const child = spawn(HARE, ["view", ...args, "--no-open"]);
  viewers.push(child);
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  const [address] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    once(child, "close").then(() => assert.fail(`hare view stopped: ${said}`)),
  ]);
  return home(address);
}

/** The address of `hare export ARGS --site NAME` on a plain file server. */
export function site(name, ...args) {
  hare("export", ...args, "--site", scratch(name));
  return home(`${server.address}${name}/`);
}

/** The address of `hare export ARGS -o NAME`. */
export function offlineFile(name, ...args) {
  hare("export", ...args, "-o", scratch(name));
  return home(pathToFileURL(scratch(name)).href);
}

/** The address of a site that opens `scores` as it loads. */
export const published = (name, scores) => site(name, write(`${name}.json`, scores));

/** Retries `check` until it stops throwing, since the page finishes long work in later tasks. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(20);
    }
  }
}

export const becomes = (read, wanted) => eventually(async () => assert.deepEqual(await read(), wanted));

/** A change of settings enters the address and the history once it is painted, which no person can get ahead of. */
export const painted = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))));

function atHumanPace(page) {
  for (const name of ["goBack", "goForward", "reload"]) {
    const move = page[name].bind(page);
    page[name] = (...options) => painted(page).then(() => move(...options));
  }
  return page;
}

/**
 * A test that gets a page. `options` are those of the browser context, with `skip`, and `tolerate`:
 * a pattern for a console error that the test provokes.
 */
export function scenario(name, body, { skip, tolerate, ...options } = {}) {
  test(name, { skip }, async () => {
    browser ??= await launch();
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const faults = [];
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (thrown) => faults.push(`page error: ${thrown.error().stack}`));
    context.on("console", (message) => {
      if (message.type() === "error" && !tolerate?.test(message.text())) faults.push(`console: ${message.text()}`);
    });
    context.on("request", (request) => {
      const isOwn = [...homes, "data:", "blob:"].some((start) => request.url().startsWith(start));
      if (!isOwn) faults.push(`request: ${request.url()}`);
    });
    await context.addInitScript(withoutSaveDialog);
    await context.addInitScript(() => {
      addEventListener("securitypolicyviolation", (event) => {
        console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`);
      });
    });
    try {
      await body(atHumanPace(await context.newPage()));
    } finally {
      await context.close();
      // Comes first even if the body failed, since a panic is the likelier cause.
      assert.deepEqual(faults, []);
    }
  });
}
