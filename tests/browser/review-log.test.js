// Topics, and where their marks are kept.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { WARD } from "./fixtures.js";
import { becomes, published, scenario, scratch, write } from "./harness.js";
import { button, choose, download, evaluated, expectFigures, expectMatch, expectTexts, field, link } from "./page.js";
import { hare } from "./programs.js";
import { editTopic, expectMarked, expectReading, expectTopic, press, saved, start, storedRows } from "./reviewing.js";

const trainedOn = (name, labels) => ({ name, labels: [{ name: "relevant", gold_labels: labels }] });
const SETS = [trainedOn("mobility", ["Gait", "Transfer"]), trainedOn("pain", ["Pain", "Soreness"]), trainedOn("steps", ["Steps"])];
const documents = WARD.documents.map((one) => ({ ...one, sets: Object.fromEntries(SETS.map(({ name }) => [name, one.sets.first])) }));
const SCORES = { ...WARD, sets: SETS, documents };
const site = published("ward", SCORES);
const address = `${site}#view=review&queue=fixed`;
const messages = (page) => page.locator("main");

function oldMarks(label, at) {
  const content = createHash("sha256").update(documents[at].text).digest("hex").slice(0, 32);
  const marks = { content, label, relevant: true, read_at: 1000 + at, accepted: [[0, 4]], rejected: [[8, 10]], complete: true };
  return { key: `hare-marks:${content}:${label}`, file: { format: "hare-marks", version: 1, marks: [marks] } };
}

scenario("two models' topics never touch, and their exports train together", async (page) => {
  await start(page, address);
  await expectTopic(page, "Gait, Transfer");
  await press(page, "nacjnacjx");
  const mobility = [await saved(page, "JSON Lines"), await saved(page, "brat")];
  await field(page, "Set").selectOption("pain");
  await expectTopic(page, "Pain, Soreness");
  await expectReading(page, "n00");
  await expectFigures(page, { Read: "0 of 12" });
  await press(page, "xnac");
  const pain = [await saved(page, "JSON Lines"), await saved(page, "brat")];
  await field(page, "Set").selectOption("mobility");
  await expectFigures(page, { Read: "3 of 12", Found: 2 });

  assert.notEqual(mobility[0], pain[0]);
  assert.equal(evaluated(scratch("ward.json"), "--set", "mobility", "--gold", mobility[0]).recall, 1);
  assert.throws(() => evaluated(scratch("ward.json"), "--set", "pain", "--gold", mobility[0]), /no gold/);
  for (const kind of [0, 1]) {
    const both = [mobility[kind], pain[kind]];
    hare("train", ...both, ...both.flatMap((file) => ["--dev", file]), "--mode", "multilabel", "--epochs", "1", "-o", scratch("both"));
    assert.deepEqual(JSON.parse(readFileSync(scratch("both/model.json"))).set.labels.map(({ name }) => name), ["Gait", "Pain"]);
  }
  hare("train", mobility[0], "--dev", mobility[0], "--labels", "Gait,Transfer", "--epochs", "1", "-o", scratch("one"));
});

scenario("a topic is renamed, deleted and restored", async (page) => {
  await start(page, address);
  await press(page, "y");
  await editTopic(page, "Name", "Walking");
  await page.reload();
  await expectTopic(page, "Walking");
  await button(page, "Edit").click();
  await button(page, "Delete this topic").click();
  await expectFigures(page, { Read: "0 of 12" });
  await link(page, "Start").click();
  await button(page, "Restore").click();
  await expectTopic(page, "Walking");
  await expectFigures(page, { Read: "1 of 12" });
});

scenario("two tabs converge", async (page) => {
  const other = await page.context().newPage();
  await start(page, address);
  await start(other, `${address}&doc=n05`, "n05");
  await Promise.all([press(page, "y"), press(other, "x")]);
  for (const tab of [page, other]) await expectFigures(tab, { Read: "2 of 12", Found: 1 });
  await press(other, "uu");
  await expectFigures(page, { Read: "0 of 12" });
});

scenario("marks follow the text, whatever its id, into a pile that is said to go on from this one", async (page) => {
  await start(page, address);
  await press(page, "nayy");
  const renamed = documents.map((one, at) => ({ ...one, id: `new-${one.id}`, text: one.text + (at === 1 ? "!" : "") }));
  await page.goto(`${published("renamed", { ...SCORES, documents: renamed })}#view=review&doc=new-n00`);
  await button(page, "Go on with that review").click();
  await expectMarked(page, "accepted", ["walks far"]);
  await expectFigures(page, { Read: "1 of 12" });
});

scenario("loading marks merges, and reports what was added and what conflicts", async (page) => {
  await start(page, address);
  await press(page, "yx");
  await expectTexts(page.locator(".saved"), ["Not saved to a file yet"]);
  const file = await saved(page, "Save marks");
  await button(page, "No").click();
  await expectTexts(page.locator(".saved"), ["Not saved to a file yet"]);
  await saved(page, "Save marks");
  await button(page, "Yes, it is saved").click();
  await expectTexts(page.locator(".saved"), ["Saved to marks.json"]);
  await press(page, "ky");
  await expectMatch(page.locator(".saved"), /^Changed since/);
  await field(page, "Load marks").setInputFiles(file);
  await expectMatch(messages(page), /added no decision.*Here already: 2 decisions/s);
  await expectFigures(page, { Read: "2 of 12", Found: 2 });

  page.once("dialog", (dialog) => dialog.accept());
  await choose(page, "Forget my marks");
  await becomes(() => storedRows(page), []);
  await expectReading(page, "n00");
  await press(page, "x");
  const drop = (text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "marks.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  await page.evaluate(drop, readFileSync(file, "utf8"));
  await expectMatch(messages(page), /added 2 decisions on “Gait, Transfer”.*Conflicts: 1\..*n00/s);
  await expectFigures(page, { Read: "2 of 12", Found: 0 });
});

scenario("a newer file, or one that is not marks, is refused and changes nothing", async (page) => {
  await start(page, address);
  await field(page, "Load marks").setInputFiles(write("newer.json", { format: "hare-marks", version: 99 }));
  await expectMatch(page.locator(".error"), /newer\.json.*version 99/);
  await field(page, "Load marks").setInputFiles(write("notes.csv", "id,text\n1,a\n"));
  await expectMatch(page.locator(".error"), /notes\.csv.*not a file of marks/);
  await expectFigures(page, { Read: "0 of 12" });
});

async function expectWhole(page) {
  await expectMarked(page, "accepted", ["Note"]);
  await expectMarked(page, "rejected", ["On"]);
  assert.ok(await page.getByLabel("Nothing else here is relevant (c)").isChecked());
  await expectFigures(page, { Read: "1 of 12", Found: 1 });
}

scenario("version 1 storage opens whole, and an unknown topic is asked for once", async (page) => {
  await page.goto(site);
  const old = [oldMarks("Steps", 2), oldMarks("relevant", 3)];
  await page.evaluate((all) => all.forEach(({ key, file }) => localStorage.setItem(key, JSON.stringify(file))), old);
  await page.goto("about:blank");
  await start(page, `${address}&set=steps&doc=n02`, "n02");
  await expectWhole(page);
  await start(page, `${address}&doc=n03`, "n03");
  await expectMatch(messages(page), /marks on 1 document here.*“Gait, Transfer”\?/s);
  await button(page, "Yes, add them").click();
  await expectWhole(page);
  await page.reload();
  await expectWhole(page);
  assert.equal(await button(page, "Yes, add them").count(), 0);
});

scenario("a version 1 file opens whole", async (page) => {
  await start(page, `${address}&set=steps&doc=n02`, "n02");
  await field(page, "Load marks").setInputFiles(write("old.json", oldMarks("Steps", 2).file));
  await expectWhole(page);
});

const BROKEN_STORAGE = {
  refused: () => Object.defineProperty(window, "indexedDB", { get: () => { throw new DOMException("", "SecurityError"); } }),
  full: () => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...args) {
      if (window.hasRoom) return put.apply(this, args);
      queueMicrotask(() => { try { this.transaction.abort(); } catch { /* It was aborted by an earlier put. */ } });
      return put.apply(this, args);
    };
  },
};

for (const [state, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  scenario(`where storage is ${state}, the page says so and offers the file`, async (page) => {
    await page.addInitScript(breakStorage);
    await start(page, address);
    await press(page, "y");
    await expectMatch(page.locator(".error"), /storage is refused or full/);
    const { events } = JSON.parse((await download(page, "Save marks to a file")).bytes);
    assert.deepEqual(events.flatMap(({ act }) => act.judge?.decision ?? []), [{ relevant: true }]);
  });
}

scenario("a write that failed is tried again until it is stored", async (page) => {
  await page.addInitScript(BROKEN_STORAGE.full);
  await start(page, address);
  await press(page, "yx");
  await expectMatch(page.locator(".error"), /storage is refused or full/);
  await page.evaluate(() => (window.hasRoom = true));
  await expectTexts(page.locator(".error"), []);
  await page.reload();
  await expectFigures(page, { Read: "2 of 12", Found: 1 });
});
