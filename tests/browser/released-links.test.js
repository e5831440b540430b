// People keep links, so each one that a release could write must go on opening the same state.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { CLINIC, KD_EXPORT, LABELLED, WARD, WEIGHTS, multilabelOf } from "./fixtures.js";
import { becomes, scenario, scratch, site, write } from "./harness.js";
import { expectFigures, expectMarks, expectRanking, expectTexts, field, rows, settled } from "./page.js";

const LINKS = JSON.parse(readFileSync(new URL("../fixtures/v1/links.json", import.meta.url), "utf8"));

// Gold with a gap to collapse, and both kinds of transition, so that no smoothing needs a notice.
const gold = ["walks", "climbs"].map((word) => [word, "Mobility"]);
const gaps = multilabelOf({ Mobility: WEIGHTS.first }, [{ id: "gap", text: "walks then climbs", gold }]);
gaps.sets[0].labels[0].transitions = [[0.8, 0.2], [0.3, 0.7]];
gaps.documents[0].sets.m.labels.Mobility.transitions = [[0.2, 0.2, 0.2], [0.7, 0.7, 0.7]];

const address = site("released");
const files = { clinic: CLINIC, labelled: LABELLED, ward: WARD, kd: readFileSync(KD_EXPORT), gaps };
for (const [name, scores] of Object.entries(files)) write(`released/${name}.json`, scores);

const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);
const EXPECT = {
  view: (page, name) => expectTexts(page.locator("nav [aria-current=page]"), [name]),
  part: (page, name) => expectTexts(page.locator("nav [aria-current=true]"), [name]),
  fields: async (page, values) => {
    for (const [name, value] of Object.entries(values)) await becomes(() => field(page, name).evaluate(valueOf), value);
  },
  figures: expectFigures,
  ranking: expectRanking,
  scores: (page, texts) => expectTexts(rows(page, "Ranking").locator("td.score:not(.wide)"), texts),
  classes: (page, texts) => expectTexts(rows(page, "Ranking").locator("td.class"), texts),
  marks: expectMarks,
  cursor: (page, texts) => expectTexts(page.locator(".cursor"), texts),
  words: (page, texts) => expectTexts(rows(page, "Words").locator("button"), texts),
};

for (const { link, ...state } of LINKS) {
  scenario(`${link} opens with no notice`, async (page) => {
    await page.goto(address + link);
    const file = new URLSearchParams(link.slice(1)).get("file");
    if (file) await field(page, "Open files").setInputFiles(scratch(`released/${file}`));
    for (const [part, wanted] of Object.entries(state)) await EXPECT[part](page, wanted);
    await settled(page);
    assert.deepEqual(await page.locator(".message").allTextContents(), []);
  });
}
