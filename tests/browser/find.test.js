// From a pile and a few words to a queue that learns, in the offline file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, offlineFile, scenario, scratch, write } from "./harness.js";
import { button, choose, enter, expectFigures, expectMatch, expectTexts, field, fragment, link, reader, rows, settled, token, unfolded } from "./page.js";
import { hare } from "./programs.js";
import { AIMS, advice, expectMarked, expectReading, expectTopic, find as findIn, press, reading, saved } from "./reviewing.js";

const address = offlineFile("hare.html");
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Model-written. A fifth are about falls, and most of those lack the word. */
const NOTES = Array.from({ length: 90 }, (_, at) => {
  const pick = (words, step) => words[Math.floor(at / step) % words.length];
  const isFall = at % 5 === 2;
  const what = isFall
    ? `${pick(["had a fall and", "tripped and", "slipped and", "stumbled and"], 5)} landed on the ${pick(["floor", "stairs", "path"], 7)}`
    : `${pick(["ate", "slept", "read", "sang", "washed", "rested", "cooked"], 1)} in the ${pick(["garden", "kitchen", "hall"], 3)}`;
  const text = `${pick(["She", "He"], 2)} ${what} on day ${at}.`;
  return { id: `note-${at}`, text, label: isFall ? [[0, text.length, "Fall"]] : [] };
});
const pile = write("pile.jsonl", lines(NOTES.map(({ id, text }) => ({ id, text }))));
const isFall = (id) => NOTES.find((note) => note.id === id).label.length > 0;

const CLAUSES = ["The parties agree as follows.", "Either party may terminate on notice.", "Fees are due monthly.", "Signed by both parties."];
const contracts = ["a", "b", "c"].map((name) => {
  const filler = Array.from({ length: 40 }, (_, at) => `Schedule ${name}${at} lists the goods that are to be delivered, with their weights and prices.`);
  return write(`${name}.txt`, [CLAUSES[0], ...filler, `${CLAUSES[1]} Notice ${name} is in writing.`, ...CLAUSES.slice(2)].join("\n\n"));
});

const question = (page) => page.getByLabel("What are you looking for?");
const focused = async (page) => (await reader(page).locator(".focus").allTextContents()).join(" ");

const find = (page, files, words, aim = "documents") => findIn(page, address, files, words, aim);

async function judge(page, count) {
  const read = [];
  while (read.length < count) {
    read.push(await reading(page));
    await press(page, isFall(read.at(-1)) ? "y" : "x");
  }
  return read;
}

scenario("thirty verdicts give the order of hare simulate, with no request made", async (page) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  hare("simulate", write("gold.jsonl", lines(NOTES)), "--query", "fall", "--unit", "document", "--order", scratch("order.txt"));
  await find(page, pile, "fall");
  await expectTexts(reader(page).locator("mark"), ["fall"]);
  const read = await judge(page, 30);
  assert.deepEqual(read, readFileSync(scratch("order.txt"), "utf8").split("\n").slice(0, 30));
  await expectFigures(page, { Read: "30 of 90", Found: 18 });
  await expectMatch(await unfolded(page.locator("[aria-label='Counts for']")), /landed/);
  assert.deepEqual(requests.filter((url) => !/^(about|data|blob):/.test(url)), [address]);
  assert.doesNotMatch(await fragment(page), /fall/);
  assert.doesNotMatch(await page.locator("body").innerText(), /F2|Blanks|Smoothing|Threshold/);

  hare("find", pile, "--marks", await saved(page, "Save marks"), "-o", scratch("found.json"));
  const ranked = JSON.parse(hare("rank", scratch("found.json"), "--json")).map(({ id }) => id);
  assert.ok(ranked.slice(0, 18).every(isFall));
  await expectTexts(page.locator("header nav a"), ["Start", "Review", "Results"]);
  await choose(page, "Show the evaluator's views");
  await link(page, "Ranking").click();
  await eventually(async () => assert.deepEqual((await rows(page, "Ranking").locator("a").allTextContents()).slice(0, 8), ranked.slice(0, 8)));
  for (const view of ["Document", "Analysis", "Compare", "Review"]) {
    await link(page, view).click();
    await expectTexts(page.locator("header [aria-current]"), [view]);
    await settled(page);
  }
  await expectFigures(page, { Read: "30 of 90" });
});

scenario("reopening the pile restores the topic, the order and the place", async (page) => {
  await find(page, pile, "fall");
  await judge(page, 6);
  const listed = () => rows(page, "Review queue").locator("a").allTextContents();
  const [place, order] = [await reading(page), await listed()];
  await page.goto("about:blank");
  await page.goto(address);
  await field(page, "Open files").setInputFiles(pile);
  await expectReading(page, place);
  await expectFigures(page, { Read: "6 of 90" });
  await eventually(async () => assert.deepEqual((await listed()).slice(0, 9), order.slice(0, 9)));
});

scenario("thirty verdicts on passages give the passages of hare simulate --trace", async (page) => {
  const threes = Array.from({ length: 30 }, (_, at) => NOTES.slice(3 * at, 3 * at + 3));
  const charts = threes.map((own, at) => {
    const text = own.map((note) => note.text.repeat(6).replaceAll(".", ". ").trim()).join("\n\n");
    const starts = own.map((note) => text.indexOf(note.text));
    const label = own.flatMap((note, part) => note.label.map(([, end, name]) => [starts[part], starts[part] + end, name]));
    return { id: `chart-${at}`, text, label };
  });
  hare("simulate", write("charts-gold.jsonl", lines(charts)), "--query", "fall", "--unit", "passage", "--trace", scratch("trace.jsonl"));
  const traced = readFileSync(scratch("trace.jsonl"), "utf8").split("\n").slice(0, 30).map((line) => JSON.parse(line));
  await find(page, write("charts.jsonl", lines(charts.map(({ id, text }) => ({ id, text })))), "fall", "passages");
  await expectFigures(page, { Read: "0 of 90" });
  await settled(page);
  for (const { id, start, end } of traced) {
    const passage = charts.find((chart) => chart.id === id).text.slice(start, end);
    await expectReading(page, id);
    assert.equal((await focused(page)).replaceAll(" ", ""), passage.replaceAll(" ", ""));
    await press(page, /landed/.test(passage) ? "y" : "x");
  }
  await expectFigures(page, { Read: "30 of 90" });
});

scenario("a worker that dies starts again, with nothing lost", async (page) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (!window.isFatal) return post.call(this, message);
      window.isFatal = false;
      this.terminate();
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
    };
  });
  await find(page, pile, "fall");
  const read = await judge(page, 4);
  await page.evaluate(() => (window.isFatal = true));
  read.push(...(await judge(page, 4)));
  await expectFigures(page, { Read: "8 of 90", Found: read.filter(isFall).length });
  assert.equal(await page.evaluate(() => window.isFatal), false);
});

scenario("a passage shows in its context, and identical ones are judged once", async (page) => {
  await find(page, contracts, "terminate", "passages");
  await eventually(async () => assert.match(await focused(page), /^Either party may terminate.*writing \.$/));
  await expectFigures(page, { Read: "0 of 132" });
  const [passage, frame] = [await reader(page).locator(".focus").first().boundingBox(), await reader(page).boundingBox()];
  assert.ok(passage.y > frame.y && passage.y < frame.y + frame.height);
  await press(page, "yk");
  assert.equal((await reader(page).locator("mark.whole").allTextContents()).length, 1);

  await enter(page, "Search", '"due monthly" -terminate');
  await expectMatch(page.locator(".outcome"), /3 passages found/);
  await eventually(async () => assert.equal(await focused(page), "Fees are due monthly ."));
  await page.getByLabel("Also judge 2 identical passages").waitFor();
  await press(page, "x");
  await expectFigures(page, { Read: "4 of 132", Found: 1 });
  await eventually(async () => assert.match(await focused(page), /terminate/));
  await press(page, "u");
  await expectFigures(page, { Read: "1 of 132" });

  await button(page, "Edit").click();
  await field(page, AIMS.documents).check();
  await expectFigures(page, { Read: "1 of 3", Found: 1 });
});

scenario("a marked part teaches at once", async (page) => {
  await find(page, pile, "fall");
  await token(page, "landed").click({ clickCount: 2 });
  const place = await reading(page);
  await press(page, "a");
  await expectMarked(page, "accepted", ["landed"]);
  await expectMatch(await unfolded(page.locator("[aria-label='Counts for']")), /landed/);
  assert.equal(await reading(page), place);
});

scenario("an empty query and one with no match each get a next step", async (page) => {
  await find(page, pile, " -fall ");
  await expectMatch(page.locator(".asking"), /Type a few words/);
  await question(page).fill("zebra");
  await button(page, "Find").click();
  await expectMatch(page.locator(".passage"), /No document holds these words.*Try other words/s);
  await page.getByLabel("Other words").fill("tripped");
  await page.keyboard.press("Enter");
  await expectMatch(reader(page), /tripped/);
  await expectTopic(page, "tripped");
});

for (const [key, step] of [["y", /All are relevant so far/], ["x", /Search for other words/]]) {
  scenario(`pressing only ${key} gets a next step`, async (page) => {
    await find(page, pile, "fall");
    await reading(page);
    await press(page, key.repeat(8));
    await expectMatch(advice(page), step);
  });
}

scenario("one short document is read to its end, with a next step", async (page) => {
  await find(page, write("only.txt", "She fell."), "fell");
  await expectReading(page, "only");
  await press(page, "y");
  await expectMatch(advice(page), /You have read every.*See Results/);
});

scenario("indexing shows its progress, and can be cancelled and started again", async (page) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    const held = [];
    window.letThrough = () => held.splice(0, Infinity, null).forEach((send) => send());
    Worker.prototype.postMessage = function (message) {
      const isIndexing = Array.isArray(message) && message[0].includes('"Index"');
      if (isIndexing && held[0] !== null) held.push(() => post.call(this, message));
      else post.call(this, message);
    };
  });
  await find(page, write("long.txt", Array.from({ length: 30_000 }, (_, at) => `${NOTES[at % 90].text} Entry ${at}.`).join("\n\n")), "fall", "passages");
  await page.getByRole("progressbar", { name: "Indexing" }).waitFor();
  await button(page, "Cancel").click();
  await button(page, "Index again").waitFor();
  await page.evaluate(() => window.letThrough());
  await button(page, "Index again").click();
  await expectMatch(reader(page), /fall/);
});

scenario("the demo can be asked too, and its own model's review learns", async (page) => {
  await page.goto(`${address}#data=demo&view=review`);
  const coming = async () => (await rows(page, "Review queue").locator("a").allTextContents()).slice(0, 12);
  await reading(page);
  await settled(page);
  const ranked = await coming();
  await press(page, "xxyxyy");
  await eventually(async () => assert.notDeepEqual(await coming(), ranked));
  await link(page, "Start").click();
  await question(page).fill("pain");
  await button(page, "Find").click();
  await expectTopic(page, "pain");
  await expectMatch(reader(page).locator("mark").first(), /pain/i);
});
