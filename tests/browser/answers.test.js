// From a pile to a grid with an answer for each document, in the offline file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { becomes, offlineFile, scenario, scratch, write } from "./harness.js";
import { button, csv, expectFigures, expectMatch, expectTexts, field, group, link, reader, token } from "./page.js";
import { hare } from "./programs.js";
import { advice, drag, expectReading, find, press, reading, saved } from "./reviewing.js";

const address = offlineFile("hare.html");

/** Model-written. The last has no clause on the law. */
const LAWS = { alder: "Ohio", birch: "Texas", cedar: "Utah", dogwood: null };
const contracts = Object.entries(LAWS).map(([name, state]) => {
  const law = state ? `3. Governing law. The laws of ${state} govern what ${name} signs.` : "3. Notices are in writing.";
  return write(`${name}.txt`, [`1. Goods. ${name} buys timber.`, `2. Fees are due monthly from ${name}.`, law, `4. Signed by ${name}.`].join("\n\n"));
});

const grid = (page) => group(page, "Answers");
const rowOf = (page, name) => grid(page).getByRole("row").filter({ has: page.getByRole("rowheader", { name }) });

async function begin(page) {
  await find(page, address, contracts, "governing law");
  await button(page, "Read for an answer in each").click();
  await expectFigures(page, { Found: 0, "To do": 4 });
}

scenario("each document ends with a value or with none seen, and the command gives the same grid", async (page) => {
  await begin(page);
  await drag(page, token(page, LAWS[await reading(page)]));
  await press(page, "y");
  for (let typed = 1; typed <= 2; typed++) {
    await press(page, "v");
    await becomes(() => field(page, "Value").inputValue(), "");
    await page.keyboard.type(`${LAWS[await reading(page)]}\n`);
    await expectFigures(page, { Found: 1 + typed });
  }
  await expectReading(page, "dogwood");
  await press(page, "x0");
  await expectFigures(page, { Found: 3, None: 1, "To do": 0 });
  await expectMatch(advice(page), /Every document has its answer/);

  await link(page, "Results").click();
  await expectTexts(grid(page).locator(".state"), ["foundOhio", "foundTexas", "foundUtah", "none seen"]);
  const lines = await csv(page, "answers");
  assert.equal(lines[1], "alder,found,Ohio,3. Governing law. The laws of Ohio govern what alder signs.,clause 3");
  assert.equal(lines[4], "dogwood,none seen,,,2 of 4 passages read");
  const project = await saved(page, "Save project");
  assert.deepEqual(hare("results", project, "--table", "answers").replace("\ufeff", "").trimEnd().split(/\r?\n/), lines);
  hare("results", project, "-o", scratch("command.xlsx"));
  assert.deepEqual(readFileSync(await saved(page, "Download for Excel")), readFileSync(scratch("command.xlsx")));

  await field(page, "Rows with a cell that is").selectOption("found");
  await rowOf(page, "birch").getByRole("link").click();
  await expectReading(page, "birch");
  await becomes(() => field(page, "Value").inputValue(), "Texas");
  await page.goBack();
  await expectTexts(grid(page).getByRole("rowheader"), ["alder", "birch", "cedar"]);
});

scenario("a suggestion counts only once it is accepted, and the next topic is read the same way", async (page) => {
  await begin(page);
  const first = await reading(page);
  await press(page, "y");
  await link(page, "See the grid").click();
  const other = first === "alder" ? "birch" : "alder";
  await expectMatch(rowOf(page, other), /not read.*Suggested, and not checked.*Governing law/s);
  assert.equal((await csv(page, "answers")).filter((line) => line.includes("Governing")).length, 1);
  await rowOf(page, other).getByRole("button", { name: "Accept" }).click();
  await expectTexts(rowOf(page, other).locator(".state"), ["found"]);

  await link(page, "Start").click();
  await page.getByLabel("What are you looking for?").fill("fees");
  await page.keyboard.press("Enter");
  await expectFigures(page, { Found: 0, "To do": 4 });
  await expectMatch(reader(page).locator("mark").first(), /Fees/);
  await press(page, "y");
  await link(page, "Results").click();
  await expectTexts(grid(page).getByRole("columnheader"), ["document", "fees", "governing law"]);
});
