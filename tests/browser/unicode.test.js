// Offsets count code points, so a slip shows as a highlight on the wrong characters.

import assert from "node:assert/strict";

import { scoresOf } from "./fixtures.js";
import { published, scenario } from "./harness.js";
import { expectFigures, expectMarks, expectMatch, expectTexts, expectTitle, link, reader, token } from "./page.js";

const NOTES = [
  { id: "emoji 🙂", text: "🙂🙂 𝒜 family 👨‍👩‍👧 then walks home", gold: ["👨‍👩‍👧", "walks"] },
  { id: "crlf", text: "First line\r\n\r\nHe walks\r\nwalks home\r\n", gold: ["walks"], marks: ["walks", "walks"] },
  { id: "病历", text: "患者𠮷可以步行十米。", gold: ["步行"] },
  { id: "ملف&1=#", text: "المريض يمشي بعصا", gold: ["يمشي"] },
];
const BLANK = [{ id: "empty", text: "", gold: [] }, { id: "spaces", text: " \n ", gold: [] }];
const weights = Object.fromEntries(["walks", "👨‍👩‍👧", "步", "行", "يمشي"].map((word) => [word, 0.9]));
const notes = [...NOTES.map(({ id, text, gold }) => ({ id, text, gold })), ...BLANK];
const address = published("unicode", scoresOf({ m: weights }, notes));

for (const { id, text, gold, marks = gold } of NOTES) {
  scenario(`highlights and gold fall on the right characters in ${id}`, async (page) => {
    await page.goto(address);
    await link(page, id).click();
    await page.reload();
    await expectTitle(page, id);
    await expectMarks(page, marks);
    await expectTexts(reader(page).locator("u"), gold);
    assert.equal((await reader(page).textContent()).replaceAll("\r\n", "\n"), text.replaceAll("\r\n", "\n"));
  });
}

scenario("right-to-left text starts at the right", async (page) => {
  await page.goto(address);
  await link(page, NOTES[3].id).click();
  const [first, last, frame] = await Promise.all([token(page, "المريض"), token(page, "بعصا"), reader(page)].map((one) => one.boundingBox()));
  assert.ok(first.x > last.x && last.x > frame.x + frame.width / 2, `words at ${first.x} and ${last.x}`);
});

scenario("an empty document says so, and its keys and analysis do no harm", async (page) => {
  for (const { id } of BLANK) {
    await page.goto(`${address}#view=document&doc=${id}&model-scorer=density&smoothing=viterbi`);
    await expectTitle(page, id);
    await expectMatch(page.locator("main"), /This document is empty/);
    await expectFigures(page, { Tokens: 0, "Predicted segments": 0 });
    for (const key of ["n", "p", "h", "ArrowRight"]) await reader(page).press(key);
    await page.locator(".minimap").click();
    await link(page, "Analyse this document").click();
    await expectTitle(page, `Analysis of ${id}`);
    await expectFigures(page, { Words: 0 });
  }
});
