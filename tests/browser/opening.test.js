// Files that cannot be opened as they are: nothing open is lost, and the page offers the choice that is needed.

import assert from "node:assert/strict";

import { CLINIC, NOTES, RANKED, UNLABELLED, WEIGHTS, scoresOf, span } from "./fixtures.js";
import { becomes, offlineFile, published, scenario, site, viewer, write } from "./harness.js";
import { button, expectFigures, expectMarks, expectMatch, expectRanking, expectTexts } from "./page.js";
import { field, figures, link, reader } from "./page.js";
import { ask } from "./reviewing.js";

const empty = site("empty");
const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const labelled = ({ id, text, gold }) => ({ id, text, label: gold.map((phrase) => span(text, phrase)) });
const error = (page) => page.locator(".error p");
const sets = (page) => field(page, "Set").locator("option");

async function expectPlainWords(page) {
  assert.doesNotMatch(await page.locator("main").textContent(), /--[a-z]|`/);
}

async function answer(page, name, label) {
  await expectPlainWords(page);
  await field(page, name).selectOption({ label });
  await button(page, "Read again").click();
}

scenario("a file with no documents, and eHealth-KD beside scores, are refused and close nothing", async (page) => {
  write("develop/input/input_a.txt", "El asma afecta.\n");
  const folder = write("develop/gold/output_A_a.txt", "1\t3\t7\n").replace(/.gold.output.*/, "");
  await page.goto(`${published("clinic", CLINIC)}#view=start`);
  await field(page, "Open files").setInputFiles(write("header.csv", "id,text\n"));
  await expectMatch(error(page), /^header\.csv.* no (documents|rows)/);
  await field(page, "Add a folder").setInputFiles(folder);
  await expectMatch(error(page), /eHealth-KD's files cannot be open together with scores\.json/);
  await link(page, "Ranking").click();
  await expectRanking(page, RANKED);
});

scenario("two runs with one set name open as two sets, in the page, view and export", async (page) => {
  const runs = ["first", "second"].map((run) => write(`${run}.json`, scoresOf({ static: WEIGHTS[run] }, NOTES)));
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(runs);
  await expectTexts(sets(page), ["static", "static-2"]);
  await field(page, "Set").selectOption("static-2");
  await expectRanking(page, ["missed", "gait", "brief", "quiet"]);
  for (const address of [await viewer(...runs), offlineFile("runs.html", ...runs)]) {
    await page.goto(address);
    await expectTexts(sets(page), ["static", "static-2"]);
  }
});

scenario("gold is refused if none of its ids is scored, and counted if some are not", async (page) => {
  const strangers = NOTES.map((note) => labelled({ ...note, id: `other-${note.id}` }));
  await page.goto(`${published("unlabelled", UNLABELLED)}#view=start`);
  await field(page, "Add files").setInputFiles(write("other.jsonl", lines(strangers)));
  await expectMatch(error(page), /^other\.jsonl: none of its ids, such as "other-brief", is among the scored/);
  await field(page, "Add files").setInputFiles(write("some.jsonl", lines([labelled(NOTES[0]), strangers[1]])));
  await expectMatch(page.locator(".notices"), /gold documents with no scores: 1 \(such as "other-gait"\)/);
});

scenario("a text column is chosen where the error is, and holds for that file alone", async (page) => {
  const scores = write("unlabelled.json", UNLABELLED);
  const table = write("wards.csv", 'id,ward,remarks\nquiet,East,"Blood pressure is stable."\n');
  await page.goto(empty);
  await field(page, "Open files").setInputFiles([scores, table]);
  await expectMatch(error(page), /^wards\.csv, line 1: no column is named "text"/);
  // The wrong one fails for another reason, and the question stays.
  await answer(page, "Text column", "ward");
  await expectMatch(error(page), /differs from the scored text/);
  await answer(page, "Text column", "remarks");
  await field(page, "Search").fill("east");
  await expectRanking(page, ["quiet"]);

  await link(page, "Start").click();
  await field(page, "Add files").setInputFiles(write("more.csv", "id,text,remarks\nbrief,climbs stairs,West\n"));
  await becomes(() => page.evaluate(() => location.hash.includes("added=")), true);
  await expectTexts(error(page), []);
});

scenario("a format, and the names of numbered tags, are asked for in turn", async (page) => {
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(write("note.dat", "She walks.\n"));
  await expectMatch(error(page), /the format is not recognised/);
  await expectPlainWords(page);
  await button(page, "Dismiss").click();
  assert.equal(await field(page, "Format").count(), 0);
  await field(page, "Open files").setInputFiles(write("note.dat", "She walks.\n"));
  await answer(page, "Format", "Plain text");
  await becomes(() => page.evaluate(() => location.hash.includes("file=")), true);

  await link(page, "Start").click();
  await field(page, "Open files").setInputFiles(write("tags.jsonl", lines([{ id: "t", tokens: ["She", "walks"], ner_tags: [0, 1] }])));
  await field(page, "Names of the tags, in order").fill("O, B-Gait");
  await button(page, "Read again").click();
  await link(page, "Document").click();
  await expectMarks(page, ["walks"]);
});

scenario("a table of references is read with its titles, unasked", async (page) => {
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(write("papers.csv", "id,title,abstract\na,Gait,Walking.\nb,Stairs,\n"));
  await ask(page, "stairs");
  await expectMatch(reader(page), /^Stairs/);
});

scenario("a corpus's gold is shown as gold, by label, and is not judged against itself", async (page) => {
  const text = "She walks cane today.";
  const label = [span(text, "walks", "Gait"), span(text, "cane", "Aid")];
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(write("gold.jsonl", lines([{ id: "one", text, label }])));
  await link(page, "Ranking").click();
  await becomes(() => figures(page), { Documents: "1", "Gold segments": "2" });
  assert.equal(await field(page, "Threshold").count() + (await link(page, "Analysis").count()), 0);
  await link(page, "one").click();
  await expectMarks(page, ["walks", "cane"]);
  assert.deepEqual(await reader(page).locator("mark").evaluateAll((marks) => marks.map((mark) => mark.title)), ["Gait", "Aid"]);
  await expectTexts(page.locator(".legend mark"), ["Aid", "Gait"]);
  await expectFigures(page, { "Gold segments": 2, F1: undefined });
  assert.doesNotMatch(await page.locator("main").textContent(), /Predicted/);
});
