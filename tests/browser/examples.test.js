// Saying more than a phrase: Boolean queries, and known examples.
import { offlineFile, scenario, write } from "./harness.js";
import { button, enter, expectFigures, expectMatch, field, group, settled } from "./page.js";
import { ask, expectQueue, expectReading, expectTopic, find, openPile } from "./reviewing.js";

const address = offlineFile("hare.html");
const RECORDS = [
  "a,Falls on wet stairs,Yes",
  "b,Sleep in hospital,no",
  "c,Falls of autumn leaves,",
  "d,Falls from ladders,",
  "e,Diet after surgery,",
];
const pile = [write("records.csv", ["id,text,screened", ...RECORDS].join("\n"))];

const examples = (page) => group(page, "Known examples");

async function teach(page, source, text) {
  await field(page, "Teach it with").selectOption(source);
  await examples(page).getByRole("textbox").fill(text);
  await button(page, "Add").click();
  await settled(page);
}

scenario("a Boolean query is counted and read back, and a malformed one is told with its place", async (page) => {
  await find(page, address, pile, "falls AND (stairs", "documents");
  await expectMatch(page.locator(".asking").getByRole("status"), /A bracket is never closed, at character 11: falls AND ▸\(stairs/);
  await ask(page, "fall* NEAR/2 stairs");
  await expectReading(page, "a");
  await enter(page, "Search", "diet OR falls NOT (autumn OR wet OR ladders)");
  await expectQueue(page, ["e"]);
  await expectMatch(page.locator(".query-note"), /Read as: diet OR \(falls AND NOT \(autumn OR wet OR ladders\)\)/);
  await page.getByText("1 document found").waitFor();
});

scenario("a topic starts from a column of decisions, and takes papers and what it is not", async (page) => {
  await openPile(page, address, pile);
  await page.getByText("Start from known examples").click();
  await field(page, "Teach it with").selectOption("A column of earlier decisions");
  await examples(page).getByLabel(/^Column/).selectOption("screened");
  await button(page, "Start from these").click();
  await expectTopic(page, "screened");
  await expectFigures(page, { Found: 1 });

  await button(page, "Edit").click();
  await page.getByText("Known examples", { exact: true }).click();
  await teach(page, "What the topic is not", "ladders");
  await expectReading(page, "c");
  await teach(page, "Papers that I know", "Diet after surgery\nGait speed");
  await expectMatch(examples(page).getByRole("status"), /Not found among these documents: “Gait speed”/);
  await expectFigures(page, { Found: 2 });
  await button(page, "Remove 1 document: 1 relevant, 0 not").click();
  await expectFigures(page, { Found: 1 });
});
