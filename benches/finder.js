// Times a model in the page against `hare predict` on one thread, and its first screen.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { hare, launch, serve } from "../tests/browser/programs.js";
import { firstScreen, median } from "./viewer/first_screen.js";
import * as probes from "./viewer/probes.js";

const [model, corpus] = process.argv.slice(2);
if (!corpus) {
  console.error("Usage: node benches/finder.js MODEL CORPUS");
  process.exit(2);
}
const ROUNDS = 9;
const folder = mkdtempSync(path.join(tmpdir(), "hare-bench-"));
const scratch = (/** @type {string} */ name) => path.join(folder, name);
const browser = await launch();
const server = await serve(folder);

async function scoring() {
  process.env.RAYON_NUM_THREADS = "1";
  const start = performance.now();
  hare("predict", model, corpus, "-o", scratch("native.json"));
  const native = performance.now() - start;

  const page = await browser.newPage();
  await page.goto(pathToFileURL(scratch("finder.html")).href);
  await page.getByLabel("Open files", { exact: true }).setInputFiles(corpus);
  await page.locator("td.document").first().waitFor({ timeout: 0 });
  const own = await page.evaluate(probes.between, ["tag-start", "tag-end"]);
  await page.close();
  console.log(`Scoring: ${own.toFixed(0)} ms in the page, ${native.toFixed(0)} ms natively: ${(native / own).toFixed(2)} ×`);
}

/** @param {Record<string, string>} addresses */
async function firstScreens(addresses) {
  const pages = Object.entries(addresses).map(([name, address]) => ({ name, address, times: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { address, times } of pages) times.push(await firstScreen(browser, address));
  }
  for (const { name, times } of pages) console.log(`First screen, ${name}: ${median(times).toFixed(0)} ms`);
}

try {
  hare("export", "--model", model, "-o", scratch("finder.html"));
  hare("export", "--model", model, "--site", scratch("finder"));
  await scoring();
  await firstScreens({ "the finder": pathToFileURL(scratch("finder.html")).href, "its site": `${server.address}finder/` });
} finally {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}
