// `hare export -o`, from file:// with the network off.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";

import { CLINIC, RANKED } from "./fixtures.js";
import { offlineFile, scenario, scratch, write } from "./harness.js";
import { button, evaluated, expectFigures, expectMarks, expectMatch, expectRanking, expectTexts } from "./page.js";
import { field, link, metrics } from "./page.js";
import { HARE, hare } from "./programs.js";

const offline = (name, body) => scenario(name, body, { offline: true });
const scores = write("clinic.json", CLINIC);
const empty = offlineFile("empty.html");
const attempt = (...args) => spawnSync(HARE, args, { cwd: scratch(""), encoding: "utf8" });

offline("one file holds every view, and its links survive a reload", async (page) => {
  await page.goto(offlineFile("report.html", scores));
  await field(page, "Threshold").fill("0.3");
  await expectFigures(page, metrics(evaluated(scores, "--threshold=0.3")));
  await link(page, "gait").click();
  await page.reload();
  await expectMarks(page, ["walks with a cane", "climbs stairs"]);
  await link(page, "Analysis").click();
  await expectFigures(page, { "ROC AUC": evaluated(scores).roc_auc });
});

offline("a report leaves out the heavy readers and says where they are, but can still be reviewed", async (page) => {
  await page.goto(offlineFile("light.html", scores));
  await expectRanking(page, RANKED);
  const hasReaders = (name) => readFileSync(scratch(name)).includes('data-part="hare-worker_bg.wasm"');
  assert.deepEqual(["empty.html", "light.html"].map(hasReaders), [true, false]);
  await link(page, "Review").click();
  await page.locator(".reader").first().waitFor();
  await link(page, "Start").click();
  await field(page, "Open files").setInputFiles(write("letter.rtf", "{\\rtf1 She walks.}"));
  await expectMatch(page.locator(".error p"), /letter.rtf cannot be read: a report leaves out .*`hare export -o hare.html`/);
});

offline("Start shows the licences of what the file holds", async (page) => {
  await page.goto(empty);
  await page.locator("summary", { hasText: "Licences and notices" }).click();
  await expectMatch(page.locator(".licences pre"), /^HARE [^]*\nleptos \d/);
});

offline("the empty viewer opens a gzipped file, and then the demo", async (page) => {
  await page.goto(empty);
  await field(page, "Open files").setInputFiles(write("clinic.json.gz", gzipSync(readFileSync(scores))));
  await expectRanking(page, RANKED);
  await link(page, "Start").click();
  await button(page, "Load the demo").click();
  await expectFigures(page, { Documents: 60 });
});

offline("the empty viewer opens a brat folder", async (page) => {
  write("brat/one.txt", "She walks with a cane.\n");
  write("brat/one.ann", "T1\tMobility 4 9\twalks\nT2\tMobility 17 21\tcane\n");
  write("brat/two.txt", "No change.\n");
  write("brat/two.ann", "");
  await page.goto(empty);
  await field(page, "Open a folder").setInputFiles(scratch("brat"));
  await expectRanking(page, ["one", "two"]);
  await expectMatch(page.locator("main"), /no scores, so their gold spans are shown/);
  await link(page, "one").click();
  await expectMarks(page, ["walks", "cane"]);
});

offline("a bad file gets the command line's message, and the page stays usable", async (page) => {
  const whole = hare("convert", scores, "--to", "scores", "-o", "-");
  const bad = {
    "cut.json": whole.slice(0, whole.lastIndexOf("]}")),
    "newer.json": { ...CLINIC, version: 99 },
    "span.jsonl": '{"id":"a","text":"ok"}\n{"id":"b","text":"short","label":[[0,99,"X"]]}\n',
  };
  await page.goto(empty);
  const expectRefused = async (name) => {
    const file = write(name, bad[name]);
    const message = attempt("convert", name, "--to", "jsonl", "-o", "out.jsonl").stderr.match(/^error: (.*)/m)[1];
    assert.match(message, new RegExp(`^${name}, line \\d`));
    await field(page, "Open files").setInputFiles(file);
    await expectTexts(page.locator(".error p"), [message]);
  };
  await expectRefused("cut.json");
  await expectRefused("newer.json");
  await field(page, "Open files").setInputFiles(scores);
  await expectRanking(page, RANKED);
  await expectTexts(page.locator(".error p"), []);

  await link(page, "Start").click();
  await expectRefused("span.jsonl");
  await link(page, "Ranking").click();
  await expectRanking(page, RANKED);
});

offline("--no-text keeps the figures, and leaves out text, ids and metadata", async (page) => {
  assert.match(attempt("export", scores, "-o", "full.html").stderr, /full text of 4 documents/);
  await page.goto(offlineFile("figures.html", scores, "--no-text"));
  await expectFigures(page, metrics(evaluated(scores)));
  await expectRanking(page, ["2", "3", "1", "4"]);
  await expectMatch(page.locator("main"), /exported without its text, so there are no excerpts/);
  await link(page, "Document").click();
  await expectMatch(page.locator("main"), /exported without its text/);
  await link(page, "Analysis").click();
  await expectFigures(page, { "ROC AUC": evaluated(scores).roc_auc });

  const secretsIn = (name) => {
    const [, base64] = readFileSync(scratch(name), "utf8").match(/"hare-data" content="[^,"]*,([^"]+)"/);
    const data = gunzipSync(Buffer.from(base64, "base64")).toString();
    return ["cane", "gait", "Northfield"].filter((word) => data.includes(word));
  };
  assert.deepEqual(secretsIn("full.html"), ["cane", "gait", "Northfield"]);
  assert.deepEqual(secretsIn("figures.html"), []);
});
