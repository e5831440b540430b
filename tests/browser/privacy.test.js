// What the browser keeps of a review on disk, and what it makes of what an earlier release kept.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { becomes, offlineFile, scenario, scratch, write } from "./harness.js";
import { addressOf, choose, expectFigures, expectMatch, expectTexts, field, fragment, link, reader, settled } from "./page.js";
import { launchWith, ROOT } from "./programs.js";
import { arrange, expectReading, expectTopic, find, openPile, press, saved, storedRows } from "./reviewing.js";

const address = offlineFile("hare.html");
const PLANTED = { text: "zebrafinch", id: "okapi7741", file: "quetzalward", query: "wombatry", note: "narwhalish", value: "tapirpatient" };

/** Model-written. */
const row = (at) => `${PLANTED.id}${at},${PLANTED.value}${at % 2},The ${PLANTED.text} had ${at % 3 ? "a rest" : PLANTED.query} on day ${at}.\n`;
const pile = write(`${PLANTED.file}.csv`, `id,patient,text\n${Array.from({ length: 12 }, (_, at) => row(at)).join("")}`);
const page1 = write(`${PLANTED.file}.html`, `<p>The ${PLANTED.text} showed ${PLANTED.query} again.</p>`);

/** Each planted word that a file under `folder` holds, in either encoding that Chromium stores text in. */
function plantedIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.flatMap(({ parentPath, name }) => {
    const bytes = readFileSync(path.join(parentPath, name));
    const isIn = (word) => ["utf8", "utf16le"].some((encoding) => bytes.includes(word, 0, encoding));
    return Object.values(PLANTED).filter(isIn).map((word) => `${word} in ${path.relative(folder, parentPath)}/${name}`);
  });
}

async function inProfile(profile, work) {
  const context = await launchWith(profile);
  try {
    await work(await context.newPage());
  } finally {
    await context.close();
  }
}

test("no word of a document, an id, a file's name, a query or a note is in the browser's profile", async () => {
  const profile = scratch("profile");
  await inProfile(profile, async (page) => {
    await find(page, address, [pile, page1], PLANTED.query, "documents");
    await expectFigures(page, { Read: "0 of 13" });
    await press(page, "m");
    await page.keyboard.type(`${PLANTED.note}\n`);
    await press(page, "yyyyyxm");
    await page.keyboard.type(PLANTED.note);
    await arrange(page);
    await field(page, "Filter by").selectOption("patient");
    await field(page, "Value").selectOption(`${PLANTED.value}1`);
    // Chromium saves a tab's form fields, to restore it, a few seconds after they change.
    await page.waitForTimeout(6000);
    await link(page, "Results").click();
    await settled(page);
  });
  assert.deepEqual(plantedIn(profile), []);

  await inProfile(profile, async (page) => {
    await openPile(page, address, [pile, page1]);
    await becomes(() => field(page, "Value").inputValue(), `${PLANTED.value}1`);
    await link(page, "Results").click();
    await link(page, "Passages").click();
    await expectMatch(page.locator("main"), new RegExp(PLANTED.note));
    await page.evaluate((word) => localStorage.setItem("control", word), PLANTED.note);
  });
  assert.notDeepEqual(plantedIn(profile), []);
});

scenario("a link names the document only once it is asked for, and either address brings the place back", async (page) => {
  await find(page, address, pile, PLANTED.query);
  await press(page, "y");
  const [place, own] = [await page.locator("[data-reviewing]").textContent(), await addressOf(page)];
  assert.doesNotMatch(await fragment(page), new RegExp(Object.values(PLANTED).join("|")));
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  await choose(page, "Copy link");
  await expectMatch(page.locator("main"), /The link is copied.*opens only on this computer/s);
  const asked = await page.evaluate(() => window.copied);
  assert.match(asked, new RegExp(`file=${PLANTED.file}.*doc=${place}`));
  for (const url of [own, asked]) {
    await openPile(page, url, pile);
    await expectReading(page, place);
  }
});

scenario("a file of marks holds nothing of another pile", async (page) => {
  await find(page, address, pile, PLANTED.query);
  await press(page, "y");
  await find(page, address, write("other.txt", "She had a fall."), "fall");
  await press(page, "y");
  const marks = readFileSync(await saved(page, "Save marks"), "utf8");
  assert.match(marks, /fall/);
  assert.doesNotMatch(marks, new RegExp(PLANTED.query));
});

/** Runs in the page. */
async function restore({ local, stores }) {
  Object.entries(local).forEach(([key, value]) => localStorage.setItem(key, value));
  const request = indexedDB.open("hare-review", 1);
  request.onupgradeneeded = () => {
    for (const [name, records] of Object.entries(stores)) {
      const store = request.result.createObjectStore(name);
      Object.entries(records).forEach(([key, value]) => store.put(value, key));
    }
  };
  await new Promise((done) => (request.onsuccess = done));
  request.result.close();
}

scenario("version 2 storage opens whole, and is erased", async (page) => {
  const fixture = (name) => path.join(ROOT, "tests/fixtures/v2/browser", name);
  await page.goto(address);
  await settled(page);
  await page.evaluate(restore, JSON.parse(readFileSync(fixture("storage.json"), "utf8")));
  for (let visit = 1; visit <= 2; visit++) {
    await openPile(page, address, fixture("notes.csv"));
    await expectTopic(page, "fall");
    await expectFigures(page, { Read: "3 of 6", Found: 2 });
    await reader(page).waitFor();
    await link(page, "Results").click();
    await link(page, "Passages").click();
    await expectTexts(page.locator(".remark"), ["presentask the daughter", ""]);
  }
  await becomes(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)), ["hare-vault"]);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).filter((key) => /reviewer|saved/.test(key))), []);
  assert.doesNotMatch((await storedRows(page)).join(), /fall|daughter/);
});

scenario("marks that version 2 stored stay on their words in files that now read differently", async (page) => {
  const fixture = (name) => path.join(ROOT, "tests/fixtures/v2/marked-files", name);
  const [{ events }, texts] = ["marks.json", "browser-texts.json"].map((name) => JSON.parse(readFileSync(fixture(name), "utf8")));
  await page.goto(address);
  await settled(page);
  const byId = Object.fromEntries(events.map((event) => [event.id, JSON.stringify(event)]));
  await page.evaluate(restore, { local: {}, stores: { events: byId, texts } });
  await openPile(page, address, readdirSync(fixture("pile")).map((name) => fixture(`pile/${name}`)));
  await expectMatch(page.locator("[data-figure=Read]"), /^5 of/);
  await link(page, "Results").click();
  await link(page, "Passages").click();
  await expectMatch(page.getByRole("list", { name: "Passages" }), /4 x 109 cells/);
});
