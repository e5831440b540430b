import assert from "node:assert/strict";

import { CLINIC, RANKED } from "./fixtures.js";
import { becomes, published, scenario, scratch, site } from "./harness.js";
import { addressOf, button, enter, expectFigures, expectMarks, expectMatch, expectRanking, expectTexts, expectTitle, historyLength } from "./page.js";
import { field, fragment, link, linked, rows, settled } from "./page.js";

const address = published("clinic", CLINIC);

/** All that a reader would notice: the text and every field's value. */
const appearance = (page) =>
  page.evaluate(() => [
    document.body.textContent,
    [...document.querySelectorAll("input, select")].map((one) => (one.type === "checkbox" ? one.checked : one.value)),
  ]);

async function expectRoundTrip(page) {
  await settled(page);
  const other = await page.context().newPage();
  await other.goto(await addressOf(page));
  await becomes(() => appearance(other), await appearance(page));
  await other.close();
}

scenario("a link restores every setting on every view", async (page) => {
  await page.goto(address);
  const chosen = { Set: "second", Smoothing: "viterbi", "Model scorer": "sum", "Gold scorer": "density", "Order by": "gold" };
  for (const [name, value] of Object.entries(chosen)) await field(page, name).selectOption(value);
  await field(page, "Threshold").fill("0.25");
  await enter(page, "Blanks", 2);
  await page.getByText("Row classes").click();
  await field(page, "Classes by").selectOption("gold");
  await enter(page, "Least score of High", 3);
  await expectRoundTrip(page);

  await link(page, "missed").click();
  await field(page, "Heat map").check();
  await expectRoundTrip(page);

  await link(page, "Analyse this document").click();
  await enter(page, "Minimum frequency", 1);
  await button(page, "Count").click();
  await expectRoundTrip(page);
  // Links that people have saved hold these keys.
  assert.equal(
    (await fragment(page)).replace(/&scroll\.[^&]*/g, ""),
    "#view=analysis&set=second&doc=missed&threshold=0.25&blanks=2&smoothing=viterbi&model-scorer=sum" +
      "&gold-scorer=density&order=gold&classes=3:0b6270,0.1:4fb3bf,0.01:c2dde0" +
      "&classes-by=gold&heat=true&scope=document&min-frequency=1&words-by=frequency",
  );
});

scenario("defaults are left out", async (page) => {
  await page.goto(`${address}#set=first&threshold=0.3&blanks=1`);
  await field(page, "Threshold").fill("0.5");
  await becomes(() => linked(page), { blanks: "1" });
});

scenario("back and forward retrace the steps", async (page) => {
  await page.goto(address);
  await link(page, "gait").click();
  await enter(page, "Blanks", 2);
  await expectMarks(page, ["walks with a cane", "climbs stairs"]);
  await page.goBack();
  await expectMarks(page, ["walks", "cane", "climbs stairs"]);
  assert.equal(await field(page, "Blanks").inputValue(), "0");
  await page.goBack();
  await expectRanking(page, RANKED);
  await page.goForward();
  await page.goForward();
  await expectMarks(page, ["walks with a cane", "climbs stairs"]);
});

scenario("the figures follow a drag of the slider, which adds one history entry", async (page) => {
  await page.goto(address);
  const { x, y, width, height } = await field(page, "Threshold").boundingBox();
  const before = await historyLength(page);
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 5 });
  await expectFigures(page, { Segments: 0, Precision: null });
  await page.mouse.move(x + width / 4, y + height / 2, { steps: 5 });
  await expectFigures(page, { Segments: 5 });
  await page.mouse.up();
  await becomes(() => historyLength(page), before + 1);
  await page.goBack();
  await expectFigures(page, { Segments: 6 });
  assert.equal(await field(page, "Threshold").inputValue(), "0.5");
});

scenario("a bad value falls back to its default, with a notice", async (page) => {
  const bad = ["threshold=7", "threshold=NaN", "blanks=-1", "blanks=99999", "smoothing=magic", "view=map", "classes=1:red"];
  for (const part of bad) {
    await page.goto(`${address}#${part}&model-scorer=sum`);
    await expectTexts(page.locator(".notices p"), [`The link's ${part} is not valid, so the default is used.`]);
    await expectFigures(page, { Segments: 6, Precision: 7 / 8 });
    assert.equal(await field(page, "Model scorer").inputValue(), "sum");
  }
  for (const key of ["set", "doc", "label"]) {
    await page.goto(`${address}#view=document&${key}=no-such-${key}`);
    await expectMatch(page.locator(".notices"), new RegExp(`"no-such-${key}"`));
    await expectTitle(page, "gait");
  }
});

scenario("a link made on a local file asks for it, then restores the view", async (page) => {
  await page.goto(site("empty"));
  await field(page, "Open files").setInputFiles(scratch("clinic.json"));
  await field(page, "Set").selectOption("second");
  await field(page, "Threshold").fill("0.75");
  await link(page, "missed").click();
  await expectTitle(page, "missed");
  await page.reload();
  await expectMatch(page.locator("main"), /This view was of files on this computer/);
  await field(page, "Open files").setInputFiles(scratch("clinic.json"));
  await expectMarks(page, ["transfers", "stands"]);
});

scenario("no link or title holds a word of the text", async (page) => {
  const expectNoWord = async () => {
    const addresses = await page.evaluate(() => [document.title, location.href, ...[...document.links].map((a) => a.href)]);
    assert.deepEqual(addresses.filter((one) => one.includes("cane")), []);
  };
  await page.goto(`${address}#min-frequency=2`);
  await field(page, "Search").fill("cane");
  await expectRanking(page, ["gait", "missed"]);
  await expectNoWord();
  await link(page, "Analysis").click();
  await button(page, "cane").click();
  await expectTexts(rows(page, "Occurrences").locator("a"), ["gait", "missed"]);
  await expectNoWord();
  await link(page, "gait").click();
  await expectTexts(page.locator(".cursor"), ["cane"]);
  await expectNoWord();
});
