// The page against figures that the original HARE's code computed.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

import { becomes, scenario, scratch, site } from "./harness.js";
import { expectFigures, metrics, rows } from "./page.js";
import { ROOT, hare } from "./programs.js";

const reference = (name) => path.join(ROOT, "../shared/expected/hare", name);
const skip = !existsSync(reference("eval.jsonl")) && "../shared is not beside the checkout";

function publish() {
  const scores = scratch("reference.json");
  hare("convert", reference("predictions.tsv"), "--transitions", reference("transitions.txt"), "--to", "scores", "-o", scores);
  return site("reference", scores);
}

scenario("the ranking matches eval.jsonl at every setting", async (page) => {
  const address = publish();
  const lines = readFileSync(reference("eval.jsonl"), "utf8").trim().split("\n");
  assert.equal(lines.length, 30);
  for (const wanted of lines.map((line) => JSON.parse(line))) {
    const { smoothing, threshold, blanks, model_scorer: scorer } = wanted;
    await page.goto(`${address}#${new URLSearchParams({ smoothing, threshold, blanks, "model-scorer": scorer })}`);
    await expectFigures(page, metrics(wanted));
  }
}, { skip });

scenario("the analysis matches analysis.json", async (page) => {
  const address = publish();
  const { lexicalization, ...wanted } = JSON.parse(readFileSync(reference("analysis.json"), "utf8"));
  await page.goto(address);
  await expectFigures(page, { Documents: wanted.documents, Accuracy: wanted.accuracy_at_half });
  await page.goto(`${address}#view=analysis`);
  await expectFigures(page, {
    "ROC AUC": wanted.roc_auc,
    "Best F2": wanted.best_f2,
    "At threshold": String(wanted.best_f2_threshold),
    Words: lexicalization.types,
    "Lexicalization ρ": lexicalization.spearman,
  });
  const cells = (all) => all.map((row) => [...row.cells].slice(0, 3).map((cell) => cell.textContent));
  await becomes(
    async () => (await rows(page, "Words").evaluateAll(cells)).slice(0, lexicalization.top.length),
    lexicalization.top.map(([word, score, count]) => [word, score.toFixed(3), String(count)]),
  );
}, { skip });
