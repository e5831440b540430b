// The Compare view, against what `hare compare` prints.
import assert from "node:assert/strict";
import { CLINIC, LABELLED, NOTES, UNLABELLED, WEIGHTS, scoresOf } from "./fixtures.js";
import { becomes, eventually, published, scenario, scratch } from "./harness.js";
import { button, csv, enter, expectFigures, expectMatch, expectTable, expectTexts, expectTitle, field } from "./page.js";
import { group, link, linked, reader, rows } from "./page.js";
import { hare } from "./programs.js";

const address = `${published("clinic", CLINIC)}#view=compare`;
const compared = (...args) => JSON.parse(hare("compare", scratch("clinic.json"), ...args, "--json"));
const expectSets = (page, sets) => Promise.all(["Settings", "Ranking", "Tokens and spans"].map((name) => expectTable(page, name, sets)));

scenario("the summary has the figures and intervals of hare compare", async (page) => {
  const report = compared();
  await page.goto(address);
  await expectSets(page, report.sets);
  const cells = [report.f2, report.spearman].flatMap(({ delta, low, high }) => [delta, low, high].map((one) => one.toFixed(3)));
  await expectTexts(group(page, "Difference").locator("td.number"), cells);
  assert.equal((await csv(page, "tagging-by-set")).length, 3);
  for (const name of ["F2 against threshold", "Precision against recall", "Reliability"]) await page.getByRole("img", { name }).waitFor();
});

scenario("the controls move the chosen set alone, until settings are shared", async (page) => {
  const [usual, moved] = [compared().sets, compared("--threshold", "0.75").sets];
  assert.notEqual(usual[1].f2, moved[1].f2);
  await page.goto(address);
  await enter(page, "Exact threshold", 0.75);
  await expectSets(page, [moved[0], usual[1]]);
  await field(page, "Same settings for all sets").check();
  await expectSets(page, moved);
  await page.goBack();
  await expectSets(page, [moved[0], usual[1]]);
});

scenario("the best settings are those of hare compare, and can be taken", async (page) => {
  const [best] = compared("--set", "first", "--find-best", "f2").best;
  await page.goto(address);
  await button(page, "Find best settings").click();
  const { threshold, blanks, smoothing } = best;
  await expectFigures(page, { Threshold: threshold, Blanks: blanks, Smoothing: smoothing, "In sample": best.in_sample, "Cross-validated": best.cross_validated });
  await button(page, "Use these").click();
  await expectTexts(group(page, "Tokens and spans").locator("tbody tr:first-child td:nth-child(5)"), [best.in_sample.toFixed(3)]);
  await field(page, "Set").selectOption("second");
  await expectTexts(button(page, "Use these"), []);
});

scenario("documents sort by disagreement, and show side by side or as one difference", async (page) => {
  await page.goto(`${address}&part=documents`);
  await expectTexts(rows(page, "Documents by disagreement").locator("a"), ["missed", "gait", "brief", "quiet"]);
  await expectTexts(group(page, "Text by the first set").locator("mark"), ["walks", "cane"]);
  await expectTexts(group(page, "Text by the second set").locator("mark"), ["transfers", "stands", "kneels", "cane"]);
  await field(page, "One difference view").check();
  const tagged = () => reader(page).locator("mark").evaluateAll((marks) => marks.map((mark) => `${mark.textContent} ${mark.dataset.tag}`));
  await becomes(tagged, ["transfers second", "stands second", "kneels second", "walks first", "cane "]);
  await button(page, "Next").click();
  await expectMatch(page.locator(".reading h2").first(), /^gait \(2 of 4\)/);
});

scenario("sets whose tokens differ are compared by character", async (page) => {
  const sets = { words: { starts: [0], ends: [7], scores: [0.9] }, pieces: { starts: [0, 4], ends: [4, 7], scores: [0.9, 0.1] } };
  const scores = { ...CLINIC, sets: [{ name: "words" }, { name: "pieces" }], documents: [{ id: "one", text: "walking", sets }] };
  await page.goto(`${published("pieces", scores)}#view=compare&part=documents&difference=true`);
  await expectTexts(reader(page).locator("mark.agreed"), ["walk"]);
  await expectTexts(reader(page).locator("mark[data-tag=words]"), ["ing"]);
});

scenario("the two sides scroll together", async (page) => {
  await page.goto(`${published("long", scoresOf(WEIGHTS, [{ id: "long", text: NOTES[2].text.repeat(100) }]))}#view=compare&part=documents`);
  const [first, second] = ["first", "second"].map((side) => group(page, `Text by the ${side} set`));
  await first.hover();
  await page.mouse.wheel(0, 900);
  await eventually(async () => {
    const tops = await Promise.all([first, second].map((side) => side.evaluate((frame) => frame.scrollTop)));
    assert.ok(tops[0] > 800 && Math.abs(tops[0] - tops[1]) < 30, `${tops}`);
  });
});

scenario("errors are listed as hare compare lists them, and lead to their place", async (page) => {
  const { errors } = compared("--set", "first", "--errors", "99");
  const count = (kind) => errors.filter((error) => error.kind === kind).length;
  await page.goto(`${address}&part=errors`);
  await expectFigures(page, { Missed: count("missed"), Spurious: count("spurious"), Boundary: count("boundary") });
  await expectTexts(rows(page, "Errors").locator("td.where"), errors.map(({ word }) => word));
  await field(page, "Kind").selectOption("spurious");
  await expectTexts(rows(page, "Errors").locator("mark"), ["cane"]);
  await rows(page, "Errors").locator("a").click();
  await expectTitle(page, "missed");
  await expectTexts(page.locator(".cursor"), ["cane"]);
});

scenario("buckets are those of hare compare", async (page) => {
  await page.goto(address);
  await link(page, "Buckets").click();
  for (const by of ["span-length", "document-length", "clinic"]) {
    await field(page, "Bucket by").selectOption(by);
    await expectTable(page, "By bucket", compared("--by", by).buckets);
  }
  assert.deepEqual(await linked(page), { view: "compare", part: "buckets", bucket: "clinic" });
});

scenario("without gold, documents still compare and the rest says what it needs", async (page) => {
  await page.goto(`${published("unlabelled", UNLABELLED)}#view=compare`);
  await expectMatch(page.locator("main"), /need gold/);
  await link(page, "Documents").click();
  await expectTexts(group(page, "Text by the first set").locator("mark"), ["walks", "cane"]);
});

scenario("the verdict, the columns and the downloads name the sets", async (page) => {
  const notes = Array.from({ length: 12 }, (_, at) => ({ id: `n${at}`, text: "He walks home.", gold: ["walks"] }));
  const own = published("uneven", scoresOf({ good: { walks: 0.9 }, poor: { home: 0.9 } }, notes));
  for (const [chosen, column] of [["good", "poor less good"], ["poor", "good less poor"]]) {
    await page.goto(`${own}#view=compare&set=${chosen}`);
    await expectTexts(group(page, "Difference").locator("th").nth(1), [column]);
    await expectTexts(group(page, "Difference").locator("td:last-child"), ["good is better", "no interval"]);
    assert.match((await csv(page, "difference")).join("\n"), new RegExp(`${column}[^]*good is better`));
  }
  await link(page, "Documents").click();
  await expectTexts(group(page, "Documents by disagreement").locator("th.number"), ["poor", "good"]);
  assert.deepEqual((await csv(page, "ranks")).slice(0, 2), ["Id,Rank by poor,Rank by good", "n0,1,1"]);
  await page.getByRole("img", { name: "Rank against rank" }).press("ArrowLeft");
  await expectMatch(page.locator(".readout"), /^n\d+ · Rank by poor \d+ · Rank by good \d+$/);
});

scenario("one resampling group gives no verdict", async (page) => {
  const notes = NOTES.map((note) => ({ ...note, meta: { ward: "A" } }));
  await page.goto(`${published("ward", scoresOf(WEIGHTS, notes))}#view=compare&group-by=ward`);
  await expectTexts(group(page, "Difference").locator("td:last-child"), ["no interval", "no interval"]);
  await expectMatch(page.locator("main"), /only one ward to resample/);
});

scenario("a set that lacks the chosen label is left out, and nothing wins", async (page) => {
  const scores = structuredClone(LABELLED);
  scores.sets.push({ name: "plain" });
  for (const { sets } of scores.documents) sets.plain = { starts: sets.m.starts, ends: sets.m.ends, ...sets.m.labels.Gait };
  const own = published("lacking", scores);
  await page.goto(`${own}#view=compare&label=Aid`);
  await expectTexts(group(page, "Tokens and spans").locator("td:first-child"), ["m"]);
  await expectMatch(page.locator("main"), /"plain" is left out, since it has no label "Aid"/);
  await expectTexts(group(page, "Difference"), []);
  await page.goto(`${own}#view=compare&label=Aid&set=plain&part=errors`);
  await expectTexts(page.locator("main table"), []);
  await expectMatch(page.locator("main"), /"plain" is left out/);
});

scenario("each error has its label", async (page) => {
  await page.goto(`${published("labelled", LABELLED)}#view=compare&part=errors`);
  await expectTexts(rows(page, "Errors").locator("td.kind bdi"), ["Gait", "Aid"]);
  assert.match((await csv(page, "errors"))[2], /^m,both,Aid,spurious,/);
});

scenario("a legend of long names wraps, and the plot makes room", async (page) => {
  const names = [1, 2, 3].map((seed) => `${"clinical-encoder-fine-tuned-".repeat(3)}seed-${seed}`);
  const sets = Object.fromEntries(names.map((name) => [name, WEIGHTS.first]));
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    Object.assign(window, { ends: {} });
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      if (text.includes("seed-")) Reflect.get(window, "ends")[text.slice(-6)] = x + this.measureText(text).width <= this.canvas.width;
      fillText.call(this, text, x, y);
    };
  });
  await page.goto(`${published("long-names", scoresOf(sets, NOTES))}#view=compare`);
  await becomes(() => page.evaluate("ends"), { "seed-1": true, "seed-2": true, "seed-3": true });
  assert.equal(await page.locator(".frame .pointer").first().evaluate((line) => line.style.top), "66px");
});

scenario("Back returns to the same place among the errors", async (page) => {
  const notes = Array.from({ length: 99 }, (_, at) => ({ id: `n${at}`, text: "He walks home.", gold: [] }));
  await page.goto(`${published("wrong", scoresOf(WEIGHTS, notes))}#view=compare&part=errors`);
  await link(page, "n0").waitFor();
  await group(page, "Errors").evaluate((list) => list.scrollTo(0, 2900));
  await link(page, "n53").click();
  await expectTitle(page, "n53");
  await page.goBack();
  await becomes(() => group(page, "Errors").evaluate((list) => list.scrollTop), 2900);
});
