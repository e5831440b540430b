// The offline file in Firefox, whose storage and workers follow other rules for `file://`.
import { test } from "node:test";
import { offlineFile, scratch, write } from "./harness.js";
import { expectFigures, field } from "./page.js";
import { launchFirefox } from "./programs.js";
import { expectReading, press } from "./reviewing.js";

const address = offlineFile("hare.html");
/** Model-written. */
const pile = write("notes.csv", "id,text\nslept,He slept well.\nfell,She lost her balance on the stairs.\nate,She ate lunch.\n");

async function inFirefox(work) {
  const browser = await launchFirefox(scratch("profile"));
  try {
    const page = await browser.newPage();
    await page.goto(address);
    await field(page, "Open files").setInputFiles(pile);
    await work(page);
  } finally {
    await browser.close();
  }
}

test("Firefox finds from a phrase, and keeps marks across a restart", async () => {
  await inFirefox(async (page) => {
    await page.getByLabel("What are you looking for?").fill("lost balance");
    await page.keyboard.press("Enter");
    await expectReading(page, "fell");
    await press(page, "yx");
    await expectFigures(page, { Read: "2 of 3", Found: 1 });
  });
  await inFirefox((page) => expectFigures(page, { Read: "2 of 3", Found: 1 }));
});
