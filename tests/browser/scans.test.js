// Scans in the offline file, with the real Tesseract.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { offlineFile, scenario, scratch, write } from "./harness.js";
import { button, expectMatch, field, link, reader } from "./page.js";
import { pdf, png, scanned } from "./pdfs.js";
import { launchFirefox } from "./programs.js";
import { expectReading, find, openPile, press, saved, storedRows } from "./reviewing.js";

const address = offlineFile("hare.html", "--ocr");

/** Model-written. */
const PETS = ["The tenant may keep a parrot, provided that it is quiet and", "does not fly about in the hall."];
const RENT = ["Rent is due on the first working day of each month, and is", "paid to the bank that the landlord names."];
const typed = write("typed.pdf", pdf([["No parrot is kept in this house."]]));
const mixed = write("mixed.pdf", pdf([["This lease has three pages."], scanned(PETS), Buffer.alloc(1200 * 1600, 255)]));
const picture = write("rent.png", png(RENT));

const banner = (page) => page.locator(".recognition");
const untilRecognised = (page) => banner(page).waitFor({ state: "detached", timeout: 300_000 });

/** Runs before the page's own scripts. No page is recognised until `release` is called, and each is counted. */
function holdRecognition() {
  const post = Worker.prototype.postMessage;
  const released = new Promise((resolve) => (globalThis.release = resolve));
  globalThis.asked = 0;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (!String(message[0]).includes("Transcribe")) return post.call(this, message, ...rest);
    globalThis.asked++;
    released.then(() => post.call(this, message, ...rest));
  };
}

scenario("typed files are read while scans are recognised, and none is recognised twice", async (page) => {
  await page.addInitScript(holdRecognition);
  await find(page, address, [typed, mixed, picture], "parrot", "passages");
  await expectReading(page, "typed.pdf");
  await expectMatch(banner(page), /3 pages to come/);
  await press(page, "x");
  await expectMatch(page.locator("main"), /until the scans are recognised.*not counted: 3 scanned pages/s);
  await link(page, "Start").click();
  await expectMatch(page.locator(".pile"), /Files: 1 read, 2 to be recognised, 0 skipped/);
  assert.doesNotMatch(await page.locator(".pile .caution").textContent(), /could not be read/);
  await link(page, "Review").click();
  await page.evaluate(() => globalThis.release());
  await untilRecognised(page);

  await press(page, "j");
  await expectReading(page, "mixed.pdf");
  await expectMatch(reader(page), new RegExp(PETS.join(" ")));
  await expectMatch(page.locator("main"), /page 2, recognised text/);
  await expectMatch(page.locator(".poor-pages"), /Read poorly: page 3/);
  await button(page, "Page").click();
  await page.locator("rect.under-review").first().waitFor();
  const project = readFileSync(await saved(page, "Save project"), "utf8");
  assert.ok(project.includes(RENT.join(" ")));
  assert.equal((await storedRows(page)).filter((name) => name.startsWith("r/")).length, 3);

  await openPile(page, address, [typed, mixed, picture]);
  await expectReading(page, "mixed.pdf");
  assert.equal(await page.evaluate(() => globalThis.asked), 0);
});

scenario("a scan by itself opens once it is read, also after a cancel and a file that is no language", async (page) => {
  await page.addInitScript(holdRecognition);
  await openPile(page, address, picture);
  await expectMatch(banner(page), /1 page to come/);
  await banner(page).getByRole("button", { name: "Cancel" }).click();
  await expectMatch(banner(page), /stopped, with 1 scanned page unread/);
  await field(page, "Other language…").setInputFiles(write("deu.traineddata", "no model"));
  await expectMatch(page.locator(".notices"), /now recognised with deu/);
  await button(page, "Resume").click();
  await page.evaluate(() => globalThis.release());
  await untilRecognised(page);
  await page.getByLabel("What are you looking for?").fill("rent");
  await page.keyboard.press("Enter");
  await expectMatch(reader(page), new RegExp(RENT.join(" ")));
}, { tolerate: /traineddata|[Tt]esseract|language/ });

test("Firefox recognises a scan, and draws its page", async () => {
  mkdirSync(scratch("profile"));
  const browser = await launchFirefox(scratch("profile"));
  try {
    const page = await browser.newPage();
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    // Under a driver, Firefox runs wasm many times slower.
    page.setDefaultTimeout(600_000);
    await page.goto(address);
    await (await page.waitForSelector("input[type=file]")).uploadFile(picture);
    await (await page.waitForSelector("textarea")).type("rent");
    await page.keyboard.press("Enter");
    await page.waitForFunction((text) => document.querySelector(".text")?.textContent === text, { polling: 200 }, RENT.join(" "));
    await page.keyboard.press("o");
    await page.waitForSelector(".leaf canvas:not([hidden])");
    assert.deepEqual(requests.filter((own) => !/^(file|data|blob):/.test(own)), []);
  } finally {
    await browser.close();
  }
});
