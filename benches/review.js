// Times a review in Chromium: what a verdict costs beside a short and a long log, learning on a large pile, and a large grid.

import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { hare, launch, withoutSaveDialog } from "../tests/browser/programs.js";
import * as probes from "./viewer/probes.js";

/** @typedef {import("playwright-core").Page} Page */

const [corpus, query] = process.argv.slice(2);
if (!query) {
  console.error("Usage: node benches/review.js CORPUS.jsonl QUERY [--logs | --grid]\n\nIts gold, if any, is ignored. HARE names the binary.");
  process.exit(2);
}
const TIMED_VERDICTS = 41;
const VERDICTS = 100;
const NOTES = 60_000;
const GRID_ROWS = 10_000;
const GRID_TOPICS = 20;

const folder = mkdtempSync(path.join(tmpdir(), "hare-bench-"));
const browser = await launch();
const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * @param {string} name
 * @param {string} content
 */
function write(name, content) {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

/** @param {{id: string, text: string}[]} records */
const lines = (records) => records.map(({ id, text }) => JSON.stringify({ id, text })).join("\n");

/** @param {string} pile */
async function open(pile) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 } })).newPage();
  page.setDefaultTimeout(600_000);
  await page.addInitScript(probes.watch);
  await page.addInitScript(withoutSaveDialog);
  await page.goto(pathToFileURL(path.join(folder, "hare.html")).href);
  await page.getByLabel("Open files").waitFor({ state: "attached" });
  await page.waitForTimeout(500);
  console.log(`Longest task while the page itself loads: ${await page.evaluate(probes.longestTask)} ms`);
  await page.getByLabel("Open files").setInputFiles(pile);
  await page.getByLabel("What are you looking for?").waitFor();
  return page;
}

/** @param {Page} page */
async function settle(page) {
  await page.locator("[data-reviewing]").waitFor();
  await page.evaluate(() => new Promise((done) => setTimeout(done, 100)));
  await page.waitForFunction(() => !document.querySelector(".busy")?.textContent);
}

/**
 * The time from a key through the painting of the next passage.
 * @param {string} key
 * @returns {Promise<number>}
 */
async function verdictTime(key) {
  const place = () => document.querySelector("[data-reviewing]")?.textContent + location.hash;
  await new Promise(requestAnimationFrame);
  const [started, before] = [performance.now(), place()];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  while (place() === before) await new Promise((done) => setTimeout(done));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}

/**
 * A topic with a verdict on each of the first `count` notes.
 * @param {{text: string}[]} notes
 * @param {number} count
 */
function marksFile(notes, count) {
  const verdict = (/** @type {{text: string}} */ { text }) => {
    const digest = createHash("sha256").update(text).digest("hex").slice(0, 32);
    return { judge: { text: digest, extent: "document", reached: "browsing", decision: { relevant: text.includes("fell") } } };
  };
  const acts = [{ name: "fell" }, { "add-query": "fell" }, ...notes.slice(0, count - 2).map(verdict)];
  const events = acts.map((act, at) => ({ id: at.toString(16), at, topic: "1", act }));
  return write("marks.json", JSON.stringify({ format: "hare-marks", version: 2, events }));
}

/**
 * @param {{id: string, text: string}[]} notes
 * @param {number} events
 */
async function verdictCost(notes, events) {
  const page = await open(write("notes.jsonl", lines(notes)));
  await page.getByLabel("Open files").setInputFiles(marksFile(notes, events));
  await page.getByText("marks.json added").waitFor();
  await page.getByLabel("What are you looking for?").fill("fell");
  await page.keyboard.press("Enter");
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  await settle(page);
  const [frames, totals] = /** @type {number[][]} */ ([[], []]);
  for (let verdict = 0; verdict < TIMED_VERDICTS; verdict++) {
    const before = await busy();
    frames.push(await page.evaluate(verdictTime, verdict % 2 ? "x" : "y"));
    await settle(page);
    totals.push(1000 * ((await busy()) - before));
  }
  await page.context().close();
  console.log(`${events} events: ${median(frames).toFixed(1)} ms to the next passage, ${median(totals).toFixed(1)} ms of main-thread work in all`);
  return [median(frames), median(totals)];
}

async function compareLogs() {
  const verbs = ["fell", "slept", "ate", "read", "walked", "sang", "washed", "rested", "cooked", "swam"];
  const notes = Array.from({ length: NOTES }, (_, at) => ({ id: `${at}`, text: `On day ${at} she ${verbs[at % 10]} in room ${at % 97}.` }));
  const [short, long] = [await verdictCost(notes, 50), await verdictCost(notes, 50_000)];
  console.log(`Ratios: ${(long[0] / short[0]).toFixed(2)} and ${(long[1] / short[1]).toFixed(2)}`);
}

async function learnOnCorpus() {
  const records = readFileSync(corpus, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const pile = write("pile.jsonl", lines(records));
  const tokens = JSON.parse(hare("stats", pile, "--json")).tokens;
  const page = await open(pile);
  /** @type {Record<string, number>} */
  const longest = {};
  const note = async (/** @type {string} */ stage) => void (longest[stage] = await page.evaluate(probes.longestTask));
  await note("opening");
  await page.getByLabel("What are you looking for?").fill(query);
  const asked = performance.now();
  await page.keyboard.press("Enter");
  await page.locator("[data-reviewing]").waitFor();
  const waited = performance.now() - asked;
  await settle(page);
  await note("indexing");
  const times = [];
  for (let verdict = 0; verdict < VERDICTS; verdict++) {
    times.push(await page.evaluate(verdictTime, verdict % 4 ? "x" : "y"));
    // A reader takes a moment, in which both answers are learnt ahead.
    await settle(page);
  }
  await note("reading");
  await page.getByRole("link", { name: "Results" }).click();
  await page.locator(".answers .cell").first().waitFor();
  await note("results");
  for (const label of ["Download for Excel", "Save project"]) {
    if (label === "Save project") await page.getByRole("button", { name: "Project", exact: true }).click();
    const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: label, exact: true }).click()]);
    console.log(`${saved.suggestedFilename()}: ${(statSync(await saved.path()).size / 1e6).toFixed(1)} MB`);
    await note(label);
  }

  const inWorkers = await Promise.all(page.workers().map((worker) => worker.evaluate("started.then(({ memory }) => memory.buffer.byteLength)")));
  const bytes = inWorkers.reduce((/** @type {number} */ sum, own) => sum + Number(own), await page.evaluate(probes.wasmBytes));
  console.log(`${tokens} tokens: ${waited.toFixed(0)} ms to the first passage, and ${median(times).toFixed(0)} ms to each next`);
  console.log("Longest task in ms (0 is under 50):", longest);
  console.log(`Wasm memory of the page and the worker: ${(bytes / tokens).toFixed(0)} bytes a token`);
}

async function scrollGrid() {
  const clause = (/** @type {number} */ at, /** @type {number} */ topic) => `${topic + 1}. Clause on matter${topic} runs for ${(at * 7 + topic) % 90} days at site ${at}.`;
  const topics = Array.from({ length: GRID_TOPICS }, (_, topic) => topic);
  const notes = Array.from({ length: GRID_ROWS }, (_, at) => ({ id: `lease-${at}`, text: topics.map((topic) => clause(at, topic)).join("\n\n") }));
  const page = await open(write("leases.jsonl", lines(notes)));
  const plans = topics.map((topic) => ({ queries: [`matter${topic}`], aim: { answers: { rows_by: null } } }));
  await page.getByLabel("Load topics").setInputFiles(write("topics.json", JSON.stringify({ format: "hare-topics", version: 1, topics: plans })));
  await page.getByRole("button", { name: "Begin matter0", exact: true }).waitFor();
  const asked = performance.now();
  await page.getByRole("link", { name: "Results" }).click();
  await page.locator(".hatched").first().waitFor();
  console.log(`${(performance.now() - asked).toFixed(0)} ms to the suggestions, longest task ${await page.evaluate(probes.longestTask)} ms`);
  await page.locator(".answers").hover();
  for (const step of [120, 600, 20_000]) {
    for (let turn = 0; turn < 40; turn++) {
      await page.mouse.wheel(0, step);
      await page.waitForTimeout(30);
    }
    await page.waitForFunction(() => [...document.querySelectorAll(".answers th[scope=row]")].every((name) => name.textContent));
    const last = await page.locator(".answers th[scope=row]").last().textContent();
    console.log(`Scrolling by ${step} px, down to ${last}: longest task ${await page.evaluate(probes.longestTask)} ms (0 is under 50)`);
  }
}

try {
  hare("export", "-o", path.join(folder, "hare.html"));
  await (process.argv.includes("--logs") ? compareLogs() : process.argv.includes("--grid") ? scrollGrid() : learnOnCorpus());
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
