import assert from "node:assert/strict";

import { CLINIC, NOTES, WEIGHTS, scoresOf } from "./fixtures.js";
import { becomes, eventually, published, scenario } from "./harness.js";
import { enter, expectFigures, expectMarks, expectMatch, expectTexts, expectTitle } from "./page.js";
import { field, isInSight, link, linked, reader, settled, token } from "./page.js";

const address = published("clinic", CLINIC);
const gait = `${address}#view=document&doc=gait`;
const filler = "Nothing of note was seen on this day.\n".repeat(300);
const long = published("long", scoresOf(WEIGHTS, [{ id: "long", text: `${filler}He stands and walks.\n${filler}` }]));

scenario("the text keeps its spacing, with one highlight per segment and gold underlined", async (page) => {
  await page.goto(address);
  await link(page, "gait").click();
  await expectMarks(page, ["walks", "cane", "climbs stairs"]);
  await becomes(() => reader(page).innerText(), NOTES[1].text);
  assert.equal((await reader(page).locator("u").allTextContents()).join(""), "walks with a caneclimbs stairs");
  assert.equal(await reader(page).locator("u").first().evaluate((u) => getComputedStyle(u).textDecorationLine), "underline");
  await expectMatch(page.locator("aside"), /Northfield/);
  await expectFigures(page, { "Predicted segments": 3, "Gold segments": 2, Tokens: 17, Precision: 1, Recall: 4 / 6 });
});

scenario("highlights follow the threshold and blanks, and never cross a line", async (page) => {
  await page.goto(gait);
  await field(page, "Threshold").fill("0.4");
  await expectMarks(page, ["walks with", "cane", "climbs stairs"]);
  await enter(page, "Blanks", 9);
  await expectMarks(page, ["walks with a cane", "climbs stairs"]);
});

scenario("a token shows its raw and smoothed score, on a click or from the arrow keys", async (page) => {
  await page.goto(gait);
  const facts = page.locator(".inspector .token > *");
  await token(page, "cane").click();
  await expectTexts(facts, ["cane", "raw 0.8000", "gold: Mobility"]);
  await page.keyboard.press("ArrowRight");
  await expectTexts(facts, ["today", "raw 0.0500", "not gold"]);
  await field(page, "Smoothing").selectOption("viterbi");
  await token(page, "She").click();
  // A line's first token: 0.1 × 0.05 / (0.1 × 0.05 + 0.9 × 0.95).
  await expectTexts(facts, ["She", "raw 0.0500, smoothed 0.0058", "not gold"]);
  await expectMatch(page.locator(".notices"), /no transition matrix/);
});

scenario("keys go through the segments and the documents", async (page) => {
  await page.goto(gait);
  await expectTitle(page, "gait");
  for (const [key, word] of [["n", "walks"], ["n", "cane"], ["n", "climbs"], ["n", "walks"], ["p", "climbs"]]) {
    await page.keyboard.press(key);
    await expectTexts(page.locator(".cursor"), [word]);
  }
  for (const [key, id] of [["j", "missed"], ["j", "brief"], ["k", "missed"]]) {
    await page.keyboard.press(key);
    await expectTitle(page, id);
  }
});

scenario("the heat map shades each token by its score", async (page) => {
  await page.goto(gait);
  const shade = (word) => reader(page).getByText(word, { exact: true }).first().evaluate((span) => getComputedStyle(span).backgroundColor);
  const shades = async () => new Set(await Promise.all(["She", "with", "stairs"].map(shade))).size;
  await field(page, "Heat map").check();
  await becomes(shades, 3);
  await page.keyboard.press("h");
  await becomes(() => reader(page).locator("[class*='heat-']").count(), 0);
});

scenario("changing set keeps the document, though the ranking changes", async (page) => {
  await page.goto(`${address}#view=document`);
  await expectTitle(page, "gait");
  await field(page, "Set").selectOption("second");
  await expectMarks(page, ["cane"]);
  await expectTitle(page, "gait");
});

scenario("changing set keeps the place in a long document", async (page) => {
  await page.goto(`${long}#view=document`);
  await expectTitle(page, "long");
  await page.keyboard.press("n");
  await becomes(() => isInSight(page.locator(".cursor")), true);
  await settled(page);
  const before = await token(page, "walks").boundingBox();
  await field(page, "Set").selectOption("second");
  await expectMarks(page, ["stands"]);
  await settled(page);
  assert.deepEqual(Math.round((await token(page, "walks").boundingBox()).y), Math.round(before.y));
  await expectTexts(page.locator(".cursor"), ["walks"]);
});

scenario("a click on the minimap goes to that part of the document", async (page) => {
  await page.goto(`${long}#view=document`);
  await page.locator(".minimap").click();
  await eventually(async () => assert.ok(await isInSight(page.locator(".cursor"))));
  const share = await eventually(async () => Number((await linked(page)).at ?? assert.fail()) / (await reader(page).textContent()).length);
  assert.ok(Math.abs(share - 0.5) < 0.03, `the cursor is ${share} of the way through`);
});
