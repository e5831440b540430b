// From a pile to a grid with an answer for each document, in the offline file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { becomes, offlineFile, painted, scenario, scratch, write } from "./harness.js";
import { button, choose, expectFigures, expectMatch, expectTexts, field, group, link, reader, rows, settled, token } from "./page.js";
import { hare, run, withoutSaveDialog } from "./programs.js";
import { AIMS, LAWS, advice, ask, contracts, drag, expectReading, expectTopic, find, openPile, press, reading, saved } from "./reviewing.js";

const address = offlineFile("hare.html");
const pile = contracts();

const grid = (page) => group(page, "Answers");
const rowOf = (page, name) => grid(page).getByRole("row").filter({ has: page.getByRole("rowheader", { name }) });
const inFocus = (page) => page.evaluate(() => document.activeElement.dataset.cell);
const csvLines = (text) => text.replace("\ufeff", "").trimEnd().split(/\r?\n/);
const answers = async (page) => csvLines(readFileSync(await saved(page, "Answers as CSV"), "utf8"));
const FIRST_SHEET = "import json, sys, openpyxl; print(json.dumps(list(openpyxl.load_workbook(sys.argv[1]).worksheets[0].values)))";

async function begin(page, later = []) {
  await openPile(page, address, pile);
  for (const words of later) {
    await page.getByLabel("What are you looking for?").fill(words);
    await button(page, "Add for later").click();
    await button(page, `Begin ${words}`).waitFor();
  }
  await ask(page, "governing law");
  await expectFigures(page, { Answered: "0 of 4" });
}

scenario("each document ends with a value or with none seen, and the command and the workbook give the same grid", async (page) => {
  await begin(page);
  await drag(page, token(page, LAWS[await reading(page)]));
  await button(page, "Use as the answer").click();
  for (let typed = 1; typed <= 2; typed++) {
    await expectFigures(page, { Found: typed });
    await press(page, "v");
    await becomes(() => field(page, "Answer").inputValue(), "");
    await page.keyboard.type(`${LAWS[await reading(page)]}\n`);
  }
  await expectReading(page, "dogwood");
  await press(page, "x0");
  await expectFigures(page, { Answered: "4 of 4", Found: 3, None: 1 });
  await expectMatch(advice(page), /Every document has its answer/);
  await expectMatch(rows(page, "Review queue").last(), /dogwoodNone seen/);

  await link(page, "See the grid").click();
  await expectTexts(grid(page).locator(".state"), ["Ohio", "Texas", "Utah", "None seen"]);
  const lines = await answers(page);
  assert.equal(lines[1], "alder,found,Ohio,3. Governing law. The laws of Ohio govern what alder signs.,clause 3");
  assert.equal(lines[4], "dogwood,none seen,,,2 of 4 passages read");
  const project = await saved(page, "Save project");
  assert.deepEqual(csvLines(hare("results", project, "--table", "answers")), lines);
  hare("results", project, "-o", scratch("command.xlsx"));
  const workbook = await saved(page, "Download for Excel");
  assert.deepEqual(readFileSync(workbook), readFileSync(scratch("command.xlsx")));
  assert.deepEqual(JSON.parse(run("python3", "-c", FIRST_SHEET, workbook)).map((row) => row.join()), lines);

  await field(page, "Show").selectOption("found");
  await expectTexts(grid(page).getByRole("rowheader"), ["alder", "birch", "cedar"]);
  await rowOf(page, "birch").locator(".cell").click();
  await expectReading(page, "birch");
  await becomes(() => field(page, "Answer").inputValue(), "Texas");
  await page.goBack();
  await expectTexts(grid(page).getByRole("rowheader"), ["alder", "birch", "cedar"]);
  await becomes(() => inFocus(page), "1 0");
});

scenario("a suggestion counts only once one key has accepted it, and that can be taken back", async (page) => {
  await begin(page, ["fees"]);
  await link(page, "Results").click();
  await expectTexts(grid(page).locator("thead bdi"), ["document", "fees", "governing law"]);
  await expectMatch(rowOf(page, "birch"), /Suggested.*Fees.*Suggested.*Texas/s);
  assert.doesNotMatch((await answers(page)).join(), /Fees|Texas/);

  await grid(page).locator(".cell").first().focus();
  await press(page, ["ArrowDown", "ArrowRight", "y"]);
  await expectTexts(rowOf(page, "birch").locator(".state"), ["Suggested", "Found"]);
  await expectTexts(grid(page).locator("thead th > span"), ["", "0 of 4 answered", "1 of 4 answered"]);
  assert.equal(await inFocus(page), "1 1");
  await press(page, "yu");
  await expectTexts(rowOf(page, "birch").locator(".state"), ["Suggested", "Suggested"]);

  for (let click = 1; click <= 2; click++) await grid(page).locator("thead button").first().click();
  await expectTexts(grid(page).getByRole("rowheader"), ["dogwood", "cedar", "birch", "alder"]);
});

scenario("a selection is marked for another topic without losing the place, and a reader can stay for more", async (page) => {
  await begin(page, ["fees"]);
  const place = await reading(page);
  await drag(page, token(page, "due"), token(page, "monthly"));
  await button(page, "For another topic").click();
  await button(page, "fees").click();
  await expectMatch(page.locator(".status"), /Marked for “fees”/);
  await press(page, "Y");
  await expectFigures(page, { Answered: "1 of 4" });
  await expectReading(page, place);
  await button(page, "Next document").click();
  await expectMatch(page.locator("[data-reviewing]"), new RegExp(`^(?!${place})`));
  await link(page, "Results").click();
  await expectMatch(rowOf(page, place), /Foundunder clause 2due monthlyFound/);
});

scenario("a document that was left too early is offered a second look", async (page) => {
  await begin(page, ["fees"]);
  await link(page, "alder").click();
  await expectReading(page, "alder");
  await page.evaluate(() => (location.hash = location.hash.replace(/passage=\d+/, "passage=0")));
  await expectMatch(page.locator(".origin"), /clause 1/);
  await press(page, "0yy0");
  await button(page, "Take a second look").click();
  await expectMatch(reader(page).locator(".focus").last(), /\./);
  await expectReading(page, "alder");
  await press(page, "y");
  await expectFigures(page, { Answered: "4 of 4", Found: 3 });
  await button(page, "Go on to “fees”").click();
  await expectTopic(page, "fees");
});

scenario("topics are saved with no text, and begin on the next pile", async (page) => {
  await begin(page, ["fees"]);
  await press(page, "y");
  const topics = await saved(page, "Save topics for another pile");
  assert.doesNotMatch(readFileSync(topics, "utf8"), /Ohio|Texas|Utah|alder|birch|cedar/);
  await openPile(page, address, ["elm", "fir"].map((name) => write(`${name}.txt`, `1. Fees are paid by ${name}.\n\n2. The law of Maine governs.`)));
  await field(page, "Load topics").setInputFiles(topics);
  await expectTexts(page.getByRole("list", { name: "Topics" }).locator("strong"), ["fees", "governing law"]);
  await button(page, "Begin governing law").click();
  await expectFigures(page, { Answered: "0 of 2" });
});

scenario("a second stage reads what the first included, and the report gives its recall and both stages' counts", async (page) => {
  await openPile(page, address, pile);
  await field(page, AIMS.documents).check();
  await field(page, "Stop once sure of").selectOption("80% of them");
  await ask(page, "governing law");
  await reading(page);
  await press(page, "yyx");
  await link(page, "Start").click();
  await field(page, AIMS.documents).check();
  await field(page, "Its pile").selectOption("what “governing law” found");
  await field(page, "Reasons to exclude").fill("no timber");
  await ask(page, "timber");
  await expectFigures(page, { Read: "0 of 2" });
  await press(page, "y1x");
  await link(page, "Results").click();
  await expectMatch(grid(page), /Excluded1 of 1 document readno timber/);
  await link(page, "Report").click();
  await expectMatch(page.locator(".report"), /recall of 95%.*Stage 1: records included2.*Stage 2: records included1/s);
  await field(page, "Topic").selectOption("governing law");
  await expectMatch(page.locator(".report"), /recall of 80%/);
});

scenario("Review begins with at most 20 controls beside its queue", async (page) => {
  await begin(page, ["fees"]);
  await settled(page);
  const controls = await page.locator("a, button, input, select, textarea, summary").evaluateAll((all) =>
    all.filter((one) => one.checkVisibility() && !one.closest(".queue")).map((one) => one.ariaLabel ?? one.textContent),
  );
  assert.ok(controls.length <= 20 && controls.length > 10, controls.join(", "));
});

scenario("the keys reach the end of a long grid, of which only a screenful is drawn", async (page) => {
  const notes = Array.from({ length: 3000 }, (_, at) => JSON.stringify({ id: `n${at}`, text: `Seen on day ${at}.\n\nShe fell in room ${at}.` }));
  await find(page, address, write("many.jsonl", notes.join("\n")), "fell", "answers");
  await reading(page);
  await link(page, "Results").click();
  await grid(page).locator(".cell").first().focus();
  await page.keyboard.press("Control+End");
  await becomes(() => inFocus(page), "2999 0");
  await expectMatch(group(page, "The cell in full"), /room 2999/);
  assert.ok((await rows(page, "Answers").count()) < 20);
});

scenario("a corrected value is kept without Enter, and one that is not yet an answer says so", async (page) => {
  await begin(page);
  const first = await reading(page);
  await field(page, "Answer").fill("Iowa");
  await expectMatch(page.locator(".remarks"), /Press Enter to give this as the answer/);
  await page.keyboard.press("Enter");
  await expectFigures(page, { Found: 1 });
  const correct = async (value) => {
    await link(page, "Results").click();
    await rowOf(page, first).locator(".cell").click();
    await expectReading(page, first);
    await field(page, "Answer").fill(value);
  };
  await correct("Maine");
  await correct("Idaho");
  await page.keyboard.press("Escape");
  await becomes(() => field(page, "Answer").inputValue(), "Maine");
  await press(page, "u");
  await expectMatch(page.locator("main"), /Taken back: the value “Maine”/);
  await becomes(() => field(page, "Answer").inputValue(), "Iowa");
});

scenario("the heading follows each move within a document, and undo", async (page) => {
  await begin(page);
  const origin = page.locator(".origin");
  const first = await origin.textContent();
  for (const read of [1, 2]) {
    await press(page, "x");
    await expectMatch(origin, new RegExp(`${read} of 4 read in this document`));
  }
  await press(page, "u");
  await expectMatch(origin, /1 of 4 read/);
  await press(page, "u");
  await expectTexts(origin, [first]);
});

scenario("two reviewers' answers from different passages are one conflict, to which its cell leads", async (page) => {
  async function give(own, value) {
    await press(own, "v");
    await own.keyboard.type(value);
    await own.keyboard.press("Enter");
    await expectFigures(own, { Answered: "1 of 4" });
  }
  await begin(page);
  const name = await reading(page);
  await give(page, "Iowa");
  const project = await saved(page, "Save project");
  const other = await page.context().browser().newPage();
  await other.addInitScript(withoutSaveDialog);
  await openPile(other, address, project);
  await reading(other);
  await choose(other, "Reviewers and shares");
  await field(other, "Your name").fill("Reviewer B");
  await button(other, "Start as another reviewer").click();
  await button(other, "They are another's").click();
  await expectReading(other, name);
  await press(other, "x");
  await give(other, "Maine");
  const marks = await saved(other, "Save marks");
  await other.close();

  await link(page, "Results").click();
  await field(page, "Load marks").setInputFiles(marks);
  await button(page, "I am done, show them").click();
  await rowOf(page, name).getByRole("button", { name: /Reviewers differ/ }).click();
  await page.getByRole("heading", { name: "Conflicts to settle: 1" }).waitFor();
  await expectTexts(page.locator(".opinion .muted"), ["Maine", "Iowa", ""]);
  await button(page, "Go with Reviewer B").click();
  await page.getByRole("heading", { name: "Settled: 1" }).waitFor();
  await page.goBack();
  await expectTexts(rowOf(page, name).locator(".state"), ["Maine"]);
});

scenario("the passage stays in sight when the window is narrowed", async (page) => {
  const clause = (at) => (at === 30 ? "The governing law is Ohio's." : `Item ${at} is timber of a good grade, cut and dried. `.repeat(6));
  await find(page, address, write("long.txt", Array.from({ length: 60 }, (_, at) => clause(at)).join("\n\n")), "governing law");
  const isInSight = () =>
    reader(page).evaluate((frame) => {
      const [outer, inner] = [frame, frame.querySelector(".focus")].map((own) => own?.getBoundingClientRect());
      return inner?.top >= outer.top && inner?.top < outer.bottom;
    });
  await becomes(isInSight, true);
  await settled(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await painted(page);
  await becomes(isInSight, true);
});
