// A link gives its view back: where it was scrolled to, and on its files in whatever order they are opened.

import assert from "node:assert/strict";

import { NOTES, WEIGHTS, scoresOf, span } from "./fixtures.js";
import { generated } from "./generated.js";
import { becomes, eventually, published, scenario, site, write } from "./harness.js";
import { addressOf, button, enter, expectFigures, expectMatch, expectRanking, expectTexts, field, group, link, linkedWithScroll, reader } from "./page.js";
import { rows, settled, token } from "./page.js";

const empty = site("empty");
const runs = ["first", "second"].map((run) => write(`${run}.json`, scoresOf({ static: WEIGHTS[run] }, NOTES)));
const scrollOf = (locator) => locator.evaluate((frame) => frame.scrollTop);

async function visit(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
}

scenario("a link holds how far a list and a page are scrolled, until their view is left", async (page) => {
  await page.goto(published("many", generated(100, 40)));
  await rows(page, "Ranking").nth(5).waitFor();
  await group(page, "Ranking").evaluate((frame) => frame.scrollTo(0, 580));
  await becomes(() => linkedWithScroll(page), { "scroll.ranking-list": "580" });
  await enter(page, "Blanks", 2);
  await becomes(async () => (await linkedWithScroll(page)).blanks, "2");
  await visit(page, await addressOf(page));
  await becomes(() => scrollOf(group(page, "Ranking")), 580);
  await expectTexts(page.locator(".notices p"), []);

  await link(page, "Analysis").click();
  await rows(page, "Words").first().waitFor();
  await page.locator("main").evaluate((main) => main.scrollTo(0, 200));
  await becomes(() => linkedWithScroll(page), { view: "analysis", blanks: "2", "scroll.analysis": "200" });
  await visit(page, await addressOf(page));
  await becomes(() => scrollOf(page.locator("main")), 200);
});

scenario("a link opens at the text that was in sight, on another screen and away from the cursor", async (page) => {
  const text = Array.from({ length: 900 }, (_, at) => `Line w${at} has nothing of note in it, though it does go on.`).join("\n");
  await page.goto(`${published("long", scoresOf(WEIGHTS, [{ id: "long", text }]))}#view=document&doc=long&at=5`);
  await expectTexts(page.locator(".cursor"), ["w0"]);
  await settled(page);
  await settled(page);
  await reader(page).evaluate((frame) => frame.scrollTo(0, 3000));
  await becomes(async () => "scroll.text" in (await linkedWithScroll(page)), true);
  const address = await addressOf(page);
  const offset = Number(address.match(/scroll\.text=(\d+)/)[1]);
  await page.setViewportSize({ width: 420, height: 900 });
  await visit(page, address);
  const word = `w${text.slice(0, offset).split("\n").length + 1}`;
  await eventually(async () => {
    const [inner, outer] = await Promise.all([token(page, word), reader(page)].map((one) => one.boundingBox()));
    assert.ok(inner.y > outer.y && inner.y < outer.y + outer.height / 2, `${inner.y} in ${outer.y}`);
  });
});

/** Each way to open two files again. The first of a way is picked on Start, and any other where the page asks. */
const ways = ([one, other]) => [[[one, other]], [[other, one]], [[one], [other]], [[other], [one]]];

async function reopen(page, address, [first, later]) {
  await visit(page, address);
  await field(page, "Open files").setInputFiles(first);
  if (later) await field(page, "Add the file again").setInputFiles(later);
}

scenario("a link on two files of scores gives the same view, however they are opened again", async (page) => {
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(runs.toReversed());
  await enter(page, "Exact threshold", 0.75);
  await expectFigures(page, { Segments: 2 });
  await becomes(async () => (await linkedWithScroll(page)).threshold, "0.75");
  const address = await addressOf(page);
  for (const way of ways(runs)) {
    await reopen(page, address, way);
    await expectTexts(field(page, "Set").locator("option"), ["static", "static-2"]);
    await expectFigures(page, { Segments: 2 });
    await expectTexts(page.locator(".notices p"), []);
    assert.equal(await addressOf(page), address);
  }
  await reopen(page, address, [[runs[0]]]);
  await button(page, "Do without").click();
  await expectTexts(page.locator(".notices p"), []);
  await expectRanking(page, ["gait", "missed", "brief", "quiet"]);
});

scenario("gold and predicted spans keep their roles, however they are opened again", async (page) => {
  const spans = (name, phrases) => write(name, JSON.stringify({ id: "a", text: NOTES[0].text, label: phrases.map((one) => span(NOTES[0].text, one)) }));
  const files = [spans("gold.jsonl", ["climbs stairs"]), spans("guess.jsonl", ["climbs"])];
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(files[0]);
  await link(page, "Ranking").click();
  await field(page, "Add predicted spans").setInputFiles(files[1]);
  await expectFigures(page, { Precision: 1, Recall: 0.5 });
  const address = await addressOf(page);
  for (const way of ways(files)) {
    await reopen(page, address, way);
    await expectFigures(page, { Precision: 1, Recall: 0.5 });
  }
});

scenario("an unknown key, and a set to compare with that is not open, each get a notice", async (page) => {
  await page.goto(`${empty}#file=first.json&view=compare&treshold=0.3&versus=absent`);
  await field(page, "Open files").setInputFiles(runs);
  await expectMatch(page.locator(".notices"), /key "treshold" is unknown.*no set "absent" to compare with/);
});
