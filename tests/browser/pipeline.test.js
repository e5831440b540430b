// From a labelled corpus to the page, with a real model.

import assert from "node:assert/strict";
import path from "node:path";

import { becomes, scenario, scratch, viewer, write } from "./harness.js";
import { addressOf, button, enter, evaluated, expectFigures, expectMatch, field, metrics, reader, rows } from "./page.js";
import { ROOT, hare, run } from "./programs.js";

const notes = run("python3", path.join(ROOT, "scripts/demo_corpus.py")).trim().split("\n");
const [model, scores] = [scratch("model"), scratch("scores.json")];
hare("train", write("train.jsonl", notes.slice(0, 30).join("\n")), "--epochs", "3", "--seed", "1", "-o", model);
hare("predict", model, write("test.jsonl", notes.slice(30, 42).join("\n")), "-o", scores);

scenario("the page shows what hare eval prints as the settings move", async (page) => {
  await page.goto(await viewer(scores));
  await expectFigures(page, metrics(evaluated(scores)));

  // The model chooses its own recommendations, so the walk starts from fixed settings.
  await field(page, "Smoothing").selectOption("none");
  await enter(page, "Blanks", 0);
  const settings = { smoothing: "none", blanks: 0 };
  const seen = new Set();
  const expectAt = async (change) => {
    const flags = Object.entries(Object.assign(settings, change)).map(([name, value]) => `--${name}=${value}`);
    const wanted = metrics(evaluated(scores, ...flags));
    assert.ok(!seen.has(JSON.stringify(wanted)), `${flags} changes no figure, so it tests nothing`);
    seen.add(JSON.stringify(wanted));
    await expectFigures(page, wanted);
  };
  await field(page, "Threshold").fill("0.3");
  await expectAt({ threshold: 0.3 });
  await enter(page, "Exact threshold", 0.1234);
  await expectAt({ threshold: 0.1234 });
  await enter(page, "Blanks", 5);
  await expectAt({ blanks: 5 });
  await field(page, "Smoothing").selectOption("viterbi");
  await expectAt({ smoothing: "viterbi" });

  await button(page, "Recommended").click();
  await expectFigures(page, metrics(evaluated(scores)));
});

scenario("a segment from predict --explain shows its rationale", async (page) => {
  const explained = scratch("explained.json");
  const best = JSON.parse(hare("rank", scores, "--json"))[0].id;
  const note = notes.find((line) => JSON.parse(line).id === best);
  hare("predict", model, write("one.jsonl", note), "--explain", "-o", explained);
  const [{ text, sets }] = JSON.parse(hare("convert", explained, "--to", "scores", "-o", "-")).documents;
  const { rationales } = Object.values(Object.values(sets)[0].labels)[0];
  const { segment, words } = rationales.find((rationale) => rationale.words.length > 0);
  const wanted = words.map(([[start, end]]) => [...text].slice(start, end).join(""));

  await page.goto(await viewer(explained));
  await rows(page, "Ranking").locator("a").click();
  await page.goto(`${await addressOf(page)}&at=${segment[0]}`);
  await expectMatch(page.locator(".why"), /^The score falls without/);
  const said = await page.locator(".why").textContent();
  assert.deepEqual([...said.matchAll(/“(.+?)”/g)].map(([, word]) => word), wanted);
  await becomes(async () => (await reader(page).locator(".ringed").allTextContents()).sort(), wanted.toSorted());
});
