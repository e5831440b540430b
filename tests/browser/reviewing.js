// What a reviewer does and sees.
import { writeFileSync } from "node:fs";
import { scratch } from "./harness.js";
import { button, download, expectTexts, reader, rows, settled } from "./page.js";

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

export async function exported(page, format) {
  if (!(await button(page, format).isVisible())) await button(page, "Export").click();
  return saved(page, format);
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

/** The events in the browser's storage. */
export function storedEvents(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("hare-review"));
    return (await done(database.transaction("events").objectStore("events").getAll())).map((json) => JSON.parse(json));
  });
}
