// Files join and leave a pile that is under review.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { offlineFile, scenario, scratch, write } from "./harness.js";
import { addressOf, button, expectMatch, expectTexts, field, link } from "./page.js";
import { contracts, find, openPile, press, reading, saved } from "./reviewing.js";

const address = offlineFile("hare.html");
const pile = contracts();
const elm = write("elm.txt", "The laws of Iowa govern.");

const menu = (page) => field(page, "File or folder");
const expectDocuments = (page, count) => expectMatch(page.locator(".pile > .row p"), new RegExp(`^${count} document`));
const showFiles = (page) => page.getByText(/^Files: /).click();

async function begin(page, files) {
  await find(page, address, files, "governing law");
  await reading(page);
}

async function remove(page, path, left) {
  await menu(page).selectOption(path);
  await button(page, "Remove from the pile").click();
  await expectDocuments(page, left);
  await expectMatch(page.locator(".notices"), new RegExp(`The pile now has ${left} document`));
}

async function answerOneAndSave(page) {
  await begin(page, pile);
  await press(page, "y");
  await saved(page, "Save project");
  await button(page, "Yes, it is saved").click();
  await expectMatch(page.locator(".saved"), /Saved to project.hare/);
  await link(page, "Start").click();
}

scenario("a file that was added twice is noticed and removed, and Back returns it", async (page) => {
  await answerOneAndSave(page);
  await field(page, "Add files").setInputFiles([write("again.txt", readFileSync(pile[0], "utf8")), elm]);
  await expectMatch(page.locator(".notices"), /The text of 1 added document was in the pile already \(again\)/);
  await expectMatch(page.locator(".saved"), /Changed since saved/);
  await showFiles(page);
  await remove(page, "again.txt", 5);
  await remove(page, "elm.txt", 4);
  await expectMatch(page.locator(".topics"), /1 of 4 answered/);
  await expectMatch(page.locator(".saved"), /Saved to project.hare/);
  await page.goBack();
  await expectDocuments(page, 5);
  assert.doesNotMatch(await page.locator(".notices").textContent(), /missing/);
});

scenario("a project is not called saved once one file has taken another's place", async (page) => {
  await answerOneAndSave(page);
  await showFiles(page);
  await remove(page, "dogwood.txt", 3);
  await field(page, "Add files").setInputFiles(elm);
  await expectMatch(page.locator(".topics"), /1 of 4 answered/);
  await expectMatch(page.locator(".saved"), /Changed since saved/);
});

scenario("the review goes on when the pile changes again before the project has caught up", async (page) => {
  await answerOneAndSave(page);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      setTimeout(() => post.apply(this, message), 200);
    };
  });
  await page.getByLabel("What are you looking for?").fill("fees");
  await button(page, "Add for later").click();
  await field(page, "Add files").setInputFiles(elm);
  await expectDocuments(page, 5);
  await field(page, "Add files").setInputFiles(write("fir.txt", "The laws of Maine govern."));
  await expectMatch(page.locator(".topics"), /1 of 6 answered/);
  await button(page, "Begin fees").waitFor();
});

scenario("the first file can be removed, and the link then asks for the others", async (page) => {
  await begin(page, pile);
  await link(page, "Start").click();
  await expectDocuments(page, 4);
  assert.equal(await menu(page).count(), 0);
  await showFiles(page);
  await remove(page, "alder.txt", 3);
  const left = await addressOf(page);
  await page.goBack();
  await expectDocuments(page, 4);
  await page.goto("about:blank");
  await page.goto(left);
  await field(page, "Open files").setInputFiles(pile.slice(1));
  await expectDocuments(page, 3);
  await expectTexts(page.locator(".notices p"), []);
});

scenario("one file of a folder can be removed, and is then in no saved project, but the last one stays", async (page) => {
  for (const [name, state] of [["ash", "Maine"], ["old/stray", "Idaho"], ["yew", "Texas"]]) write(`deeds/${name}.txt`, `The laws of ${state} govern.`);
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("deeds"));
  await page.getByLabel("What are you looking for?").fill("laws");
  await button(page, "Add for later").click();
  await showFiles(page);
  await remove(page, "deeds/old/stray.txt", 2);
  assert.doesNotMatch(readFileSync(await saved(page, "Save project"), "utf8"), /Idaho|stray/);
  await remove(page, "deeds/ash.txt", 1);
  await expectTexts(page.locator("details.files[open] .row button"), ["CSV"]);
});

scenario("a removal that would leave nothing to read is refused, and changes nothing", async (page) => {
  await openPile(page, address, [elm, write("broken.docx", "not a zip")]);
  await expectDocuments(page, 1);
  const before = await addressOf(page);
  await showFiles(page);
  await menu(page).selectOption("elm.txt");
  await button(page, "Remove from the pile").click();
  await expectMatch(page.locator(".error"), /broken\.docx/);
  await expectDocuments(page, 1);
  assert.doesNotMatch(await page.locator(".notices").textContent(), /removed/);
  assert.equal(await addressOf(page), before);
});
