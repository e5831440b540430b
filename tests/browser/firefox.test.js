// The offline file in Firefox, whose storage and workers follow other rules for `file://`.
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { offlineFile, scratch, write } from "./harness.js";
import { launchFirefox } from "./programs.js";

const address = offlineFile("hare.html");
/** Model-written. */
const pile = write("notes.csv", "id,text\nslept,He slept well.\nfell,She lost her balance on the stairs.\nate,She ate lunch.\n");
mkdirSync(scratch("profile"));

const expectText = (page, selector, text) =>
  page.waitForFunction((wanted, at) => document.querySelector(at)?.textContent === wanted, { polling: 200 }, text, selector);

async function inFirefox(work) {
  const browser = await launchFirefox(scratch("profile"));
  try {
    const page = await browser.newPage();
    // Under a driver, Firefox runs wasm many times slower.
    page.setDefaultTimeout(180_000);
    await page.goto(address);
    await (await page.waitForSelector(".drop input")).uploadFile(pile);
    await work(page);
  } finally {
    await browser.close();
  }
}

async function judge(page, key, read) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.keyboard.press(key);
  await expectText(page, "[data-figure=Read]", read);
}

test("Firefox finds from a phrase, and keeps marks across a restart", async () => {
  await inFirefox(async (page) => {
    await (await page.waitForSelector(".aims label:last-of-type")).click();
    await (await page.waitForSelector("textarea")).type("lost balance");
    await page.keyboard.press("Enter");
    await expectText(page, "[data-reviewing]", "fell");
    await judge(page, "y", "1 of 3");
    await judge(page, "x", "2 of 3");
  });
  await inFirefox(async (page) => {
    await expectText(page, "[data-figure=Read]", "2 of 3");
    await expectText(page, "[data-figure=Found]", "1");
  });
});
