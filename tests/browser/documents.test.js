// A pile as people have it, in the offline file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { becomes, offlineFile, scenario, scratch, write } from "./harness.js";
import { button, csv, expectMatch, expectTexts, field, link, reader } from "./page.js";
import { hare, run } from "./programs.js";
import { ask, expectReading, press, saved, storedRows } from "./reviewing.js";

const address = offlineFile("hare.html");

function pdf(pages) {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}]/Count ${pages.length}>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ...pages.flatMap((text, at) => {
      const content = `BT /F1 10 Tf 50 700 Td (${text}) Tj ET`;
      const page = `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F1 3 0 R>>>>/Contents ${5 + 2 * at} 0 R>>`;
      return [page, `<</Length ${content.length}>> stream\n${content}\nendstream`];
    }),
  ];
  return `%PDF-1.4\n${objects.map((object, at) => `${at + 1} 0 obj ${object} endobj\n`).join("")}trailer <</Root 1 0 R>>\n%%EOF\n`;
}

/** Model-written. */
write("pile/2021/report.pdf", pdf(["The first page is about sleep.", "She tripped on a loose rug at home."]));
write("pile/broken.pdf", "%PDF-1.4 and no more");
write("pile/photo.png", "x");
write("pile/search.ris", "TY  - JOUR\nTI  - Walking aids\nAB  - Canes help.\nER  - \n");
write("pile/ward.csv", Buffer.from("id,text\nw1,Café visit\n", "latin1"));
const paragraph = "<w:p><w:r><w:t>Appetite is good.</w:t></w:r></w:p>";
write("word/document.xml", `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${paragraph}</w:body></w:document>`);
run("python3", "-m", "zipfile", "-c", scratch("pile/letter.docx"), scratch("word"));

async function openPile(page) {
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("pile"));
}

async function findRug(page) {
  await ask(page, "rug", "passages");
  await expectReading(page, "2021/report.pdf");
}

const texts = (lines) => lines.trim().split("\n").map(JSON.parse).flatMap(({ id, text }) => (text ? [[id, text]] : [])).sort();

scenario("a mixed folder opens whole with its account, and a passage shows its file and page", async (page) => {
  await openPile(page);
  await expectTexts(page.locator(".files summary").first(), ["Files: 3 read, 3 skipped"]);
  const account = (await csv(page, "files")).join("\n");
  assert.match(account, /broken\.pdf,skipped,.*not a valid PDF/);
  assert.match(account, /photo\.png,skipped,.*picture/);
  assert.match(account, /ward\.csv,skipped,.*UTF-8/);

  await findRug(page);
  await expectMatch(reader(page).locator(".focus").first(), /She/);
  await expectMatch(page.locator(".origin"), /^page 2,/);
  await press(page, "y");
  const project = readFileSync(await saved(page, "Save project"), "utf8");
  assert.deepEqual(texts(project), texts(hare("convert", scratch("pile"), "--to", "jsonl", "-o", "-")));
  await link(page, "Results").click();
  assert.match((await csv(page, "passages"))[1], /^2021\/report\.pdf,2021\/report\.pdf,2,rug,relevant,She tripped/);
});

scenario("naming an encoding brings in the file that needed it", async (page) => {
  await openPile(page);
  await page.locator(".files").getByLabel("Encoding").selectOption({ index: 1 });
  await button(page, "Read again").click();
  await expectTexts(page.locator(".files summary").first(), ["Files: 4 read, 2 skipped"]);
});

scenario("what was read from a PDF is stored once it has a mark, and not before", async (page) => {
  const texts = async () => (await storedRows(page)).filter((name) => name.startsWith("t/")).length;
  await openPile(page);
  await findRug(page);
  assert.equal(await texts(), 0);
  await press(page, "y");
  await becomes(texts, 1);
});

scenario("a table whose ids repeat can be read by row, and the answer holds on the next visit", async (page) => {
  write("visits/letter.md", "A letter.");
  write("visits/ward.csv", "id,text\n100,First visit.\n100,Second visit.\n");
  for (const visit of [1, 2]) {
    await page.goto("about:blank");
    await page.goto(address);
    await field(page, "Open a folder").setInputFiles(scratch("visits"));
    if (visit === 1) await button(page, "Number the rows, and keep these ids as a column").click();
    await expectMatch(page.locator(".pile"), /^3 documents/);
  }
  await expectMatch(page.locator(".notices"), /that you chose before: 1 \(ward\.csv\)/);
});

scenario("a message's attachment is a document, and a message that is cut off is said to be read in part", async (page) => {
  const attachment = Buffer.from(pdf(["The rug was loose."])).toString("base64");
  const header = "From: ann@example.org\nSubject: Fall\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee this.\n";
  write("mail/a.eml", `${header}--b\nContent-Type: application/pdf; name=report.pdf\nContent-Transfer-Encoding: base64\n\n${attachment}\n--b--\n`);
  write("mail/b.eml", header.replace("See this.", "And th"));
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("mail"));
  await expectTexts(page.locator(".files summary").first(), ["Files: 3 read (1 in part), 0 skipped"]);
  const account = (await csv(page, "files")).join("\n");
  assert.match(account, /a\.eml\/report\.pdf,read,1/);
  assert.match(account, /b\.eml,read,1,.*cut off/);
});

scenario("a survey is read by several columns, each answer under its question", async (page) => {
  write("survey/letter.md", "A letter.");
  write("survey/answers.csv", "id,Note,What should change?\nr1,Kind nurses.,The loose rug.\n");
  await page.goto(address);
  await field(page, "Open a folder").setInputFiles(scratch("survey"));
  await page.getByLabel("Also read").selectOption("What should change?");
  await page.getByRole("checkbox", { name: "What should change?" }).waitFor();
  await ask(page, "rug", "passages");
  await expectReading(page, "r1");
  await expectMatch(reader(page), /Kind nurses\.\s*What should change\?\s*The loose rug\./);
});
