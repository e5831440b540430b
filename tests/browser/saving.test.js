// A project is saved as the reader works, and comes back as it was left.
import assert from "node:assert/strict";
import { WARD } from "./fixtures.js";
import { becomes, eventually, scenario, site, viewer, write } from "./harness.js";
import { button, choose, expectFigures, expectMatch, expectTexts, field, link, settled } from "./page.js";
import { arrange, expectReading, find, openPile, press, reading } from "./reviewing.js";

const address = site("empty");
/** Model-written. */
const note = (at) => `n${at},P${at % 2},Patient ${at} had ${at % 3 ? "a rest" : "a fall"}.\n`;
const table = (from) => `id,patient,text\n${Array.from({ length: 12 }, (_, at) => note(from + at)).join("")}`;
const [pile, otherPile] = [write("notes.csv", table(0)), write("other.csv", table(100))];

/** Stands in for the system's dialog, with a real file of the browser's own. */
function answerDialogs() {
  window.chosen = async () => (await navigator.storage.getDirectory()).getFileHandle("ward.hare", { create: true });
  window.showSaveFilePicker = async () => {
    await new Promise((done) => setTimeout(done, 400));
    if (window.cancels) throw new DOMException("", "AbortError");
    return window.chosen();
  };
}

const written = (page) => page.evaluate(async () => (await (await window.chosen()).getFile()).text());
const expectVerdictsInFile = (page, count) => becomes(async () => (await written(page)).split('"relevant":').length - 1, count);
const expectSaved = (page, text) => expectTexts(page.locator(".saved"), [text]);

async function begin(page, file = pile) {
  await page.addInitScript(answerDialogs);
  await find(page, address, file, "fall");
  await reading(page);
  await press(page, "y");
}

scenario("a cancelled save is none, a chosen file follows the work, and a failed write is tried again", async (page) => {
  await begin(page);
  await page.evaluate(() => (window.cancels = true));
  await choose(page, "Save project");
  await settled(page);
  await expectSaved(page, "Not saved to a file yet");
  await page.evaluate(() => (window.cancels = false));
  await choose(page, "Save project");
  await expectSaved(page, "Saved to ward.hare");
  await press(page, "yy");
  await expectVerdictsInFile(page, 3);

  await page.evaluate(() => {
    window.open = FileSystemFileHandle.prototype.createWritable;
    FileSystemFileHandle.prototype.createWritable = () => Promise.reject(new DOMException("The disk is full"));
  });
  await press(page, "y");
  await expectMatch(page.locator(".error"), /ward\.hare could not be saved: .*disk is full/);
  await page.evaluate(() => void (FileSystemFileHandle.prototype.createWritable = window.open));
  await expectVerdictsInFile(page, 4);
  await expectTexts(page.locator(".error"), []);
});

scenario("the file follows a removal, and Back returns the verdicts to it and goes on saving", async (page) => {
  await begin(page);
  await choose(page, "Save project");
  await expectVerdictsInFile(page, 1);
  await link(page, "Start").click();
  await field(page, "Add files").setInputFiles(otherPile);
  await expectMatch(page.locator(".pile"), /24 documents/);
  await page.getByText(/^Files: /).click();
  await field(page, "File or folder").selectOption("notes.csv");
  await button(page, "Remove from the pile").click();
  await expectVerdictsInFile(page, 0);
  await page.goBack();
  await expectVerdictsInFile(page, 1);
  await expectSaved(page, "Saved to ward.hare");
});

scenario("saving stops for a pile that is dropped, and goes on after Back", async (page) => {
  await begin(page);
  await choose(page, "Save project");
  await expectVerdictsInFile(page, 1);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "other.csv"));
    return transfer;
  }, table(100));
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.getByText("What you dropped takes the place").waitFor();
  await page.goBack();
  await reading(page);
  await press(page, "y");
  await expectVerdictsInFile(page, 2);
  await expectSaved(page, "Saved to ward.hare");
  assert.doesNotMatch(await written(page), /n100/);
});

scenario("a tab never writes over another project in its file", async (page) => {
  await begin(page);
  await choose(page, "Save project");
  await expectSaved(page, "Saved to ward.hare");
  const other = await page.context().newPage();
  await begin(other, otherPile);
  await choose(other, "Save project");
  await eventually(async () => assert.match(await written(other), /n100/));
  await page.bringToFront();
  await press(page, "y");
  await expectMatch(page.locator(".error"), /another tab or program has saved other documents/);
  assert.match(await written(page), /n100/);
});

scenario("coming back restores the filter, the place and a note that was being typed", async (page) => {
  await begin(page);
  await arrange(page);
  await field(page, "Filter by").selectOption("patient");
  await field(page, "Value").selectOption("P1");
  await expectMatch(page.locator("[data-figure=Read]"), /of 6/);
  await field(page, "Value").blur();
  await press(page, "jm");
  const place = await reading(page);
  await page.keyboard.type("half a thou");
  await settled(page);
  await openPile(page, address, pile);
  await expectReading(page, place);
  await becomes(() => field(page, "Value").inputValue(), "P1");
  await becomes(() => page.getByLabel("Note", { exact: true }).inputValue(), "half a thou");
});

scenario("a page on another port than usual says where the marks are", async (page) => {
  const scores = write("ward.json", WARD);
  await viewer(scores);
  await page.goto(`${await viewer(scores)}#view=review`);
  await expectFigures(page, { Read: "0 of 12" });
  await expectMatch(page.locator("main"), /Port 4273 was busy/);
});
