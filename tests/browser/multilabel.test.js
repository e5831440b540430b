import assert from "node:assert/strict";

import { LABELLED } from "./fixtures.js";
import { becomes, published, scenario, scratch } from "./harness.js";
import { button, enter, evaluated, expectFigures, expectMarks, expectTexts, field, group, linked, metrics } from "./page.js";
import { reader, token } from "./page.js";

const address = published("labelled", LABELLED);
const expectEvaluated = (page, ...flags) => expectFigures(page, metrics(evaluated(scratch("labelled.json"), ...flags)));

scenario("the menu finds and chooses labels", async (page) => {
  await page.goto(address);
  await expectEvaluated(page);
  await button(page, "Label: 2 of 2").click();
  await field(page, "Aid").uncheck();
  await expectEvaluated(page, "--labels=Gait");
  await field(page, "Find a label").fill("aid");
  await expectTexts(page.locator(".menu li .check"), ["Aid"]);
  await button(page, "Only Aid").click();
  await expectEvaluated(page, "--labels=Aid");
  assert.deepEqual(await linked(page), { label: "Aid" });
  await button(page, "All").click();
  await expectEvaluated(page);
  await page.keyboard.press("Escape");
  await becomes(() => page.locator(".menu").count(), 0);
});

scenario("a label takes its own threshold, until the slider sets them all", async (page) => {
  await page.goto(address);
  await button(page, "Label: 2 of 2").click();
  await enter(page, "Threshold of Aid", 0.75);
  await expectEvaluated(page, "--threshold=Aid=0.75");
  await page.reload();
  await expectFigures(page, { Precision: 1, Recall: 5 / 6 });
  await field(page, "Threshold").fill("0.85");
  await expectEvaluated(page, "--threshold=0.85");
  assert.deepEqual(await linked(page), { threshold: "0.85" });
});

scenario("overlapping labels are both named, and the token has a score for each", async (page) => {
  await page.goto(`${address}#view=document&doc=both`);
  await expectMarks(page, ["walks with ", "cane", "brace"]);
  const titles = await reader(page).locator("mark").evaluateAll((marks) => marks.map((mark) => mark.title));
  assert.deepEqual(titles, ["Gait", "Aid + Gait", "Aid"]);
  await expectTexts(reader(page).locator(".overlap"), ["cane"]);
  await token(page, "cane").click();
  await expectTexts(page.locator(".token > span:not(:last-child)"), ["Aid: raw 0.8000", "Gait: raw 0.7000"]);
});

scenario("each highlight names its label in words, in the text and in the ranking", async (page) => {
  const tags = (scope) => scope.locator("mark").evaluateAll((marks) => marks.map((mark) => getComputedStyle(mark, "::before").content));
  await page.goto(address);
  await becomes(() => tags(group(page, "Ranking")), ['"Gait"', '"Gait"']);
  await page.goto(`${address}#view=document&doc=both`);
  await becomes(() => tags(reader(page)), ['"Gait"', '"Aid"', '"Aid"']);
  await page.goto(`${address}#view=document&doc=both&label=Gait`);
  await becomes(() => tags(reader(page)), ['"Gait"']);
});

scenario("the analysis has a row for each label", async (page) => {
  await page.goto(`${address}#view=analysis`);
  const column = (number) => group(page, "By label").locator(`td:nth-child(${number})`);
  await expectTexts(column(1), ["Aid", "Gait", "Micro average", "Macro average"]);
  await expectTexts(column(2), ["0.500", "1.000", "0.833", "0.750"]);
});
