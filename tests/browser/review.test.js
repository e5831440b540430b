// The Review view: marks, where they are kept, and what they export as.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { WARD } from "./fixtures.js";
import { becomes, published, scenario, scratch, write } from "./harness.js";
import { button, download, expectFigures, expectMatch, expectTexts, field, reader, rows, settled, token } from "./page.js";
import { hare } from "./programs.js";

const address = `${published("ward", WARD)}#view=review`;
const IDS = WARD.documents.map(({ id }) => id);

const expectReading = (page, id) => expectTexts(page.locator("[data-reviewing]"), [id]);
const expectQueue = (page, ids) => expectTexts(rows(page, "Review queue").locator("a"), ids);
const expectMarked = (page, kind, texts) => expectTexts(reader(page).locator(`mark.${kind}`), texts);
const stored = (page) => page.evaluate(() => Object.entries(localStorage));

async function start(page, from = address) {
  await page.goto(from);
  await expectReading(page, "n00");
}

async function press(page, keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

scenario("ten reviewed documents outlast a reload, and hare train takes their export", async (page) => {
  const isRelevant = (at) => at % 4 !== 3;
  await start(page);
  await expectFigures(page, { Read: "0 of 12" });
  for (const [at, id] of IDS.slice(0, 10).entries()) {
    await expectReading(page, id);
    await press(page, isRelevant(at) ? "nanry" : "x");
  }

  await page.reload();
  await expectFigures(page, { Read: "10 of 12", Relevant: 8 });
  await expectTexts(rows(page, "Review queue").locator("td.verdict"), IDS.map((_, at) => (at >= 10 ? "" : isRelevant(at) ? "✓ yes" : "✗ no")));
  for (const [at, id] of IDS.slice(0, 10).entries()) {
    await page.goto(`${address}&doc=${id}`);
    await expectReading(page, id);
    for (const kind of ["accepted", "rejected"]) await expectMarked(page, kind, isRelevant(at) ? ["walks far"] : []);
  }

  const exported = async (label) => {
    const { name, bytes } = await download(page, label);
    return write(name, bytes);
  };
  const [lines, tasks] = [await exported("JSON Lines"), await exported("Label Studio")];
  const records = readFileSync(lines, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(records.map(({ id }) => id), IDS.slice(0, 10));
  const spans = ({ text, label }) => label.map(([from, to, name]) => `${name}: ${text.slice(from, to)}`).sort();
  assert.deepEqual(spans(records[0]), ["_Reviewed: walks far", "_Reviewed: walks far", "relevant: walks far"]);
  assert.equal(hare("stats", tasks, "--json"), hare("stats", lines, "--json"));
  assert.equal((await download(page, "brat")).name, "corrections-brat.zip");

  hare("train", lines, "--dev", lines, "--epochs", "2", "-o", scratch("model"));
  assert.match(readFileSync(scratch("model/model.json"), "utf8"), /"10 documents"/);
});

scenario("segments are resized, added and unmarked, and each step can be undone", async (page) => {
  await start(page);
  await press(page, "n[");
  await expectMarked(page, "accepted", ["she walks far"]);
  await press(page, "}");
  await expectMarked(page, "accepted", ["she walks"]);
  await expectMarked(page, "rejected", ["far"]);
  await token(page, "rests").dblclick();
  await press(page, "a");
  await expectMarked(page, "accepted", ["she walks", "rests"]);
  await press(page, "dx");
  await expectReading(page, "n01");
  await expectFigures(page, { Relevant: 0 });
  await press(page, "u");
  await expectReading(page, "n00");
  await expectFigures(page, { Relevant: 1 });
  await expectMarked(page, "accepted", ["she walks"]);
  await press(page, "uuu");
  await expectMarked(page, "accepted", ["she walks far"]);
  await press(page, "u");
  await becomes(() => stored(page), []);
});

scenario("two tabs see each other's marks, and lose none", async (page) => {
  const other = await page.context().newPage();
  await start(page);
  await other.goto(`${address}&doc=n05`);
  await expectReading(other, "n05");
  await page.keyboard.press("y");
  await other.keyboard.press("x");
  for (const tab of [page, other]) await expectFigures(tab, { Read: "2 of 12", Relevant: 1 });
});

scenario("marks follow the text, whatever its id, and hold none of it", async (page) => {
  await start(page);
  await press(page, "nayy");
  assert.doesNotMatch(JSON.stringify(await stored(page)), /walks|n00/);
  const documents = WARD.documents.map((one, at) => ({ ...one, id: `new-${one.id}`, text: one.text + (at === 1 ? "!" : "") }));
  await page.goto(`${published("renamed", { ...WARD, documents })}#view=review&doc=new-n00`);
  await expectMarked(page, "accepted", ["walks far"]);
  await expectFigures(page, { Read: "1 of 12" });
});

scenario("marks are saved, forgotten and loaded again", async (page) => {
  await start(page);
  await press(page, "nayx");
  const { name, bytes } = await download(page, "Save marks");
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Forget my marks").click();
  await expectFigures(page, { Read: "0 of 12" });
  assert.deepEqual(await stored(page), []);
  await field(page, "Load marks").setInputFiles(write("newer.json", { ...JSON.parse(bytes), version: 2 }));
  await expectMatch(page.locator(".error"), /newer\.json.*version 2/);
  await field(page, "Load marks").setInputFiles(write(name, bytes));
  await expectFigures(page, { Read: "2 of 12", Relevant: 1 });
});

const BROKEN_STORAGE = {
  refused: () => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }),
  full: () => (Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }),
};

for (const [state, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  scenario(`where storage is ${state}, the page says so and offers the file`, async (page) => {
    await page.addInitScript(breakStorage);
    await start(page);
    await press(page, "y");
    await expectMatch(page.locator(".error"), /storage is refused or full/);
    const { marks } = JSON.parse((await download(page, "Save marks to a file")).bytes);
    assert.deepEqual(marks.map(({ relevant }) => relevant), [true]);
  });
}

scenario("the queue is filtered, rolled up and ordered jointly as hare rank does it", async (page) => {
  await start(page);
  await field(page, "Demote repeated text").check();
  const joint = JSON.parse(hare("rank", scratch("ward.json"), "--joint", "--json")).map(({ id }) => id);
  assert.notDeepEqual(joint, IDS);
  await expectQueue(page, joint);
  await rows(page, "Review queue").getByText("n01").click();
  await page.locator(".repeats a").first().click();
  await expectReading(page, "n00");
  await expectTexts(page.locator(".cursor"), ["walks"]);

  await field(page, "Demote repeated text").uncheck();
  await field(page, "Roll up by").selectOption("patient");
  await expectTexts(rows(page, "Review queue").locator("strong"), ["1. P0", "2. P1", "3. P2"]);
  await field(page, "Filter by").selectOption("patient");
  await field(page, "Value").selectOption("P2");
  await expectQueue(page, ["n02", "n05", "n08", "n11"]);
  await expectFigures(page, { Read: "0 of 4" });
});

scenario("the advice changes once what is unread cannot hold enough", async (page) => {
  await start(page);
  await press(page, "yyx");
  await expectMatch(page.locator("aside"), /Keep reading/);
  await press(page, "xxxxxxxxx");
  await expectMatch(page.locator("aside"), /You may stop/);
  await expectFigures(page, { Read: "12 of 12", "Relevant and unread": "0 (0 to 0)" });
});
