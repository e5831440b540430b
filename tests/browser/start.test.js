import assert from "node:assert/strict";

import { CLINIC, RANKED } from "./fixtures.js";
import { published, scenario, site } from "./harness.js";
import { button, expectFigures, expectMatch, expectRanking, expectTexts, field, link, linked } from "./page.js";

const empty = site("empty");

scenario("each set is listed with its size, provenance and gold, and leads to its ranking", async (page) => {
  const sets = [{ name: "first", provenance: { model: "trained on Tuesday" } }, { name: "second" }];
  await page.goto(`${published("clinic", { ...CLINIC, sets })}#view=start`);
  await expectTexts(page.locator(".sets h3"), ["first", "second"]);
  for (const fact of [/4 documents, 42 tokens/, /on every document/, /trained on Tuesday/]) {
    await expectMatch(page.locator(".sets li").first(), fact);
  }
  await link(page, "second").click();
  await expectRanking(page, ["missed", "gait", "brief", "quiet"]);
});

scenario("the demo loads, with two sets, and says that a model wrote it", async (page) => {
  await page.goto(empty);
  await expectTexts(page.locator("nav [aria-current]"), ["Start"]);
  assert.equal(await link(page, "Ranking").count(), 0);
  await button(page, "Load the demo").click();
  await expectFigures(page, { Documents: 60 });
  await expectMatch(page.locator(".demo"), /model-written and model-labelled/);
  assert.equal(await field(page, "Set").locator("option").count(), 2);
  assert.deepEqual(await linked(page), { data: "demo" });
});

scenario("a dropped file opens", async (page) => {
  await page.goto(empty);
  const dataTransfer = await page.evaluateHandle((json) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([json], "dropped.json"));
    return transfer;
  }, JSON.stringify(CLINIC));
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await expectRanking(page, RANKED);
});

scenario("the controls stand in the same place on every view", async (page) => {
  await page.goto(published("clinic", CLINIC));
  const places = () => Promise.all(["Set", "Threshold", "Blanks", "Smoothing"].map((name) => field(page, name).boundingBox()));
  const onRanking = await places();
  for (const view of ["Document", "Analysis", "Start"]) {
    await link(page, view).click();
    await expectTexts(page.locator("nav [aria-current]"), [view]);
    assert.deepEqual(await places(), onRanking);
  }
});
