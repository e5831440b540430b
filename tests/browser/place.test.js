// A link is the place: the address holds what is on show, and Back undoes one navigation.

import assert from "node:assert/strict";

import { CLINIC, NOTES, RANKED, UNLABELLED, WEIGHTS, scoresOf, span } from "./fixtures.js";
import { generated } from "./generated.js";
import { becomes, published, scenario, scratch, site, write } from "./harness.js";
import { enter, expectFigures, expectMarks, expectMatch, expectRanking, expectTexts, expectTitle, historyLength } from "./page.js";
import { field, group, isInSight, link, linked, rows, settled, token } from "./page.js";

const address = published("clinic", CLINIC);
const empty = site("empty");

scenario("stepping and clicking in a document write the place, and add no step", async (page) => {
  await page.goto(`${address}#view=document`);
  await becomes(() => linked(page), { view: "document", doc: "gait" });
  const before = await historyLength(page);
  await page.keyboard.press("n");
  await becomes(async () => (await linked(page)).at, "4");
  await token(page, "stairs").click();
  await becomes(async () => (await linked(page)).at, String(NOTES[1].text.indexOf("stairs")));
  assert.equal(await historyLength(page), before);
  await page.reload();
  await expectTexts(page.locator(".cursor"), ["stairs"]);
});

scenario("the document stays, for sender and receiver, when the settings put another first", async (page) => {
  for (const [view, title] of [["view=document", "gait"], ["view=analysis&scope=document", "Analysis of gait"]]) {
    await page.goto(`${address}#${view}`);
    await expectTitle(page, title);
    // At this threshold "brief" is first.
    await enter(page, "Exact threshold", 0.95);
    await becomes(async () => (await linked(page)).threshold, "0.95");
    await settled(page);
    await expectTitle(page, title);
    await page.reload();
    await expectTitle(page, title);
  }
});

scenario("a link opens at its place, however far down that is", async (page) => {
  const text = Array.from({ length: 900 }, (_, at) => `Line w${at} has nothing of note in it.`).join("\n");
  const long = published("long", scoresOf(WEIGHTS, [{ id: "long", text }]));
  for (const word of ["w75", "w110", "w899"]) {
    await page.goto("about:blank");
    await page.goto(`${long}#view=document&doc=long&at=${text.indexOf(`${word} `)}`);
    await expectTexts(page.locator(".cursor"), [word]);
    await becomes(() => isInSight(page.locator(".cursor")), true);
  }
});

scenario("Back returns to the scroll of the ranking, the errors and the word list, and to the chosen word", async (page) => {
  const scrollOf = (list) => group(page, list).evaluate((frame) => frame.scrollTop);
  const leaveAndReturn = async (list, leaveBy) => {
    const top = await scrollOf(list);
    assert.ok(top > 0);
    await rows(page, leaveBy).locator("a").nth(4).click();
    await page.locator(".reader").waitFor();
    await page.goBack();
    await becomes(() => scrollOf(list), top);
  };
  const scroll = async (list) => {
    await rows(page, list).nth(5).waitFor();
    await group(page, list).evaluate((frame) => frame.scrollTo(0, 580));
    await settled(page);
  };
  const many = published("generated", generated(100, 40));
  for (const [view, list] of [["", "Ranking"], ["#view=compare&part=errors", "Errors"]]) {
    await page.goto(many + view);
    await scroll(list);
    await leaveAndReturn(list, list);
  }

  await link(page, "Analysis").click();
  await scroll("Words");
  await rows(page, "Words").locator("button").nth(5).click();
  const chosen = page.locator("button.word[aria-pressed=true]");
  const word = await chosen.textContent();
  await leaveAndReturn("Words", "Occurrences");
  await expectTexts(chosen, [word]);
  await becomes(() => page.locator("main").evaluate((main) => main.scrollTop > 0), true);
  assert.equal(typeof (await page.evaluate(() => history.state)), "number");
});

scenario("a run of arrow keys on the slider is one step", async (page) => {
  await page.goto(address);
  await field(page, "Threshold").focus();
  const before = await historyLength(page);
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("ArrowRight");
  await becomes(() => linked(page), { threshold: "0.55" });
  assert.equal(await historyLength(page), before + 1);
  await page.goBack();
  await becomes(() => field(page, "Threshold").inputValue(), "0.5");
});

scenario("Back and Forward move between files opened from disk, even two of one name", async (page) => {
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(scratch("clinic.json"));
  await expectRanking(page, RANKED);
  await page.goBack();
  await expectTexts(page.locator("header nav a"), ["Start"]);
  await page.goForward();
  await expectRanking(page, RANKED);

  await link(page, "Start").click();
  await field(page, "Open files").setInputFiles(write("other/clinic.json", scoresOf(WEIGHTS, NOTES.slice(0, 1))));
  await expectRanking(page, ["brief"]);
  await page.evaluate(() => history.go(-2));
  await expectRanking(page, RANKED);
  await page.evaluate(() => history.go(2));
  await expectRanking(page, ["brief"]);
});

scenario("added sets and gold are in the link, which asks for them after a reload", async (page) => {
  const paper = write("paper.json", scoresOf({ paper: WEIGHTS.second }, NOTES.map(({ id, text }) => ({ id, text }))));
  const record = ({ id, text, gold }) => JSON.stringify({ id, text, label: gold.map((phrase) => span(text, phrase)) });
  const gold = write("gold.jsonl", NOTES.map(record).join("\n"));
  await page.goto(`${published("unlabelled", UNLABELLED)}#view=start`);
  for (const [at, file] of [gold, paper].entries()) {
    await field(page, "Add files").setInputFiles(file);
    await becomes(() => page.evaluate(() => location.hash.split("added=").length - 1), at + 1);
  }
  await field(page, "Set").selectOption("paper");
  await link(page, "Document").click();
  await expectMarks(page, ["transfers", "stands", "kneels", "cane"]);

  await page.reload();
  await expectMatch(page.locator(".notices"), /made with further files added.*There is no set "paper"/);
  await field(page, "Heat map").check();
  assert.equal((await linked(page)).set, "paper");
  await field(page, "Add the file again").setInputFiles(paper);
  await expectMarks(page, ["transfers", "stands", "kneels", "cane"]);
  await expectMatch(page.locator(".notices"), /made with further files added/);
  await field(page, "Add the file again").setInputFiles(gold);
  await expectFigures(page, { "Gold segments": 4 });
  await expectTexts(page.locator(".notices p"), []);
});

scenario("each set keeps its own settings, and each scorer its own row classes", async (page) => {
  const expectField = (name, value) => becomes(() => field(page, name).inputValue(), value);
  await page.goto(`${address}#set=second`);
  await enter(page, "Exact threshold", 0.85);
  await field(page, "Model scorer").selectOption("density");
  await page.getByText("Row classes").click();
  await enter(page, "Least score of High", 0.2);

  await field(page, "Set").selectOption("first");
  await expectFigures(page, { Segments: 6, Precision: 7 / 8 });
  await field(page, "Model scorer").selectOption("sum");
  await expectField("Least score of High", "150");

  await page.reload();
  await field(page, "Set").selectOption("second");
  await expectField("Exact threshold", "0.85");
  await expectField("Model scorer", "density");
  await expectField("Least score of High", "0.2");
});
