// Analysis and Compare while a site's text loads, after it fails, and where an export has none.

import assert from "node:assert/strict";

import { CLINIC, WEIGHTS, scoresOf } from "./fixtures.js";
import { published, scenario, site, write } from "./harness.js";
import { button, expectFigures, expectMatch, expectTexts, figures, link, rows } from "./page.js";

const notes = Array.from({ length: 300 }, (_, at) => ({ id: `n${at}`, text: `walks ${"z".repeat(8000)} home`, gold: ["home"] }));
const large = published("large", scoresOf(WEIGHTS, notes));

scenario("errors are counted before the text comes, and words are not", async (page) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/hare-text-*", (route) => released.then(() => route.continue()));
  await page.goto(`${large}#view=compare&part=errors`);
  await expectFigures(page, { Missed: 300, Spurious: 300 });
  await expectTexts(button(page, "Download errors as CSV"), []);
  await link(page, "Analysis").click();
  await expectMatch(page.locator("main"), /Loading the text for the word list/);
  assert.equal((await figures(page)).Words, undefined);
  release();
  await expectFigures(page, { Words: 3 });
});

scenario("text that fails to load is not taken for no text", async (page) => {
  await page.route("**/hare-text-*", (route) => route.fulfill({ status: 404 }));
  await page.goto(`${large}#view=analysis`);
  await expectMatch(page.locator("main"), /The text for the word list could not be loaded/);
  assert.equal((await figures(page)).Words, undefined);
  await page.goto(`${large}#view=compare&part=errors`);
  await expectMatch(page.locator("main"), /words and context could not be loaded/);
  await expectFigures(page, { Missed: 300, Spurious: 300 });
}, { tolerate: /status of 404/ });

scenario("an export without text says so where text would be", async (page) => {
  const bare = site("bare", write("clinic.json", CLINIC), "--no-text");
  await page.goto(`${bare}#view=analysis`);
  await expectMatch(page.locator("main"), /exported without their text. For the word list/);
  assert.equal((await figures(page)).Words, undefined);
  await page.goto(`${bare}#view=compare&part=errors`);
  await expectMatch(page.locator("main"), /exported without their text. For the errors' words/);
  await expectFigures(page, { Missed: 3, Spurious: 1 });
  await expectTexts(rows(page, "Errors").locator("mark"), []);
  await link(page, "Documents").click();
  await expectMatch(page.locator(".reading"), /without its text/);
});
