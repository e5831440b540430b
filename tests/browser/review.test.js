// The Review view: what is marked is what was chosen, and the queue and its advice.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { scoresOf, WARD } from "./fixtures.js";
import { published, scenario, scratch } from "./harness.js";
import { button, csv, expectFigures, expectMatch, expectTexts, field, link, reader, rows, settled, token } from "./page.js";
import { hare } from "./programs.js";
import { advice, arrange, drag, expectMarked, expectQueue, expectReading, press, saved, start } from "./reviewing.js";

const address = `${published("ward", WARD)}#view=review&queue=fixed`;
const IDS = WARD.documents.map(({ id }) => id);
const reviewOf = (name, notes, weights = { walks: 0.9 }) => `${published(name, scoresOf({ first: weights }, notes))}#view=review`;
const records = (file) => readFileSync(file, "utf8").trim().split("\n").map((line) => JSON.parse(line));
const spansOf = ({ text, label }) => label.filter(([, , name]) => !name.startsWith("_")).map(([from, to]) => text.slice(from, to));

scenario("ten reviewed documents outlast a reload, and hare train takes their export", async (page) => {
  const isRelevant = (at) => at % 4 !== 3;
  await start(page, address);
  await expectFigures(page, { Read: "0 of 12" });
  for (const [at, id] of IDS.slice(0, 10).entries()) {
    await expectReading(page, id);
    await press(page, isRelevant(at) ? "nanry" : "x");
  }

  await page.reload();
  await expectFigures(page, { Read: "10 of 12", Found: 8 });
  const verdicts = IDS.map((_, at) => (at >= 10 ? "not read" : isRelevant(at) ? "relevant" : "not relevant"));
  assert.deepEqual(await csv(page, "queue"), ["rank,id,verdict,patient", ...IDS.map((id, at) => `${at + 1},${id},${verdicts[at]},P${at % 3}`)]);
  for (const [at, id] of IDS.slice(0, 4).entries()) {
    await start(page, `${address}&doc=${id}`, id);
    for (const kind of ["accepted", "rejected"]) await expectMarked(page, kind, isRelevant(at) ? ["walks far"] : []);
  }

  const lines = await saved(page, "JSON Lines");
  assert.deepEqual(records(lines).map(({ id }) => id), IDS.slice(0, 10));
  assert.deepEqual(spansOf(records(lines)[0]), ["walks far"]);
  assert.equal(hare("stats", await saved(page, "Label Studio"), "--json"), hare("stats", lines, "--json"));
  hare("train", lines, "--dev", lines, "--epochs", "2", "-o", scratch("model"));
  assert.match(readFileSync(scratch("model/model.json"), "utf8"), /"10 documents"/);
});

scenario("undo and redo outlast a change of view and a reload, and show their place", async (page) => {
  await start(page, address);
  await press(page, "n[");
  await expectMarked(page, "accepted", ["she walks far"]);
  await press(page, "}");
  await expectMarked(page, "rejected", ["far"]);
  await press(page, "x");
  await link(page, "Ranking").click();
  await link(page, "Review").click();
  await expectReading(page, "n01");
  await page.reload();
  await expectFigures(page, { Read: "1 of 12", Found: 0 });
  await press(page, "u");
  await expectReading(page, "n00");
  await expectMarked(page, "accepted", ["she walks"]);
  await press(page, "uu");
  await expectFigures(page, { Read: "0 of 12" });
  await page.reload();
  await expectReading(page, "n00");
  await press(page, "U");
  await expectMarked(page, "accepted", ["she walks far"]);
});

scenario("a slip is put right without a trace", async (page) => {
  await start(page, address);
  await press(page, "cc");
  await expectFigures(page, { Read: "0 of 12" });
  await press(page, "nad");
  await expectFigures(page, { Read: "0 of 12" });
  await press(page, "axkyk");
  await expectMarked(page, "accepted", ["walks far"]);
  await press(page, "jykc");
  await expectMatch(page.locator(".status"), /accept the relevant text first/);
  assert.equal(await page.getByLabel("Nothing else here is relevant (c)").isChecked(), false);
});

scenario("a drag inside a highlight, and a shift-click, mark what was selected", async (page) => {
  await start(page, address);
  await drag(page, token(page, "far"));
  await press(page, "a");
  await expectMarked(page, "accepted", ["far"]);
  await drag(page, token(page, "walks"));
  await press(page, "a");
  await expectMarked(page, "accepted", ["walks far"]);
  await token(page, "On").click({ position: { x: 1, y: 5 } });
  await token(page, "0x0").click({ modifiers: ["Shift"] });
  await press(page, "a");
  await expectMarked(page, "accepted", ["On day 0x0", "walks far"]);
  assert.deepEqual(spansOf(records(await saved(page, "JSON Lines"))[0]), ["On day 0x0", "walks far"]);
  await expectMatch(page.locator(".notices").first(), /Nothing is marked not relevant/);
});

scenario("a range across a line end is resized and unmarked cleanly", async (page) => {
  await start(page, reviewOf("lines", [{ id: "n00", text: "She walks far\nwith a cane." }]));
  await drag(page, token(page, "far"), token(page, "with"));
  await press(page, "a}");
  await expectMarked(page, "accepted", ["far"]);
  await press(page, "u");
  for (const word of ["far", "with"]) {
    await drag(page, token(page, word));
    await press(page, "d");
  }
  await expectMarked(page, "accepted", []);
  await expectFigures(page, { Read: "0 of 1" });
});

scenario("selecting all of a long note marks all of it", async (page) => {
  const text = `${"She walks a little further each day.\n".repeat(790)}The end.`;
  await start(page, reviewOf("long", [{ id: "n00", text }]));
  await reader(page).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await press(page, "a");
  assert.deepEqual(spansOf(records(await saved(page, "JSON Lines"))[0]), [text]);
});

scenario("a double click or a held key gives one verdict", async (page) => {
  await start(page, address);
  await button(page, "Relevant").dblclick({ delay: 60 });
  await settled(page);
  for (let repeat = 0; repeat < 6; repeat++) {
    await page.keyboard.down("x");
    await settled(page);
  }
  await page.keyboard.up("x");
  await expectReading(page, "n02");
  await expectFigures(page, { Read: "2 of 12", Found: 1 });
});

scenario("a half-read note is where reading goes on", async (page) => {
  await start(page, address);
  await press(page, "yna");
  await page.goto("about:blank");
  await start(page, address, "n01");
});

scenario("the queue is filtered, rolled up and ordered jointly as hare rank does it", async (page) => {
  await start(page, address);
  await arrange(page);
  await field(page, "Demote repeated text").check();
  const joint = JSON.parse(hare("rank", scratch("ward.json"), "--joint", "--json")).map(({ id }) => id);
  assert.notDeepEqual(joint, IDS);
  await expectQueue(page, joint);

  await field(page, "Demote repeated text").uncheck();
  await field(page, "Roll up by").selectOption("patient");
  await expectTexts(rows(page, "Review queue").locator("strong"), ["1. P0", "2. P1", "3. P2"]);
  await field(page, "Filter by").selectOption("patient");
  await field(page, "Value").selectOption("P2");
  await expectQueue(page, ["n02", "n05", "n08", "n11"]);
  await expectFigures(page, { Read: "0 of 4" });
  await press(page, "yxxx");
  await expectMatch(advice(page), /every document where patient is P2/);
}, { viewport: { width: 1440, height: 1400 } });

scenario("a copy is dimmed and linked, and a near copy shows its difference", async (page) => {
  const note = (id, speed, more) => ({ id, text: `Today she walks to the door alone.\nHer gait speed is ${speed} on the level track.${more}` });
  const weights = { walks: 0.9, gait: 0.9, speed: 0.9, is: 0.9, slow: 0.9, quick: 0.9, on: 0.9, the: 0.9, level: 0.9, climbs: 0.9 };
  await start(page, `${reviewOf("copies", [note("n00", "slow", "\nShe climbs."), note("n01", "quick", "")], weights)}&joint=true&doc=n01`, "n01");
  await expectMarked(page, "repeat", ["walks", "the"]);
  await expectTexts(page.locator(".repeats strong"), ["quick", "slow"]);
  await page.locator(".repeats a").first().click();
  await expectReading(page, "n00");
});

scenario("a filter with thousands of values is typed, in any letter case", async (page) => {
  const notes = Array.from({ length: 2100 }, (_, at) => ({ id: `n${at}`, text: `walks ${at}`, meta: { patient: `P${at}` } }));
  await start(page, `${reviewOf("many", notes)}&column=patient&doc=n0`, "n0");
  await page.getByPlaceholder("Type one of 2,100").fill("p999");
  await page.keyboard.press("Enter");
  await expectQueue(page, ["n999"]);
});

scenario("advice comes only from the head of the queue or a sample, and says so", async (page) => {
  await start(page, `${address}&doc=n04`, "n04");
  await press(page, "yxxxxxxx");
  await expectMatch(advice(page), /no advice on stopping yet.*not on the first unread.*random sample/s);
  await button(page, "Read a random sample").click();
  await press(page, "x");
  await expectMatch(advice(page), /Keep reading.*sample: 0 relevant of 1 document/s);
  await press(page, "xxx");
  await expectMatch(advice(page), /You have read every document/);
});

scenario("the roll-up gives no advice", async (page) => {
  await start(page, `${address}&group-by=patient`);
  await press(page, "yx");
  await expectMatch(advice(page), /no advice on stopping yet.*one group/s);
});

scenario("the verdicts and the project's menu are in sight on a laptop", async (page) => {
  await start(page, address);
  for (const name of ["Project", "Relevant", "Unsure"]) {
    const { y, height } = await button(page, name).boundingBox();
    assert.ok(y + height <= 800, `${name} is below the fold`);
  }
}, { viewport: { width: 1280, height: 800 } });
