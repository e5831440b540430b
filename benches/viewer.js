// Drives the page in Chromium, and prints each speed figure beside its budget. Ratios are within one run.

import { copyFileSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

import { generated } from "../tests/browser/generated.js";
import { hare, launch, run, serve } from "../tests/browser/programs.js";
import { writePlain } from "./viewer/plain.js";
import * as probes from "./viewer/probes.js";

/** @typedef {import("playwright-core").Page} Page */

const USAGE = `Usage: node benches/viewer.js SCORES_SMALL SCORES_LARGE [OPTIONS]

Both have one label, and gold. The small one has two sets, and the large one has one.
HARE names the binary, and CHROMIUM the browser.

  --baseline FILE  The NumPy script to time recomputation against
  --python PYTHON  One with NumPy and SciPy [default: python3]
  --length N       The rows, and the tokens, to scroll through [default: 100000]
  --repeats N      Timings of each change [default: 21]`;
const FRAME_MS = 1000 / 60;
/** A wait that a user starts to notice. */
const FREEZE_MS = 100;
const [THRESHOLD, BLANKS] = ["0.4", "1"];
/** What the baseline computes, whatever the set recommends. */
const AS_BASELINE = `threshold=${THRESHOLD}&blanks=${BLANKS}&smoothing=none&model-scorer=segments`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    baseline: { type: "string" },
    python: { type: "string", default: "python3" },
    length: { type: "string", default: "100000" },
    repeats: { type: "string", default: "21" },
  },
});
const [length, repeats] = [options.length, options.repeats].map(Number);
if (positionals.length !== 2 || ![length, repeats].every((number) => Number.isInteger(number) && number > 0)) {
  console.error(USAGE);
  process.exit(2);
}

const folder = mkdtempSync(path.join(tmpdir(), "hare-bench-"));
const scratch = (/** @type {string} */ name) => path.join(folder, name);
const server = await serve(folder);
const browser = await launch();

/**
 * @param {number[]} values
 * @param {number} share
 */
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
const ms = (/** @type {number} */ time) => `${time.toFixed(1)} ms`;
const count = (/** @type {number} */ number) => number.toLocaleString("en");

/**
 * @param {string} name
 * @param {string} figure
 * @param {string} [budget]
 * @param {boolean} [holds]
 */
function report(name, figure, budget, holds) {
  const verdict = budget ? `${holds ? "ok  " : "MISS"} (${budget})` : "";
  console.log(`  ${name.padEnd(34)}${figure.padEnd(56)}${verdict}`.trimEnd());
  if (budget && !holds) process.exitCode = 1;
}

/**
 * @param {string} name
 * @param {number[]} times
 */
function reportFrames(name, times) {
  const [median, high, worst] = [0.5, 0.9, 1].map((share) => quantile(times, share));
  report(name, `median ${ms(median)}, p90 ${ms(high)}, worst ${ms(worst)}`, `p90 within ${ms(FRAME_MS)}`, high <= FRAME_MS);
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function reportLongestTask(page, name) {
  const longest = await page.evaluate(probes.longestTask);
  report(`Longest task, ${name}`, longest ? ms(longest) : "under 50 ms", `within ${FREEZE_MS} ms`, longest <= FREEZE_MS);
}

/** @param {string} fragment */
async function open(fragment) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // After a panic the page would never be idle. Closing it ends the wait.
  page.on("pageerror", (error) => void page.close({ reason: `The page failed: ${error.message}` }));
  await page.addInitScript(probes.watch);
  await page.goto(`${server.address}#${fragment}`);
  await page.evaluate(probes.idle);
  return page;
}

/**
 * Gives the time of the frame that answers `action`, and how many more it takes until all its work has ended.
 * @param {Page} page
 * @param {probes.Action} action
 */
async function act(page, action) {
  return { frame: await page.evaluate(probes.frameTime, action), rest: await page.evaluate(probes.idle) };
}

/**
 * @template T
 * @param {number} times
 * @param {(step: number) => Promise<T>} measure
 */
async function repeat(times, measure) {
  const all = [];
  for (let step = 0; step < times; step++) all.push(await measure(step));
  return all;
}

/** @param {string} value */
const slide = (value) => ({ field: "Threshold", event: "input", value });

/** @type {Record<string, (step: number, view: string) => probes.Action>} */
const CHANGES = {
  threshold: (step) => slide((0.11 + 0.04 * (step % 21)).toFixed(2)),
  blanks: (step) => ({ field: "Blanks", event: "change", value: String((step + 2) % 4) }),
  scorer(step, view) {
    const value = ["sum", "density", "segments"][step % 3];
    // Only the ranking has a field for it.
    return view === "ranking" ? { field: "Model scorer", event: "change", value } : { key: "model-scorer", value };
  },
};

/** @param {string} scores */
async function changes(scores) {
  const { documents, tokens } = JSON.parse(hare("eval", scores, "--json"));
  console.log(`\nThe frame after a change: ${count(documents)} documents, ${count(tokens)} tokens`);
  copyFileSync(scores, scratch("small.json"));
  for (const view of ["ranking", "document", "analysis", "compare", "review"]) {
    const all = [];
    for (const [name, change] of Object.entries(CHANGES)) {
      const page = await open(`data=small.json&view=${view}&${AS_BASELINE}`);
      const times = await repeat(repeats, (step) => act(page, change(step, view)));
      reportFrames(`${view}, ${name}`, times.map(({ frame }) => frame));
      all.push(...times.map(({ frame }) => frame));
      const rest = quantile(times.map(({ rest }) => rest), 0.5);
      if (rest > 0) report("", `the work that goes on takes ${rest} more frames`);
      await page.close();
    }
    report(`${view}, any change`, `median ${ms(quantile(all, 0.5))}`, view === "ranking" ? "under 8 ms" : "", quantile(all, 0.5) < 8);
  }
}

async function opening() {
  const times = await repeat(3, async () => {
    const blank = await browser.newPage();
    await blank.goto(server.address);
    const parse = await blank.evaluate(probes.parseTime, "plain.json");
    await blank.close();
    const page = await open(`data=large.json&${AS_BASELINE}`);
    const own = await page.evaluate(probes.between, ["open-start", "recompute-end"]);
    await page.close();
    return [own, parse];
  });
  const [own, parse] = [0, 1].map((side) => quantile(times.map((pair) => pair[side]), 0.5));
  report("Opening", `${ms(own)}, ${(own / parse).toFixed(2)} × JSON.parse (${ms(parse)})`, "at most 3 ×", own <= 3 * parse);
}

/** @param {Page} page */
async function recomputation(page) {
  const times = await repeat(repeats, async () => {
    await act(page, slide("0.6"));
    await page.evaluate(() => performance.clearMarks());
    await act(page, slide(THRESHOLD));
    return page.evaluate(probes.between, ["recompute-start", "recompute-end"]);
  });
  const own = quantile(times, 0.5);
  if (!options.baseline) return report("Recomputation", `${ms(own)}; pass --baseline for a ratio`);
  const baseline = JSON.parse(run(options.python, options.baseline, scratch("large.tsv"), THRESHOLD, BLANKS));
  const figure = `${ms(own)}, ${(baseline.ms / own).toFixed(1)} × as fast as NumPy (${ms(baseline.ms)})`;
  report("Recomputation", figure, "at least 2 ×", 2 * own <= baseline.ms);
  // A ratio means nothing unless both did the same work.
  const segments = await page.locator('dd[data-figure="Segments"]').textContent();
  report("Segments found", `${segments}, and ${count(baseline.segments)} by NumPy`, "equal", segments === count(baseline.segments));
}

/** @param {string} scores */
async function scale(scores) {
  copyFileSync(scores, scratch("large.json"));
  hare("convert", scores, "--to", "hare-tsv", "--smoothing", "none", "-o", scratch("large.tsv"));
  hare("convert", scores, "--to", "jsonl", "-o", scratch("large.jsonl"));
  const tokens = await writePlain(scratch("large.jsonl"), scratch("large.tsv"), scratch("plain.json"));
  console.log(`\nAt scale: ${count(tokens)} tokens, threshold ${THRESHOLD}, blanks ${BLANKS}`);
  await opening();

  const page = await open(`data=large.json&${AS_BASELINE}`);
  const reportMemory = async (/** @type {string} */ when) => {
    const each = (await page.evaluate(probes.wasmBytes)) / tokens;
    report(`Wasm memory, ${when}`, `${each.toFixed(1)} bytes per token`, "under 40", each > 0 && each < 40);
  };
  await reportLongestTask(page, "opening");
  await reportMemory("once open");
  await recomputation(page);
  await reportLongestTask(page, "moving threshold");
  await act(page, { field: "Smoothing", event: "change", value: "viterbi" });
  await reportLongestTask(page, "changing smoothing");
  await act(page, { key: "view", value: "analysis" });
  await reportLongestTask(page, "opening Analysis");
  await reportMemory("after all that");
  await page.close();
}

async function scrolling() {
  console.log("\nScrolling, 120 px a frame");
  const cases = [
    { name: `${count(length)} rows`, documents: length, tokens: 12, view: "ranking", scroll: "Ranking" },
    { name: `${count(length)} tokens`, documents: 1, tokens: length, view: "document", scroll: "Document text" },
  ];
  for (const { name, documents, tokens, view, scroll } of cases) {
    writeFileSync(scratch(`${view}.json`), JSON.stringify(generated(documents, tokens)));
    const page = await open(`data=${view}.json&view=${view}`);
    reportFrames(name, await repeat(10 * repeats, () => page.evaluate(probes.frameTime, { scroll, by: 120 })));
    await page.close();
  }
}

try {
  console.log(`Chromium ${browser.version()}, ${availableParallelism()} threads of ${cpus()[0]?.model}\n`);
  hare("export", "--site", folder);
  const gzipped = (/** @type {string} */ name) => gzipSync(readFileSync(scratch(name)), { level: 9 }).length / 1000;
  const size = gzipped("hare_bg.wasm");
  report("First wasm, gzipped", `${size.toFixed(0)} kB`, "under 900 kB", size < 900);
  for (const name of readdirSync(folder).filter((name) => name.startsWith("hare-code-"))) {
    report(`Then ${name.split("-")[2]}`, `${gzipped(name).toFixed(0)} kB`);
  }
  writeFileSync(scratch("hundred.json"), JSON.stringify(generated(100, 250)));
  hare("export", scratch("hundred.json"), "-o", scratch("report.html"));
  const megabytes = statSync(scratch("report.html")).size / 1e6;
  report("A report of 100 abstracts", `${megabytes.toFixed(1)} MB`, "under 5 MB", megabytes < 5);
  await changes(positionals[0]);
  await scale(positionals[1]);
  await scrolling();
} finally {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}
