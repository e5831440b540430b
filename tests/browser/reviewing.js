// What a reviewer does and sees.
import { writeFileSync } from "node:fs";
import { scratch, write } from "./harness.js";
import { button, download, enter, expectTexts, field, reader, rows, settled, unfolded } from "./page.js";

export const expectReading = (page, id) => expectTexts(page.locator("[data-reviewing]"), [id]);
export const expectQueue = (page, ids) => expectTexts(rows(page, "Review queue").locator("a"), ids);
export const expectMarked = (page, kind, texts) => expectTexts(reader(page).locator(`mark.${kind}`), texts);
export const reading = (page) => page.locator("[data-reviewing]").textContent();
export const advice = (page) => page.locator(".advice");

export async function start(page, address, id = "n00") {
  await page.goto(address);
  await expectReading(page, id);
  await settled(page);
}

export async function press(page, keys) {
  await settled(page);
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

/** Presses a button that downloads, and gives the path of the file. */
export async function saved(page, label, as) {
  const { name, bytes } = await download(page, label);
  writeFileSync(scratch(as ?? name), bytes);
  return scratch(as ?? name);
}

export const expectTopic = (page, name) => expectTexts(page.locator("[data-topic]"), [name]);
export const arrange = (page) => unfolded(page.locator(".arranging .row"));

/** Sets one of the topic's own fields. */
export async function editTopic(page, name, value) {
  await button(page, "Edit").click();
  await enter(page, name, value);
  await settled(page);
  await button(page, "Done").click();
}

/** Drags the mouse from the start of one word to the end of another. */
export async function drag(page, from, to = from) {
  const [first, last] = [await from.boundingBox(), await to.boundingBox()];
  await page.mouse.move(first.x + 1, first.y + first.height / 2);
  await page.mouse.down();
  await page.mouse.move(last.x + last.width - 1, last.y + last.height / 2, { steps: 4 });
  await page.mouse.up();
  await settled(page);
}

/** The names of the rows in the browser's storage. */
export function storedRows(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("hare-vault"));
    return done(database.transaction("rows").objectStore("rows").getAllKeys());
  });
}

export async function openPile(page, address, files) {
  await page.goto("about:blank");
  await page.goto(address);
  await field(page, "Open files").setInputFiles(files);
}

export const AIMS = { answers: "An answer for each document", passages: "Every passage about it", documents: "The documents about it" };

/** With no `aim`, the one that the page proposes. */
export async function ask(page, words, aim) {
  if (aim) await field(page, AIMS[aim]).check();
  await page.getByLabel("What are you looking for?").fill(words);
  await page.keyboard.press("Enter");
}

export async function find(page, address, files, words, aim) {
  await openPile(page, address, files);
  await ask(page, words, aim);
}

/** Model-written. The last has no clause on the law. */
export const LAWS = { alder: "Ohio", birch: "Texas", cedar: "Utah", dogwood: null };

/** Writes a short contract for each, and gives their paths. */
export function contracts() {
  return Object.entries(LAWS).map(([name, state]) => {
    const law = state ? `3. Governing law. The laws of ${state} govern what ${name} signs.` : "3. Notices are in writing.";
    return write(`${name}.txt`, [`1. Goods. ${name} buys timber.`, `2. Fees are due monthly from ${name}.`, law, `4. Signed by ${name}.`].join("\n\n"));
  });
}
