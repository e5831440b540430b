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

scenario("a project opens with its topics in another browser, though no answer is left on its pile", async (page) => {
  await begin(page, pile);
  const [answered] = (await reading(page)).match(/alder|birch|cedar/);
  await press(page, "y");
  await link(page, "Start").click();
  await showFiles(page);
  await remove(page, `${answered}.txt`, 3);
  const project = await saved(page, "Save project");
  const other = await page.context().browser().newPage();
  await openPile(other, address, project);
  await expectMatch(other.locator(".topics"), /governing law/);
  await other.close();
});

scenario("a folder that was added again loses a file at one stroke, and files of one name are told apart", async (page) => {
  for (const [name, state] of [["ash", "Maine"], ["oak", "Idaho"], ["yew", "Texas"]]) write(`leases/${name}.txt`, `The laws of ${state} govern.`);
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("leases"));
  await showFiles(page);
  await remove(page, "leases/ash.txt", 2);
  await field(page, "Add a folder").setInputFiles(scratch("leases"));
  await expectDocuments(page, 3);
  await page.getByText("Files: 3 read, 0 skipped").waitFor();
  await remove(page, "leases/oak.txt", 2);
  await field(page, "Add files").setInputFiles(elm);
  await expectDocuments(page, 3);
  await field(page, "Add files").setInputFiles(write("later/elm.txt", "The laws of Utah govern."));
  await expectTexts(menu(page).locator("option"), ["elm.txt #2", "elm.txt", "leases/ash.txt", "leases", "leases/yew.txt"]);
  await remove(page, "elm.txt", 3);
  await expectTexts(menu(page).locator("option"), ["elm.txt #2", "leases/ash.txt", "leases", "leases/yew.txt"]);
  const project = readFileSync(await saved(page, "Save project"), "utf8");
  assert.deepEqual(["Iowa", "Utah"].map((state) => project.includes(state)), [false, true]);
});

scenario("a link knows a folder from which the first file was removed", async (page) => {
  for (const [name, state] of [["ash", "Maine"], ["yew", "Texas"]]) write(`wills/${name}.txt`, `The laws of ${state} govern.`);
  await openPile(page, address, elm);
  await field(page, "Add a folder").setInputFiles(scratch("wills"));
  await expectDocuments(page, 3);
  await showFiles(page);
  await remove(page, "wills/ash.txt", 2);
  await page.reload();
  await field(page, "Open a folder").setInputFiles(scratch("wills"));
  await expectDocuments(page, 2);
  assert.doesNotMatch(await page.locator("h1").textContent(), /~/);
  await field(page, "Add the file again").setInputFiles(elm);
  await expectDocuments(page, 3);
  await expectTexts(page.getByText("Until they are added again"), []);
});

const filesOf = (project) => JSON.parse(readFileSync(project, "utf8").split("\n")[0]).files.map((file) => [file.path, file.documents]);
const search = (folder, titles) => write(`${folder}/export.csv`, ["title,text", ...titles.map((title) => `${title},A trial of ${title} after falls.`)].join("\n"));

scenario("a project lists each file of one name, also when they came on different days", async (page) => {
  const monday = search("monday", ["yoga", "tai chi"]);
  await openPile(page, address, [monday, write("monday/letter.docx", "not a zip")]);
  await page.getByLabel("What are you looking for?").fill("falls");
  await button(page, "Add for later").click();
  await field(page, "Add files").setInputFiles([elm, write("tuesday/letter.docx", "nor is this")]);
  await expectDocuments(page, 3);
  await page.getByText("Files: 2 read, 2 skipped").waitFor();
  const first = await saved(page, "Save project");

  const other = await page.context().browser().newPage();
  await openPile(other, address, first);
  await expectDocuments(other, 3);
  await field(other, "Add files").setInputFiles(search("friday", ["dance", "rails", "shoes"]));
  await expectDocuments(other, 6);
  await field(other, "Add files").setInputFiles(monday);
  await other.getByText("Files: 3 read, 0 skipped").waitFor();
  await other.getByText("The project's files: 2 read, 2 skipped").waitFor();
  await other.getByText("The pile already had 2 added documents").waitFor();
  await expectDocuments(other, 6);
  await field(other, "Add files").setInputFiles([write("fir.txt", "Firs."), write("friday/letter.docx", "nor this")]);
  await expectDocuments(other, 7);
  const letters = ["letter.docx", "letter.docx #2", "letter.docx #3"].map((path) => [path, undefined]);
  const expected = [["elm.txt", 1], ["export.csv", 2], ["export.csv #2", 3], ["fir.txt", 1], ...letters];
  assert.deepEqual(filesOf(await saved(other, "Save project")), expected);
  await other.close();
});

scenario("each table of one name has its own columns, and its copies follow it", async (page) => {
  for (const ward of ["east", "west"]) write(`${ward}/notes.csv`, `id,text,plan\n${ward},Seen in the ${ward} wing.,Move to the ${ward} gym.\n`);
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("east"));
  await expectDocuments(page, 1);
  await field(page, "Add a folder").setInputFiles(scratch("west"));
  await expectDocuments(page, 2);
  await field(page, "Add a folder").setInputFiles(scratch("west"));
  await field(page, "Add files").setInputFiles(elm);
  await expectDocuments(page, 3);
  await expectTexts(field(page, "Table").locator("option"), ["east/notes.csv", "west/notes.csv"]);
  await field(page, "Table").selectOption("west/notes.csv");
  await field(page, "Column of text").selectOption("plan");
  await page.getByLabel("What are you looking for?").fill("gym");
  await button(page, "Add for later").click();
  const lines = readFileSync(await saved(page, "Save project"), "utf8").trimEnd().split("\n");
  const texts = lines.map((line) => JSON.parse(line).text).filter(Boolean);
  assert.deepEqual(texts, ["Seen in the east wing.", "Move to the west gym.", "The laws of Iowa govern."]);
});

scenario("a file that was mended in its folder takes its own place, and a dismissed notice stays away", async (page) => {
  write("notes/ash.txt", "The laws of Maine govern.");
  write("notes/oak.txt", Buffer.from([0, 0, 0, 0, 0, 0, 0, 0]));
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("notes"));
  await page.getByText("Files: 1 read, 1 skipped").waitFor();
  write("notes/ash.txt", "The laws of Ohio govern.");
  write("notes/oak.txt", "The laws of Utah govern.");
  await field(page, "Add a folder").setInputFiles(scratch("notes"));
  await page.getByText("Files: 3 read, 0 skipped").waitFor();
  await page.getByText(/given a number.*both are kept: 1 \(ash\.txt #2\)/).waitFor();
  await button(page, "Dismiss").click();
  await field(page, "Add files").setInputFiles(elm);
  await expectDocuments(page, 4);
  assert.equal(await page.getByText("given a number").count(), 0);
});

scenario("Columns says what other columns do to the marks, before and after", async (page) => {
  await begin(page, write("deals.csv", "id,text,plan\na,The governing law is Maine's.,Sign.\nb,The governing law is Ohio's.,Wait.\n"));
  await press(page, "y");
  await link(page, "Start").click();
  await page.getByText("Other columns of text set your marks aside").waitFor();
  await field(page, "Also read").selectOption("plan");
  await page.getByText("Marks on 1 document are in no count").waitFor();
  await page.getByRole("checkbox", { name: "plan" }).click();
  await expectMatch(page.locator(".topics"), /1 of 2 answered/);
  await page.getByText("Other columns of text set your marks aside").waitFor();
});

scenario("the tables name each document's file, with its folder where there are several", async (page) => {
  for (const [path, state] of [["north/ash", "Maine"], ["north/yew", "Texas"], ["south/ash", "Ohio"]]) write(`${path}.txt`, `The laws of ${state} govern.`);
  const files = async () => {
    const lines = readFileSync(await saved(page, "Save project"), "utf8").trimEnd().split("\n").map((line) => JSON.parse(line));
    return lines.filter((line) => line.text).map(({ meta }) => meta.source_listing ?? meta.source_file);
  };
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("north"));
  await page.getByLabel("What are you looking for?").fill("laws");
  await button(page, "Add for later").click();
  assert.deepEqual(await files(), ["ash.txt", "yew.txt"]);
  const first = await saved(page, "Save project", "north.hare");
  await field(page, "Add a folder").setInputFiles(scratch("south"));
  await expectDocuments(page, 3);
  assert.deepEqual(await files(), [["north/ash.txt"], ["north/yew.txt"], ["south/ash.txt"]]);

  await openPile(page, address, first);
  await page.locator("[data-reviewing]").waitFor();
  await link(page, "Start").click();
  await field(page, "Add a folder").setInputFiles(scratch("north"));
  await page.getByText("The pile already had 2 added documents").waitFor();
  assert.deepEqual(await files(), [["north/ash.txt"], ["north/yew.txt"]]);
});
