// Times jumps within a PDF of 2,000 pages, and the first screen of the offline file with its heavy parts and without.

import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { pdf } from "../tests/browser/pdfs.js";
import { hare, launch } from "../tests/browser/programs.js";
import { firstScreen, median } from "./viewer/first_screen.js";

/** Further options for the full file, such as `--encoder NAME`. */
const options = process.argv.slice(2);
const PAGES = 2000;
const JUMPS = 100;
const ROUNDS = 9;
const folder = mkdtempSync(path.join(tmpdir(), "hare-bench-"));
const scratch = (/** @type {string} */ name) => path.join(folder, name);
const address = (/** @type {string} */ name) => pathToFileURL(scratch(name)).href;
const browser = await launch();

/** @param {number} page */
function lines(page) {
  const line = (/** @type {number} */ row) => `Clause ${page}.${row} binds the tenant to keep the garden tidy and the hall${row % 8 === 7 ? "." : ""}`;
  return Array.from({ length: 40 }, (_, row) => line(row));
}

/**
 * Runs in the page. The time from asking for a page to the frame after its picture.
 * @param {number} number
 */
async function jump(number) {
  const field = /** @type {HTMLInputElement} */ (document.querySelector(".page-controls input"));
  const start = performance.now();
  field.value = String(number);
  field.dispatchEvent(new Event("change", { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(`[aria-label="Page ${number}"] canvas:not([hidden])`));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/** Of the browser's renderers, on Linux. */
async function megabytes() {
  const session = await browser.newBrowserCDPSession();
  const renderers = (await session.send("SystemInfo.getProcessInfo")).processInfo.filter(({ type }) => type === "renderer");
  const resident = renderers.map(({ id }) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]));
  return (resident.reduce((sum, own) => sum + own) / 1024).toFixed(0);
}

async function jumps() {
  writeFileSync(scratch("long.pdf"), pdf(Array.from({ length: PAGES }, (_, page) => lines(page))));
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(0);
  await page.goto(address("full.html"));
  await page.getByLabel("Open files", { exact: true }).setInputFiles(scratch("long.pdf"));
  await page.getByLabel("What are you looking for?").fill("garden");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Page", exact: true }).click();
  await page.locator(".leaf canvas:visible").first().waitFor();
  const times = [];
  for (let count = 1; count <= JUMPS; count++) {
    times.push(await page.evaluate(jump, 1 + ((count * 787) % PAGES)));
    if (count % (JUMPS / 4) === 0) console.log(`After ${count} jumps: ${await megabytes()} MB`);
  }
  console.log(`A jump: ${median(times).toFixed(0)} ms, and ${Math.max(...times).toFixed(0)} ms at most`);
  await page.close();
}

async function firstScreens() {
  const files = ["bare.html", "full.html"].map((name) => ({ name, times: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, times } of files) times.push(await firstScreen(browser, address(name)));
  }
  for (const { name, times } of files) {
    console.log(`First screen of ${name}, ${(statSync(scratch(name)).size / 1e6).toFixed(1)} MB: ${median(times).toFixed(0)} ms`);
  }
}

try {
  hare("export", "-o", scratch("bare.html"));
  hare("export", "--ocr", ...options, "-o", scratch("full.html"));
  await firstScreens();
  await jumps();
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
