// From verdicts to a table, a second reviewer, a report and a project, in the offline file.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { becomes, offlineFile, scenario, scratch, write } from "./harness.js";
import { button, choose, csv, expectFigures, expectMatch, expectTexts, field, figures, group, link, linked, settled } from "./page.js";
import { hare, withoutSaveDialog } from "./programs.js";
import { advice, ask, editTopic, expectReading, press, reading, saved } from "./reviewing.js";

const address = offlineFile("hare.html");

/** Model-written. */
const NOTES = ["She had a fall on the stairs.", "No fall this month.", "=1+1 a fall in the garden 🙂", "He slept well.", "She ate lunch.", "A quiet day."];
const pile = write("notes.csv", `id,patient,text\n${NOTES.map((text, at) => `n${at},P${at % 2},${text}\n`).join("")}`);

const passages = (page) => page.getByRole("list", { name: "Passages" }).locator("li");
const part = (page, name) => page.getByRole("navigation", { name: "Results" }).getByRole("link", { name });
const region = (page, name) => page.getByRole("region", { name, exact: true });

async function open(page, file) {
  await page.goto(address);
  await field(page, "Open files").setInputFiles(file);
}

async function begin(page) {
  await open(page, pile);
  await ask(page, "fall", "passages");
  await expectFigures(page, { Read: "0 of 6" });
}

async function on(page, id, keys) {
  await group(page, "Review queue").getByRole("link", { name: id, exact: true }).click();
  await expectReading(page, id);
  await press(page, keys);
}

async function giveName(page, name, label) {
  await choose(page, "Reviewers and shares");
  await field(page, "Your name").fill(name);
  await button(page, label).click();
  await button(page, "Close").click();
}

/** Another browser, with storage of its own. */
async function elsewhere(page, work) {
  const context = await page.context().browser().newContext();
  await context.addInitScript(withoutSaveDialog);
  try {
    return await work(await context.newPage());
  } finally {
    await context.close();
  }
}

scenario("codes, notes and unsure reach the results, which the command gives too", async (page) => {
  await begin(page);
  await editTopic(page, "Codes, with commas between", "present, negated");
  await on(page, "n0", "1m");
  await page.keyboard.type("ask the daughter, x-ray");
  await page.keyboard.press("Enter");
  await press(page, "y");
  await becomes(() => page.getByLabel("Note", { exact: true }).inputValue(), "");
  await on(page, "n1", "122u2");
  await press(page, "2y");
  await on(page, "n2", "s");
  await on(page, "n3", "x");
  await expectFigures(page, { Read: "3 of 6", Found: 2 });
  await expectMatch(advice(page), /unsure, and so still unread: 1/);

  await link(page, "Results").click();
  await expectTexts(passages(page).locator(".remark"), ["presentask the daughter, x-ray", "negatedpresent"]);
  const project = await saved(page, "Save project");
  await expectMatch(page.locator("main"), /holds the full text of 6 documents/);
  assert.deepEqual(await csv(page, "passages"), hare("results", project).replace("\ufeff", "").trimEnd().split(/\r?\n/));
  hare("results", project, "-o", scratch("command.xlsx"));
  assert.deepEqual(readFileSync(await saved(page, "Download for Excel")), readFileSync(scratch("command.xlsx")));

  await field(page, "Decision").selectOption("unsure");
  await passages(page).getByRole("link", { name: "n2" }).click();
  await expectReading(page, "n2");
  await page.goBack();
  await expectTexts(passages(page).locator("blockquote"), [NOTES[2]]);

  await part(page, "Documents").click();
  await field(page, "A row for each").selectOption("patient");
  await becomes(async () => (await csv(page, "documents")).slice(1), ["P0,3,found,1,present,1 of 3", "P1,3,found,1,negated; present,2 of 3"]);
});

scenario("a second reviewer reads blind, conflicts are settled, and the command recomputes the report", async (page) => {
  await begin(page);
  await editTopic(page, "Codes, with commas between", "present, negated");
  for (const [id, keys] of [["n0", "1y"], ["n1", "2y"], ["n3", "x"], ["n4", "x"]]) await on(page, id, keys);
  await giveName(page, "Reviewer A", "The verdicts so far are mine");
  await expectFigures(page, { Read: "4 of 6" });
  const first = await saved(page, "Save project");

  const second = await elsewhere(page, async (other) => {
    await open(other, first);
    await region(other, "Who is reading?").getByLabel("Your name").fill("Reviewer B");
    await button(other, "Read under this name").click();
    await expectFigures(other, { Read: "0 of 6" });
    assert.equal(await group(other, "Review queue").locator(".state").count(), 0);
    for (const [id, keys] of [["n0", "y"], ["n1", "x"], ["n3", "x"], ["n4", "x"]]) await on(other, id, keys);
    return saved(other, "Save marks");
  });

  await link(page, "Results").click();
  await part(page, "Reviewers").click();
  await field(page, "Add another reviewer's marks").setInputFiles(second);
  await expectMatch(page.locator("main"), /Other reviewers' verdicts on “fall” are left out/);
  assert.equal(await group(page, "Agreement").count(), 0);
  await button(page, "I am done, show them").click();
  await expectMatch(group(page, "Agreement"), /Kappa on verdicts0\.500/);
  assert.equal(JSON.parse(hare("agree", first, second, "--reviewers", "Reviewer A,Reviewer B", "--json")).unit_kappa, 0.5);
  await expectTexts(region(page, "Conflicts to settle").locator("blockquote"), [NOTES[1]]);
  await button(page, "Go with Reviewer A").click();
  await button(page, "Reopen").click();
  await button(page, "Go with Reviewer B").click();
  await expectTexts(region(page, "Settled").locator("blockquote"), [NOTES[1]]);

  await part(page, "Report").click();
  await expectMatch(page.locator(".report"), /Read: 4 of 6 passages\. Found relevant: 1.*Conflicts: 1 settled/);
  const project = await saved(page, "Save project", "settled.hare");
  hare("report", project, "-o", scratch("command.html"));
  assert.equal(readFileSync(await saved(page, "Download the report to print"), "utf8"), readFileSync(scratch("command.html"), "utf8"));
  await page.getByLabel("Leave out").check();
  assert.doesNotMatch(readFileSync(await saved(page, "Download the report to print"), "utf8"), /fall|notes\.csv/i);
});

scenario("two shares split the pile, and the advice names the share", async (page) => {
  await begin(page);
  await choose(page, "Reviewers and shares");
  const read = [];
  for (const share of ["share 1 of 2", "share 2 of 2"]) {
    await field(page, "You read").selectOption(share);
    await settled(page);
    await expectMatch(page.locator("[data-figure=Read]"), /^0 of/);
    const size = Number((await figures(page)).Read.slice("0 of ".length));
    for (let count = 0; count < size; count++) {
      read.push(await reading(page));
      await press(page, "x");
    }
    await expectMatch(advice(page), new RegExp(`every passage in ${share}`));
  }
  assert.deepEqual(read.sort(), NOTES.map((_, at) => `n${at}`));
});

scenario("more documents join a project, and a cut-off or newer one is refused", async (page) => {
  await begin(page);
  await on(page, "n0", "y");
  const project = await saved(page, "Save project");
  const whole = readFileSync(project, "utf8");
  await open(page, project);
  await expectFigures(page, { Read: "1 of 6" });
  await link(page, "Start").click();
  for (const [name, content, cause] of [
    ["cut.hare", whole.slice(0, -30), /cut off/],
    ["newer.hare", whole.replace('"version":2', '"version":3'), /upgrade/],
  ]) {
    await field(page, "Open files").setInputFiles(write(name, content));
    await expectMatch(page.locator(".error"), cause);
    await expectMatch(region(page, "What is open"), /^6 documents/);
  }
  await field(page, "Add files").setInputFiles(write("more.csv", `id,patient,text\nn0,P0,Another fall.\nn9,P0,${NOTES[0]}\n`));
  await expectMatch(page.locator("main"), /given a number.*8 documents/s);
  await link(page, "Review").click();
  await expectFigures(page, { Read: "1 of 8" });
  await link(page, "Results").click();
  await part(page, "Duplicates").click();
  await expectMatch(page.getByRole("list", { name: "May be duplicates" }), /n0.*n9.*The same text/);
});

scenario("a likely duplicate keeps its own verdict until it is joined, and can be parted again", async (page) => {
  const record = (title, doi) => `TY  - JOUR\nTI  - ${title}\nDO  - 10.1/${doi}\nER  - \n`;
  const others = Array.from({ length: 10 }, (_, at) => record(`Sleep ${at}`, at));
  await open(page, write("search.ris", [record("A fall", "x"), record("Stairs", "x"), ...others].join("")));
  await ask(page, "fall");
  await expectReading(page, "search-1");
  await press(page, "y");
  await expectFigures(page, { Read: "1 of 12", Found: 1 });
  await link(page, "Results").click();
  await part(page, "Passages").click();
  await expectTexts(passages(page).locator("a"), ["search-1"]);
  await part(page, "Duplicates").click();
  await expectMatch(page.getByRole("list", { name: "May be duplicates" }).locator("mark").last(), /Stairs/);
  await button(page, "Join them").click();
  await page.getByRole("list", { name: "Folded" }).waitFor();
  await part(page, "Passages").click();
  await expectTexts(passages(page).locator("a"), ["search-1", "search-2"]);
  await link(page, "Review").click();
  await expectFigures(page, { Read: "1 of 11" });
  await link(page, "Results").click();
  await part(page, "Duplicates").click();
  await button(page, "Not a duplicate").click();
  await page.getByRole("list", { name: "Said to be different" }).waitFor();
  await link(page, "Review").click();
  await expectFigures(page, { Read: "1 of 12" });
});

scenario("marks on documents that are not open are told", async (page) => {
  await begin(page);
  await on(page, "n0", "y");
  await on(page, "n1", "x");
  await page.goto("about:blank");
  await open(page, write("fewer.csv", `id,text\n${NOTES.slice(1).map((text, at) => `n${at + 1},${text}\n`).join("")}`));
  await button(page, "Go on with that review").click();
  await expectMatch(page.locator("main"), /also has marks on 1 document/);
});

scenario("a project of 5 million tokens and 10,000 events saves and reopens whole", async (page) => {
  const text = (at) => `Note ${at}. ${Array.from({ length: 500 }, (_, word) => `w${(at * 31 + word * 7) % 997}`).join(" ")}`;
  const texts = Array.from({ length: 10_000 }, (_, at) => text(at));
  const digest = (own) => createHash("sha256").update(own).digest("hex").slice(0, 32);
  const judged = (own, at) => ({ judge: { text: digest(own), extent: "document", reached: "browsing", decision: { relevant: at % 9 === 0 } } });
  const acts = [{ name: "Large" }, { "read-by": "document" }, ...texts.slice(2).map(judged)];
  const events = acts.map((act, at) => ({ id: (at + 1).toString(16), at: 1e12 + at, topic: "a1", act }));
  const corpus = write("large.jsonl", texts.map((own, at) => `${JSON.stringify({ id: `d${at}`, text: own })}\n`).join(""));
  await open(page, [corpus, write("large.json", { format: "hare-marks", version: 2, events })]);
  await expectFigures(page, { Read: "9,998 of 10,000" });
  const project = await saved(page, "Save project", "large.hare");
  const again = await elsewhere(page, async (other) => {
    other.setDefaultTimeout(120_000);
    await open(other, project);
    await expectFigures(other, { Read: "9,998 of 10,000", Found: "1,111" });
    assert.ok((await linked(other)).topic);
    return saved(other, "Save project", "again.hare");
  });
  assert.ok(readFileSync(again).equals(readFileSync(project)));
});
