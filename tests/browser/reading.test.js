// Moving from the ranking into a document, with keys, a search and a small screen.

import assert from "node:assert/strict";

import { CLINIC, LABELLED, WEIGHTS, scoresOf } from "./fixtures.js";
import { becomes, eventually, published, scenario, scratch, site } from "./harness.js";
import { button, expectMatch, expectRanking, expectTexts, expectTitle, field, link, rows, settled } from "./page.js";

const address = published("clinic", CLINIC);
const focused = (page) => page.evaluate(() => `${document.activeElement.tagName} ${document.activeElement.textContent}`);

scenario("after a choice in a menu, n and p go to segments and leave the menu alone", async (page) => {
  await page.goto(`${address}#view=document&doc=gait`);
  await field(page, "Smoothing").focus();
  await page.keyboard.press("p");
  await expectTexts(page.locator(".cursor"), ["climbs"]);
  assert.equal(await field(page, "Smoothing").inputValue(), "none");
});

scenario("holding a key repeats a step, but not a switch", async (page) => {
  await page.goto(`${address}#view=document&doc=gait`);
  await expectTitle(page, "gait");
  for (const key of ["h", "n"]) {
    await page.keyboard.down(key);
    await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  await expectTexts(page.locator(".cursor"), ["cane"]);
  assert.ok(await field(page, "Heat map").isChecked());
});

scenario("opening a file or a note puts the focus on its title", async (page) => {
  await page.goto(site("empty"));
  await field(page, "Open files").focus();
  await field(page, "Open files").setInputFiles(scratch("clinic.json"));
  await becomes(() => focused(page), "H1 Ranking");
  await link(page, "missed").press("Enter");
  await becomes(() => focused(page), "H1 missed");
});

scenario("a search carries into reading: its matches are marked, and j keeps to them", async (page) => {
  await page.goto(address);
  await field(page, "Search").fill("Climbs STAIRS");
  await expectRanking(page, ["gait", "brief"]);
  await link(page, "gait").click();
  await expectTexts(page.locator(".found"), ["climbs", "stairs"]);
  await expectTexts(page.locator(".cursor"), ["climbs"]);
  await page.keyboard.press("j");
  await expectTitle(page, "brief");
  await expectMatch(page.locator(".heading"), /2 of 2/);
  await button(page, "Clear the search").click();
  await expectMatch(page.locator(".heading"), /3 of 4/);
  await expectTexts(page.locator(".found"), []);
});

scenario("the legend has each label in the colour of its highlights", async (page) => {
  const colour = (mark) => mark.evaluate((one) => getComputedStyle(one).backgroundColor);
  await page.goto(`${published("labelled", LABELLED)}#view=document&doc=both`);
  await expectTexts(page.locator(".legend mark"), ["Aid", "Gait"]);
  for (const label of ["Aid", "Gait"]) {
    assert.equal(await colour(page.locator(".legend mark").getByText(label)), await colour(page.locator(`.reader mark[title=${label}]`)));
  }
});

scenario("at 390 px excerpts show their highlight, and a note opens with its title and Next segment in sight", async (page) => {
  const text = "The patient was seen again on the ward this morning and walks the length of the corridor with ease.";
  const notes = Array.from({ length: 30 }, (_, at) => ({ id: `n${10 + at}`, text, gold: ["corridor"] }));
  const own = published("narrow", scoresOf(WEIGHTS, notes));
  const isWithin = (inner, outer) => inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width;
  for (const [view, list] of [["#view=compare&part=errors", "Errors"], ["#", "Ranking"]]) {
    await page.goto(own + view);
    const cell = rows(page, list).first().locator("td.document");
    await eventually(async () => assert.ok(isWithin(await cell.locator("mark").boundingBox(), await cell.boundingBox())));
    assert.ok(await cell.locator("mark").evaluate((mark) => mark.scrollWidth <= mark.clientWidth), `${list} cuts it short`);
  }
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await link(page, "n18").click();
  await expectTitle(page, "n18");
  await settled(page);
  for (const part of [page.locator("h1"), button(page, "Next segment")]) {
    const { y, height } = await part.boundingBox();
    assert.ok(y >= 0 && y + height <= 667, `${part} is at ${y}`);
  }
}, { viewport: { width: 390, height: 667 } });
