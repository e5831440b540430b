import assert from "node:assert/strict";

import { CLINIC, WEIGHTS, scoresOf } from "./fixtures.js";
import { generated } from "./generated.js";
import { becomes, eventually, published, scenario, scratch } from "./harness.js";
import { button, csv, download, enter, evaluated, expectFigures, expectMatch, expectTexts, expectTitle } from "./page.js";
import { field, group, link, linked, rows, settled } from "./page.js";

const address = `${published("generated", generated(20, 100))}#view=analysis`;
const clinic = published("clinic", CLINIC);
const report = (...flags) => evaluated(scratch("generated.json"), "--lexicalization", ...flags);
const plot = (page, name) => page.locator(".plot", { has: page.getByRole("img", { name, exact: true }) });
const SWEEP = "Precision, recall and F2";

function expectSummary(page, { best_f2, best_f2_threshold, roc_auc, lexicalization }) {
  return expectFigures(page, {
    "Best F2": best_f2,
    "At threshold": best_f2_threshold,
    "ROC AUC": roc_auc,
    Words: lexicalization.types,
    "Lexicalization ρ": lexicalization.spearman,
  });
}

/** Points at a plot, and gives the numbers that it reads out. */
function hover(page, name) {
  return eventually(async () => {
    await plot(page, name).locator("canvas").hover({ position: { x: 200, y: 100 } });
    const parts = (await plot(page, name).locator(".readout").textContent()).split(" · ");
    assert.ok(parts.length > 1, parts[0]);
    return Object.fromEntries(parts.map((part) => part.match(/(.+) (\S+)/).slice(1)));
  });
}

scenario("the figures are those of hare eval, and follow smoothing and blanks", async (page) => {
  await page.goto(address);
  await expectSummary(page, report());
  await field(page, "Smoothing").selectOption("viterbi");
  await expectSummary(page, report("--smoothing=viterbi"));
  await enter(page, "Blanks", 2);
  await expectSummary(page, report("--smoothing=viterbi", "--blanks=2"));
});

scenario("pointing reads out the figures at a threshold, and a click sets it", async (page) => {
  await page.goto(`${address}&blanks=1`);
  const { Threshold, ...values } = await hover(page, SWEEP);
  const { f2, precision, recall, spearman } = report(`--threshold=${Threshold}`, "--blanks=1");
  assert.deepEqual(values, { F2: f2.toFixed(3), Precision: precision.toFixed(3), Recall: recall.toFixed(3) });
  assert.deepEqual(await hover(page, "Ranking against threshold"), { Threshold, "ρ by segments": spearman.toFixed(3) });

  await plot(page, SWEEP).locator("canvas").click({ position: { x: 200, y: 100 } });
  await becomes(() => field(page, "Exact threshold").inputValue(), String(Number(Threshold)));
  assert.equal(Number((await linked(page)).threshold), Number(Threshold));
});

scenario("every plot downloads as a drawn PNG at the screen's density", async (page) => {
  await page.goto(address);
  await expectSummary(page, report());
  await settled(page);
  const plots = {
    "threshold-sweep": SWEEP,
    "precision-recall": "Precision against recall",
    histogram: "Scores",
    "rho-sweep": "Ranking against threshold",
  };
  for (const [file, title] of Object.entries(plots)) {
    const { name, bytes } = await download(page, `Download ${file} as PNG`);
    const width = await plot(page, title).locator("canvas").evaluate((canvas) => canvas.clientWidth);
    assert.deepEqual([name, bytes.toString("latin1", 1, 4), bytes.readUInt32BE(16)], [`${file}.png`, "PNG", 2 * width]);
    const colours = await page.evaluate(async (base64) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (one) => one.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return new Set(new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer)).size;
    }, bytes.toString("base64"));
    assert.ok(colours > 10, `${name} has ${colours} colours`);
  }
}, { deviceScaleFactor: 2 });

scenario("plots and tables download as CSV", async (page) => {
  await page.goto(`${clinic}#view=analysis&min-frequency=2`);
  await expectFigures(page, { Words: 8 });
  await settled(page);
  assert.ok((await csv(page, "threshold-sweep")).includes("Precision,0.5,0.875"));
  assert.ok((await csv(page, "rho-sweep")).includes("ρ by segments,0.5,0.8"));
  assert.match((await csv(page, "scorers"))[1], /^segments,0\.8,/);
  assert.deepEqual((await csv(page, "words")).slice(0, 2), ["word,mean_score,frequency,gold_share,score_less_gold", "stairs,0.95,2,1,-0.05"]);
  const bins = (await csv(page, "histogram")).map((line) => line.split(","));
  const total = (series) => bins.filter(([name]) => name === series).reduce((sum, bin) => sum + Number(bin[2]), 0);
  assert.deepEqual([total("Gold"), total("Not gold")], [12, 30]);
});

scenario("words sort, and lead to their occurrences in context", async (page) => {
  await page.goto(`${clinic}#view=analysis`);
  const words = rows(page, "Words").locator("button");
  await expectTexts(words, [".", "He"]);
  await enter(page, "Minimum frequency", 2);
  await expectTexts(words.first(), ["stairs"]);
  await button(page, "Word").click();
  const inOrder = [".", "He", "No", "alone", "cane", "climbs", "stairs", "walks"];
  await expectTexts(words, inOrder);
  await page.getByRole("columnheader", { name: /^Word/ }).getByRole("button").click();
  await expectTexts(words, inOrder.toReversed());

  await button(page, "cane").click();
  await expectTexts(rows(page, "Occurrences").locator("a"), ["gait", "missed"]);
  await expectTexts(rows(page, "Occurrences").locator("td:last-child"), ["yes", "no"]);
  await expectMatch(rows(page, "Occurrences").first(), /walks with a cane today/);
  await link(page, "missed").click();
  await expectTitle(page, "missed");
  await expectTexts(page.locator(".cursor"), ["cane"]);
});

scenario("one document is analysed alone", async (page) => {
  await page.goto(`${clinic}#view=document&doc=gait`);
  await link(page, "Analyse this document").click();
  await expectTitle(page, "Analysis of gait");
  await expectFigures(page, { "Best F2": 1, "At threshold": 0.35, "ROC AUC": 1 });
  await field(page, "Scope").selectOption("set");
  await expectSummary(page, evaluated(scratch("clinic.json"), "--lexicalization"));
});

scenario("above every score the sweep has no precision, as in hare eval", async (page) => {
  assert.equal(evaluated(scratch("clinic.json"), "--threshold=1").precision, null);
  await page.goto(`${clinic}#view=analysis`);
  await hover(page, SWEEP);
  const canvas = plot(page, SWEEP).locator("canvas");
  await canvas.hover({ position: { x: (await canvas.boundingBox()).width - 5, y: 100 } });
  await expectTexts(plot(page, SWEEP).locator(".readout"), ["Threshold 1.000 · F2 0.000 · Precision – · Recall 0.000"]);
});

scenario("the best threshold can be taken", async (page) => {
  const { best_f2, best_f2_threshold } = report();
  await page.goto(address);
  await button(page, "Use this threshold").click();
  await becomes(() => field(page, "Exact threshold").inputValue(), String(best_f2_threshold));
  await link(page, "Ranking").click();
  await expectFigures(page, { F2: best_f2 });
});

scenario("with blanks, a word's occurrences have the scores of its mean", async (page) => {
  await page.goto(`${clinic}#view=analysis&min-frequency=1&blanks=2`);
  await field(page, "Find a word").fill("WIT");
  await expectTexts(rows(page, "Words").locator("td").nth(1), ["0.800"]);
  await button(page, "with").click();
  await expectTexts(rows(page, "Occurrences").locator("td:nth-child(2)"), ["0.800"]);
  assert.deepEqual(await linked(page), { view: "analysis", "min-frequency": "1", blanks: "2" });
});

scenario("words sort by score less gold share", async (page) => {
  await page.goto(`${clinic}#view=analysis&min-frequency=2`);
  await button(page, "Score less gold").click();
  await expectTexts(rows(page, "Words").first().locator("td"), ["cane", "0.800", "2", "0.500", "0.300"]);
  await expectTexts(rows(page, "Words").last().locator("button"), ["climbs"]);
});

scenario("Back returns to the chosen word, and to the same place in the list", async (page) => {
  const text = Array.from({ length: 200 }, (_, at) => `w${100 + at}`).join(" ");
  await page.goto(`${published("wordy", scoresOf(WEIGHTS, [{ id: "wordy", text }]))}#view=analysis&min-frequency=1`);
  await button(page, "w100").waitFor();
  await group(page, "Words").evaluate((list) => list.scrollTo(0, 3400));
  await button(page, "w203").click();
  await link(page, "wordy").click();
  await expectTitle(page, "wordy");
  await page.goBack();
  await expectTexts(rows(page, "Occurrences").locator("mark"), ["w203"]);
  await becomes(() => group(page, "Words").evaluate((list) => list.scrollTop), 3400);
  assert.doesNotMatch(await page.evaluate(() => location.href + JSON.stringify(history.state)), /w203/);
});
