// What is selected with the pointer stays selected, and is what gets marked.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { WEIGHTS, scoresOf } from "./fixtures.js";
import { becomes, published, scenario } from "./harness.js";
import { expectMarks, expectTexts, field, reader, settled, token } from "./page.js";
import { saved } from "./reviewing.js";

const SHORT = "🙂𝒜 first\r\nline\0here\rthen he climbs stairs slowly today.";
const LONG = Array.from({ length: 760 }, (_, at) => `🙂 Line w${at} has nothing of note in it.\r\n`).join("") + "End";
const notes = [{ id: "short", text: SHORT }, { id: "long", text: LONG }];
const address = published("notes", scoresOf({ first: WEIGHTS.first }, notes));

const selected = (page) => page.evaluate(() => getSelection().toString());

async function open(page, view, id, word) {
  await page.goto(`${address}#view=${view}&doc=${id}`);
  await token(page, word).boundingBox();
  await settled(page);
}

/** A point just inside a word's left or right edge. */
async function edge(page, word, side) {
  const { x, y, width, height } = await token(page, word).boundingBox();
  return [side === "left" ? x + 1 : x + width - 1, y + height / 2];
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
  await settled(page);
}

async function shiftClick(page, point) {
  await page.keyboard.down("Shift");
  await page.mouse.click(...point);
  await page.keyboard.up("Shift");
  await settled(page);
}

async function scrollToEnd(page) {
  await becomes(async () => {
    await reader(page).evaluate((text) => text.scrollTo(0, text.scrollHeight));
    await settled(page);
    const [word, frame] = await Promise.all([token(page, "End"), reader(page)].map((one) => one.boundingBox()));
    return word.height > 0 && word.y + word.height <= frame.y + frame.height;
  }, true);
}

/** Accepts the selection, and gives the text of each span that the export then holds. */
async function accept(page) {
  await page.keyboard.press("a");
  const { text, label } = JSON.parse(readFileSync(await saved(page, "JSON Lines")));
  return label.filter(([, , name]) => name === "relevant").map(([from, to]) => [...text].slice(from, to).join(""));
}

scenario("a drag over one word of a highlight marks that word alone", async (page) => {
  await open(page, "review", "short", "stairs");
  await drag(page, await edge(page, "stairs", "left"), await edge(page, "stairs", "right"));
  assert.equal(await selected(page), "stairs");
  assert.deepEqual(await accept(page), ["stairs"]);
});

scenario("a shift-click marks all that lies back to the click before it", async (page) => {
  await open(page, "review", "short", "stairs");
  await page.mouse.click(...(await edge(page, "slowly", "right")));
  await shiftClick(page, await edge(page, "he", "left"));
  assert.deepEqual(await accept(page), ["he climbs stairs slowly"]);
});

scenario("a shift-click reaches across text that was never marked up", async (page) => {
  await open(page, "review", "long", "w2");
  await page.mouse.click(...(await edge(page, "w2", "left")));
  await scrollToEnd(page);
  await shiftClick(page, await edge(page, "w758", "right"));
  assert.deepEqual(await accept(page), [LONG.slice(LONG.indexOf("w2 "), LONG.indexOf("w758") + 4)]);
});

for (const [where, focus] of [["the text", reader], ["the whole page", (page) => page.getByRole("link", { name: "Review" })]]) {
  scenario(`selecting all of ${where} marks all of a long note`, async (page) => {
    await open(page, "review", "long", "w2");
    await focus(page).press("ControlOrMeta+a");
    assert.deepEqual(await accept(page), [LONG]);
  });
}

scenario("a drag from outside the text marks only what is inside", async (page) => {
  await open(page, "review", "short", "stairs");
  const { x, y, height } = await page.locator("[data-reviewing] bdi").boundingBox();
  await drag(page, [x + 1, y + height / 2], await edge(page, "first", "right"));
  assert.deepEqual(await accept(page), ["🙂𝒜 first"]);
});

scenario("a selection outlasts new highlights", async (page) => {
  await open(page, "document", "short", "stairs");
  await drag(page, await edge(page, "he", "left"), await edge(page, "slowly", "right"));
  await page.evaluate(() => (location.hash += "&threshold=0.9"));
  await expectMarks(page, ["stairs"]);
  assert.equal(await field(page, "Threshold").inputValue(), "0.9");
  assert.equal(await selected(page), "he climbs stairs slowly");
});

scenario("a selection does not pass to the next document", async (page) => {
  await open(page, "document", "short", "stairs");
  await drag(page, await edge(page, "he", "left"), await edge(page, "slowly", "right"));
  await page.keyboard.press("j");
  await expectTexts(page.locator("h1"), ["long"]);
  await token(page, "w2").boundingBox();
  assert.equal(await selected(page), "");
});
