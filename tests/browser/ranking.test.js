import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { CLINIC, RANKED } from "./fixtures.js";
import { becomes, published, scenario, scratch } from "./harness.js";
import { button, download, enter, expectFigures, expectMatch, expectRanking, expectTexts, field, rows } from "./page.js";
import { hare } from "./programs.js";

const address = published("clinic", CLINIC);
const column = (page, number) => rows(page, "Ranking").locator(`td:nth-child(${number})`);
const [RANK, CLASS, SCORE, GOLD_RANK, GOLD_SCORE] = [1, 4, 5, 6, 7];

scenario("rows show both ranks and scores, the best snippet and where it lies", async (page) => {
  await page.goto(address);
  await expectRanking(page, RANKED);
  await expectTexts(column(page, SCORE), ["3 (4)", "2 (2)", "1 (2)", "0 (0)"]);
  await expectTexts(column(page, GOLD_RANK), ["2", "1", "3", "4"]);
  await expectTexts(column(page, GOLD_SCORE), ["2 (6)", "4 (4)", "1 (2)", "0 (0)"]);
  await expectTexts(page.locator(".excerpt mark:visible"), ["climbs stairs", "walks", "climbs stairs"]);
  await expectFigures(page, { Documents: 4, Segments: 6, Precision: 7 / 8, Recall: 7 / 12, "Spearman's ρ": 0.8 });
  const filled = (paths) => paths.map((path) => path.getBBox().width / path.ownerSVGElement.viewBox.baseVal.width);
  assert.deepEqual((await page.locator(".strip .model").evaluateAll(filled)).slice(2), [1, 0]);
});

scenario("a row's address, for a new tab, follows its document and the settings", async (page) => {
  await page.goto(address);
  const first = rows(page, "Ranking").locator("a").first();
  const expectAddress = (wanted) => becomes(() => first.getAttribute("href"), wanted);
  await expectAddress("#view=document&doc=gait");
  await field(page, "Search").fill("quiet");
  await expectAddress("#view=document&doc=quiet");
  await enter(page, "Blanks", 2);
  await expectAddress("#view=document&doc=quiet&blanks=2");
});

scenario("search covers ids, text and metadata, in any case, and keeps the ranks", async (page) => {
  await page.goto(address);
  for (const [words, ids] of [["QUIET", ["quiet"]], ["northfield", ["gait"]], ["Climbs stairs", ["gait", "brief"]]]) {
    await field(page, "Search").fill(words);
    await expectRanking(page, ids);
  }
  await expectTexts(column(page, RANK), ["1", "3"]);
  await field(page, "Search").fill("wheelchair");
  await expectMatch(page.locator("main"), /No document matches/);
  await field(page, "Search").fill("");
  await expectRanking(page, RANKED);
});

scenario("the order follows either side and its scorer", async (page) => {
  await page.goto(address);
  await field(page, "Model scorer").selectOption("density");
  await expectRanking(page, ["brief", "gait", "missed", "quiet"]);
  await expectTexts(column(page, SCORE), ["1.000", "0.235", "0.111", "0.000"]);
  await field(page, "Model scorer").selectOption("sum");
  await expectTexts(column(page, SCORE), ["4.65", "2.50", "1.65", "0.25"]);
  await field(page, "Order by").selectOption("gold");
  await expectRanking(page, ["missed", "gait", "brief", "quiet"]);
  await field(page, "Gold scorer").selectOption("density");
  await expectRanking(page, ["brief", "gait", "missed", "quiet"]);
});

scenario("row classes take new thresholds and colours, by model or by gold", async (page) => {
  await page.goto(address);
  await page.getByText("Row classes").click();
  await enter(page, "Least score of High", 3);
  await enter(page, "Least score of Some", 2);
  await expectTexts(column(page, CLASS), ["High", "Some", "Little", "None"]);
  await field(page, "Colour of High").fill("#ff0000");
  const isRed = (cells) => cells.map((cell) => getComputedStyle(cell).boxShadow.includes("rgb(255, 0, 0)"));
  await becomes(() => column(page, CLASS).evaluateAll(isRed), [true, false, false, false]);
  await field(page, "Classes by").selectOption("gold");
  await expectTexts(column(page, CLASS), ["Some", "High", "Little", "None"]);
  await button(page, "Reset classes").click();
  await expectTexts(column(page, CLASS), ["Little", "Little", "Little", "None"]);
});

scenario("a number out of range is put back", async (page) => {
  await page.goto(`${address}#threshold=0.3&blanks=1`);
  for (const [name, typed, kept] of [["Exact threshold", 7, "0.3"], ["Blanks", -1, "1"], ["Blanks", 2.5, "1"]]) {
    await enter(page, name, typed);
    await becomes(() => field(page, name).inputValue(), kept);
  }
});

scenario("the CSV is the file that hare rank writes", async (page) => {
  hare("rank", scratch("clinic.json"), "--threshold", "0.3", "-o", scratch("ranking.csv"));
  await page.goto(`${address}#threshold=0.3`);
  const { bytes } = await download(page, "Download ranking as CSV");
  assert.equal(bytes.toString(), readFileSync(scratch("ranking.csv"), "utf8"));
});
