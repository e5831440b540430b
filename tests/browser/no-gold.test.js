import assert from "node:assert/strict";

import { NOTES, RANKED, UNLABELLED, span } from "./fixtures.js";
import { becomes, published, scenario, scratch, site, viewer, write } from "./harness.js";
import { expectFigures, expectMarks, expectMatch, expectRanking, expectTexts, field, figures, link, reader } from "./page.js";

const address = published("unlabelled", UNLABELLED);
const record = ({ id, text, gold }) => JSON.stringify({ id, text, label: gold.map((phrase) => span(text, phrase)) });
const corpus = write("gold.jsonl", NOTES.map(record).join("\n"));
const WITH_GOLD = { Precision: 7 / 8, Recall: 7 / 12 };

scenario("what needs gold is absent, and each view says how to add it", async (page) => {
  const expectOnly = async (names) => {
    await becomes(async () => Object.keys(await figures(page)), names);
    await expectMatch(page.locator("main"), /need gold, which is a labelled corpus/);
  };
  await page.goto(`${address}#order=gold&classes-by=gold`);
  await expectRanking(page, RANKED);
  await expectOnly(["Documents", "Segments"]);
  await expectTexts(page.locator("th"), ["Rank", "Document", "Where", "Class", "Score"]);

  await link(page, "Document").click();
  await expectMarks(page, ["walks", "cane", "climbs stairs"]);
  await expectOnly(["Predicted segments", "Predicted tokens", "Tokens"]);
  assert.equal(await reader(page).locator("u").count(), 0);

  await link(page, "Analysis").click();
  await expectOnly(["Words"]);
  await expectTexts(page.locator(".plot h2"), ["Scores"]);
});

scenario("gold is added under Start", async (page) => {
  await page.goto(`${address}#view=start`);
  await field(page, "Add files").setInputFiles(corpus);
  await expectMatch(page.locator(".sets"), /on every document/);
  await link(page, "Ranking").click();
  await expectFigures(page, WITH_GOLD);
});

scenario("gold is added with --gold", async (page) => {
  await page.goto(await viewer(scratch("unlabelled.json"), "--gold", corpus));
  await expectFigures(page, WITH_GOLD);
});

scenario("documents with neither scores nor gold stay on Start, until scores are added", async (page) => {
  const plain = write("plain.jsonl", NOTES.map(({ id, text }) => JSON.stringify({ id, text })).join("\n"));
  await page.goto(site("empty"));
  await field(page, "Open files").setInputFiles(plain);
  await field(page, "Add files").waitFor();
  assert.equal(await link(page, "Ranking").count(), 0);
  assert.equal(await field(page, "Threshold").count(), 0);
  await expectTexts(page.locator(".notices p"), []);
  await field(page, "Add files").setInputFiles(scratch("unlabelled.json"));
  await expectRanking(page, RANKED);
});
