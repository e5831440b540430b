// Text that looks like markup or a formula must stay text.

import assert from "node:assert/strict";

import { multilabelOf } from "./fixtures.js";
import { offlineFile, scenario, viewer, write } from "./harness.js";
import { button, csv, expectMatch, expectRanking, expectTexts, expectTitle, link, reader, rows, token } from "./page.js";

const markup = (place) => `</script>"><img src=x onerror="console.error('${place}')">&amp;`;
const [ID, LABEL, SET, META] = ["id", "label", "set", "meta"].map(markup);
const TEXT = `She walks ${markup("text")} <!-- and = <b>rests</b>`;
const FORMULA = "=1+2";

const scores = multilabelOf({ [LABEL]: { walks: 0.9, "<": 0.9, img: 0.9 }, "@other": { walks: 0.8 } }, [
  { id: ID, text: TEXT, gold: [["walks", LABEL]] },
  { id: FORMULA, text: "No change.", gold: [] },
]);
scores.sets = [{ ...scores.sets[0], name: SET, provenance: { [META]: META } }];
scores.documents = scores.documents.map((one) => ({ ...one, meta: { [META]: META }, sets: { [SET]: one.sets.m } }));
const file = write("markup.json", scores);

const ways = { "hare view": () => viewer(file), "an exported file": () => offlineFile("markup.html", file) };

for (const [way, address] of Object.entries(ways)) {
  scenario(`markup in a text, id, label, set or metadata stays text in ${way}`, async (page) => {
    const expectNoElement = async () => assert.equal(await page.locator("img, b, main script").count(), 0);
    await page.goto(`${await address()}#min-frequency=1`);
    await expectRanking(page, [ID, FORMULA]);
    await button(page, "Label: 2 of 2").click();
    await expectTexts(page.locator(".menu .check"), [LABEL, "@other"]);
    await expectNoElement();
    await page.keyboard.press("Escape");

    await link(page, ID).click();
    await page.reload();
    await expectTitle(page, ID);
    await expectTexts(reader(page), [TEXT]);
    await expectTexts(page.locator("aside .facts :is(dt, dd)"), [META, META]);
    assert.equal(await reader(page).locator("mark").last().getAttribute("title"), LABEL);
    await token(page, "walks").click();
    await expectTexts(page.locator(".token > :last-child"), [`gold: ${LABEL}`]);
    await expectNoElement();

    await link(page, "Analysis").click();
    await button(page, "img").click();
    await expectMatch(rows(page, "Occurrences"), /<img src=x/);
    await expectNoElement();

    await link(page, "Start").click();
    await expectTexts(page.locator(".sets h3"), [SET]);
    await expectNoElement();
  });
}

scenario("markup in a link stays text", async (page) => {
  await page.goto(`${await viewer(file)}#${new URLSearchParams({ file: markup("file"), view: markup("view") })}`);
  await expectTexts(page.locator(".message strong"), [markup("file")]);
  await expectMatch(page.locator(".notices"), /<img src=x/);
  assert.equal(await page.locator("img").count(), 0);
});

scenario("a CSV cell that starts like a formula gets an apostrophe", async (page) => {
  await page.goto(`${await viewer(file)}#min-frequency=1`);
  assert.match((await csv(page, "ranking"))[2], /^2,'=1\+2,/);
  await link(page, "Analysis").click();
  await button(page, "walks").waitFor();
  assert.ok((await csv(page, "words")).some((line) => line.startsWith("'=,")));
  assert.match((await csv(page, "labels"))[2], /^'@other,/);
});
