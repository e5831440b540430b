// No test here touches the mouse, or moves the focus by script.

import assert from "node:assert/strict";

import { CLINIC, KD_EXPORT, LABELLED, RANKED, WARD } from "./fixtures.js";
import { generated } from "./generated.js";
import { becomes, published, scenario, scratch, site } from "./harness.js";
import { button, expectFigures, expectMarks, expectRanking, expectTexts, expectTitle, field, link, linked } from "./page.js";
import { reader, rows, settled } from "./page.js";

const address = published("clinic", CLINIC);
const hasFocus = (locator) => locator.evaluateAll((all) => all.includes(document.activeElement));

/** Tabs to `target`, which must then show its focus, and presses `keys`. */
async function use(page, target, ...keys) {
  const isBehind = await target.evaluate((one) => one.compareDocumentPosition(document.activeElement) === Node.DOCUMENT_POSITION_FOLLOWING);
  for (let presses = 0; !(await hasFocus(target)); presses++) {
    assert.ok(presses < 80, `Tab never reaches ${target}`);
    await page.keyboard.press(isBehind ? "Shift+Tab" : "Tab");
    // A long list draws its next rows once it has scrolled.
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const outline = await target.evaluate((one) => getComputedStyle(one.closest(".button") ?? one).outlineStyle);
  assert.notEqual(outline, "none", `${target} does not show its focus`);
  for (const key of keys) await page.keyboard.press(key);
}

for (const width of [390, 1440]) {
  const viewport = { width, height: 844 };

  scenario(`a file is opened, ranked, read and analysed at ${width} px`, async (page) => {
    await page.goto(site("empty"));
    const chooser = page.waitForEvent("filechooser");
    await use(page, field(page, "Open files"), "Space");
    await (await chooser).setFiles(scratch("clinic.json"));
    await expectRanking(page, RANKED);

    await use(page, field(page, "Order by"), "ArrowDown");
    await expectRanking(page, ["missed", "gait", "brief", "quiet"]);
    await use(page, field(page, "Search"), ..."pain");
    await expectRanking(page, ["gait"]);
    await use(page, link(page, "gait"), "Enter");
    await expectTitle(page, "gait");

    await use(page, reader(page), "n", "ArrowRight");
    await expectTexts(page.locator(".inspector strong"), ["with"]);
    await use(page, field(page, "Blanks"), "ArrowUp", "ArrowUp");
    await expectMarks(page, ["walks with a cane", "climbs stairs"]);
    await use(page, field(page, "Threshold"), "End");
    await expectMarks(page, []);

    await use(page, link(page, "Analysis"), "Enter");
    await settled(page);
    await use(page, page.getByRole("img", { name: "Precision, recall and F2" }), "ArrowLeft", "ArrowLeft", "Enter");
    await becomes(async () => (await linked(page)).threshold, "0.48");
    await use(page, button(page, "He"), "Enter");
    await use(page, rows(page, "Occurrences").locator("a").last(), "Enter");
    await expectTitle(page, "missed");
  }, { viewport });

  scenario(`two sets are compared at ${width} px`, async (page) => {
    await page.goto(`${address}#view=compare`);
    await use(page, button(page, "Find best settings"), "Enter");
    await use(page, button(page, "Use these"), "Enter");
    await becomes(async () => "threshold" in (await linked(page)), true);
    await use(page, link(page, "Documents"), "Enter");
    await use(page, field(page, "One difference view"), "Space");
    await use(page, reader(page), "n");
    await page.locator(".cursor").waitFor();
    await use(page, link(page, "Errors"), "Enter");
    await use(page, rows(page, "Errors").locator("a").first(), "Enter");
    await becomes(async () => (await linked(page)).view, "document");
  }, { viewport });

  scenario(`a review is made and saved at ${width} px`, async (page) => {
    await page.goto(`${published("ward", WARD)}#view=review`);
    await use(page, page.getByText("Arrange the list"), "Enter");
    await use(page, field(page, "Roll up by"), "ArrowDown");
    await page.locator("td.group").first().waitFor();
    await settled(page);
    await use(page, link(page, "n03"), "Enter");
    await expectTexts(page.locator("[data-reviewing]"), ["n03"]);
    await use(page, reader(page), "n", "a");
    await expectTexts(page.locator("mark.accepted"), ["walks far"]);
    await use(page, button(page, "Relevant"), "Enter");
    await expectFigures(page, { Read: "1 of 12" });
    await use(page, button(page, "Project"), "Enter");
    const [saved] = await Promise.all([page.waitForEvent("download"), use(page, button(page, "Save marks"), "Enter")]);
    assert.equal(saved.suggestedFilename(), "marks.json");
  }, { viewport });

  scenario(`eHealth-KD errors are filtered at ${width} px`, async (page) => {
    await page.goto(site("kd", KD_EXPORT));
    await use(page, field(page, "Kind of error"), "ArrowDown");
    await expectTexts(page.locator(".sentences h3"), []);
    await use(page, field(page, "Kind of error"), "ArrowDown");
    await use(page, page.locator(".sentences .across"));
  }, { viewport });

  scenario(`the label menu opens, and gives the focus back, at ${width} px`, async (page) => {
    await page.goto(published("labelled", LABELLED));
    await use(page, button(page, "Label: 2 of 2"), "Enter");
    await use(page, field(page, "Aid"), "Space", "Escape");
    await expectFigures(page, { Segments: 2 });
    await becomes(() => hasFocus(button(page, "Label: Gait")), true);
  }, { viewport });
}

scenario("a control keeps the focus while it changes the page", async (page) => {
  await page.goto(address);
  for (const name of ["Set", "Smoothing", "Model scorer", "Gold scorer", "Order by"]) {
    await use(page, field(page, name), "ArrowDown");
    await settled(page);
    assert.ok(await hasFocus(field(page, name)), `${name} lost the focus`);
  }
  await use(page, link(page, "Document"), "Enter");
  await settled(page);
  assert.ok(await hasFocus(link(page, "Document")), "the tab lost the focus");
});

scenario("Tab goes on through rows that were not yet drawn", async (page) => {
  await page.goto(published("generated", generated(100, 5)));
  await use(page, rows(page, "Ranking").locator("a").first());
  for (let row = 0; row < 40; row++) {
    await page.keyboard.press("Tab");
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  assert.equal(await page.evaluate(() => document.activeElement.closest("tr")?.cells[0].textContent), "41");
});
