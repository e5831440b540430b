// The eHealth-KD view, against what `hare kd score` prints.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { offlineFile, scenario, scratch, site, write } from "./harness.js";
import { csv, enter, expectFigures, expectMatch, expectTexts, expectTitle, field, figures, group, link, rows } from "./page.js";
import { hare } from "./programs.js";

const tabbed = (...lines) => lines.map((line) => `${line.replaceAll(" ", "\t")}\n`).join("");
const GOLD = {
  A: tabbed("1 3 7", "2 8 12", "3 13 17", "4 13 22", "5 27 31", "6 32 38"),
  B: tabbed("1 Concept", "2 Action", "3 Concept", "4 Concept", "5 Concept", "6 Action"),
  C: tabbed("subject 2 1", "target 2 4", "is-a 4 3", "subject 6 5"),
};
const SUBMITTED = {
  A: tabbed("1 3 7", "2 8 12", "4 18 22", "5 27 31", "6 32 38", "7 24 26"),
  B: tabbed("1 Concept", "2 Concept", "4 Concept", "5 Concept", "6 Action", "7 Concept"),
  C: tabbed("subject 2 1", "subject 6 5", "target 2 1"),
};
write("develop/input/input_salud.txt", "Un niño toma agua fría.\nEl asma afecta.\n");
for (const [task, lines] of Object.entries(GOLD)) write(`develop/gold/output_${task}_salud.txt`, lines);
for (const folder of ["scenario1-ABC", "scenario2-BC", "scenario3-C"]) {
  for (const task of folder.split("-")[1]) {
    const lines = folder === "scenario1-ABC" ? SUBMITTED[task] : SUBMITTED[task].replace(/^7\t.*\n/m, "");
    write(`submission/${folder}/output_${task}_salud.txt`, lines);
  }
}
const [develop, submission] = [scratch("develop"), scratch("submission")];
const scored = (...args) => JSON.parse(hare("kd", "score", develop, ...args, "--json"));
const report = scored(submission, "--export", scratch("kd.json"));

async function expectReport(page, wanted) {
  await expectFigures(page, { "Final score": wanted.macro });
  const cells = ["abc", "bc", "c"].flatMap((tasks) => ["prec", "rec", "f1"].map((name) => wanted[`${tasks}_${name}`].toFixed(3)));
  await expectTexts(group(page, "Scenarios").locator("td").getByText(/^\d\.\d{3}$/), cells);
}

scenario("gold and a submission, opened as folders, have the command line's figures", async (page) => {
  await page.goto(site("empty"));
  await field(page, "Open a folder").setInputFiles(develop);
  await field(page, "Add a submission or inputs").setInputFiles(submission);
  await expectReport(page, report);
});

scenario("an offline export shows phrases and arcs, filtered by kind of error", async (page) => {
  await page.goto(offlineFile("kd.html", scratch("kd.json")));
  await expectReport(page, report);
  const [first, second] = [0, 1].map((at) => page.locator(".sentences > li").nth(at));
  await expectTexts(second.locator(".arc.correct text"), ["subject", "subject"]);
  await expectTexts(first.locator(".arc.missing text"), ["−is-a", "−target"]);
  assert.equal(await first.locator(".phrase").count(), 7);
  await field(page, "Kind of error").selectOption("partial");
  await expectTexts(page.locator(".sentences .sentence"), ["Un niño toma agua fría."]);
  assert.equal((await csv(page, "details")).length - 1, scored(submission, "--details").details.scenario1.items.length);

  await link(page, "Ranking").click();
  await rows(page, "Ranking").nth(1).waitFor();
}, { offline: true });

scenario("with confidences, the threshold rescores as --threshold does", async (page) => {
  const [{ submitted }] = JSON.parse(readFileSync(scratch("kd.json"), "utf8")).scenarios[0];
  submitted.phrases.at(-1).confidence = 0.6;
  cpSync(submission, scratch("made"), { recursive: true });
  write("made/confidences.json", { format: "hare-kd", version: 1, scenarios: [{ salud: submitted }, {}, {}] });
  const [usual, moved] = [["--export", scratch("made.json")], ["--threshold", "0.7"]].map((flags) => scored(scratch("made"), ...flags));
  assert.notEqual(usual.macro, moved.macro);
  await page.goto(site("made-site", scratch("made.json")));
  await expectReport(page, usual);
  await enter(page, "Exact threshold", 0.7);
  await expectReport(page, moved);
});

write("nothing/scenario1-ABC/output_A_salud.txt", tabbed("1 3 6"));
write("nothing/scenario1-ABC/output_B_salud.txt", tabbed("1 Action"));
const add = (page, folder) => field(page, "Add a submission or inputs").setInputFiles(folder);

scenario("gold alone has no score, and submissions stand side by side, with the newest on show", async (page) => {
  await page.goto(site("bare"));
  await field(page, "Open a folder").setInputFiles(develop);
  await expectTitle(page, "Gold, with no submission");
  await expectTexts(page.locator(".sentences .arc text"), ["is-a", "subject", "target", "subject"]);
  assert.deepEqual(await figures(page), {});
  await add(page, scratch("nothing"));
  await expectTitle(page, "Submission: nothing");
  await expectReport(page, scored(scratch("nothing")));
  await add(page, submission);
  await expectTitle(page, "Submission: submission");
  await expectReport(page, report);
  const column = (number) => group(page, "Submissions").locator(`td:nth-child(${number})`);
  await expectTexts(column(1), ["submission", "nothing"]);
  await expectTexts(column(2), [report, scored(scratch("nothing"))].map(({ macro }) => macro.toFixed(3)));
  await expectTexts(page.locator(".sentences > li").first().locator("h3"), ["salud:1 by submission", "salud:1 by nothing"]);
  await field(page, "Set").selectOption("nothing");
  await expectTitle(page, "Submission: nothing");
  await expectReport(page, scored(scratch("nothing")));
});

scenario("a folder laid out as the organisers' trial opens with its submission", async (page) => {
  cpSync(develop, scratch("trial"), { recursive: true });
  cpSync(scratch("develop/gold"), scratch("trial/input/scenario3-C"), { recursive: true });
  write("trial/gold/output_C_salud.txt", GOLD.C.replace("2\t4", "2\tT4"));
  cpSync(submission, scratch("trial/submit"), { recursive: true });
  await page.goto(site("trial-site"));
  await field(page, "Open a folder").setInputFiles(scratch("trial"));
  await expectTitle(page, "Submission: submit");
  await expectReport(page, report);
});

scenario("a submission added to an export is shown, and a partial phrase of the wrong class is listed", async (page) => {
  await page.goto(site("exported", scratch("kd.json")));
  await expectTitle(page, "Submission: submission");
  await add(page, scratch("nothing"));
  await expectTitle(page, "Submission: nothing");
  await expectReport(page, scored(scratch("nothing")));
  await field(page, "Kind of error").selectOption("partial");
  await expectTexts(page.locator(".sentences h3"), ["salud:1 by nothing", "salud:1 by submission"]);
  await expectMatch(page.locator(".sentences .hint").first(), /^partial and incorrect: niño/);
});

scenario("a relation across sentences names its target", async (page) => {
  cpSync(submission, scratch("across"), { recursive: true });
  write("across/scenario1-ABC/output_C_salud.txt", tabbed("target 6 1"));
  await page.goto(site("crossing", scratch("kd.json")));
  await expectReport(page, report);
  await add(page, scratch("across"));
  const second = page.locator(".sentences > li").nth(1);
  await expectTexts(second.locator(".across").first().locator(".arc.spurious text"), ["+target → salud:1"]);
  await expectMatch(second.locator(".hint").first(), /spurious: afecta → target → niño \(in salud:1\)/);
});
