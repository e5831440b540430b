// What a user does and sees on the page. Each `expect` waits for its state.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { becomes, eventually, painted } from "./harness.js";
import { hare } from "./programs.js";

export const field = (page, name) => page.getByLabel(name, { exact: true }).and(page.locator("input, select"));
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const group = (page, name) => page.getByRole("group", { name, exact: true });
export const reader = (page) => group(page, "Document text");
export const rows = (page, name) => group(page, name).locator("tbody tr[aria-rowindex]");
export const addressOf = (page) => painted(page).then(() => page.evaluate(() => location.href));
export const historyLength = (page) => painted(page).then(() => page.evaluate(() => history.length));
export const fragment = async (page) => new URL(await addressOf(page)).hash;
export const linkedWithScroll = async (page) => Object.fromEntries(new URLSearchParams((await fragment(page)).slice(1)));
/** The link's settings, without how far a view is scrolled, which is written a moment after any action. */
export const linked = async (page) => Object.fromEntries(Object.entries(await linkedWithScroll(page)).filter(([key]) => !key.startsWith("scroll.")));

/** Runs in the page. Where the first whole `word` lies in a reader, which it is scrolled into if `reveals`. */
function areaOf(text, { word, reveals }) {
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const at = walker.currentNode.data.search(new RegExp(`(?<![\\p{L}\\p{N}])${word}(?![\\p{L}\\p{N}])`, "u"));
    if (at < 0) continue;
    const range = new Range();
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + word.length);
    const [inner, outer] = [range, text].map((one) => one.getBoundingClientRect());
    if (reveals && (inner.top < outer.top || inner.bottom > outer.bottom)) text.scrollBy(0, inner.top - outer.top - outer.height / 2);
    if (reveals) scrollBy(0, Math.max(0, range.getBoundingClientRect().bottom - innerHeight + 220));
    return range.getBoundingClientRect().toJSON();
  }
  throw new Error(`the text has no ${word}`);
}

/** A word of the text. It has no element, so this stands in for a locator. */
export function token(page, word) {
  const area = (reveals) => eventually(() => reader(page).evaluate(areaOf, { word, reveals }));
  return {
    boundingBox: () => area(false),
    async click({ position, modifiers = [], clickCount = 1 } = {}) {
      const { x, y, width, height } = await area(true);
      for (const key of modifiers) await page.keyboard.down(key);
      await page.mouse.click(x + (position?.x ?? width / 2), y + (position?.y ?? height / 2), { clickCount });
      for (const key of modifiers) await page.keyboard.up(key);
    },
  };
}

export async function enter(page, name, value) {
  await field(page, name).fill(String(value));
  await field(page, name).press("Enter");
}

export const expectTexts = (locator, texts) => becomes(() => locator.allTextContents(), texts);
export const expectMatch = (locator, pattern) => eventually(async () => assert.match(await locator.textContent(), pattern));
export const expectRanking = (page, ids) => expectTexts(rows(page, "Ranking").locator("a"), ids);
export const expectMarks = (page, texts) => expectTexts(reader(page).locator("mark"), texts);
export const expectTitle = (page, title) => expectTexts(page.locator("h1"), [title]);

/** Whether an element of a reader lies within its frame. */
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const [inner, outer] = [element, element.closest(".text")].map((one) => one.getBoundingClientRect());
    return inner.top >= outer.top && inner.bottom <= outer.bottom;
  });

export function figures(page) {
  const named = (all) => Object.fromEntries(all.map((one) => [one.dataset.figure, one.textContent]));
  return page.locator("[data-figure]").evaluateAll(named);
}

/** Text must match exactly. A number must be what the page's three decimals round from. */
function assertShown(name, shown, value) {
  const isRight =
    typeof value === "number"
      ? Math.abs(Number(shown?.replaceAll(",", "")) - value) <= 0.000501
      : shown === (value === null ? "–" : value);
  assert.ok(isRight, `${name} is ${shown}, not ${value}`);
}

export function expectFigures(page, wanted) {
  return eventually(async () => {
    const shown = await figures(page);
    for (const [name, value] of Object.entries(wanted)) assertShown(name, shown[name], value);
  });
}

/** The ranking's figures, from a report of `hare eval --json`. */
export function metrics({ precision, recall, f1, f2, segments, spearman }) {
  return { Precision: precision, Recall: recall, F1: f1, F2: f2, Segments: segments, "Spearman's ρ": spearman };
}

export const evaluated = (...args) => JSON.parse(hare("eval", ...args, "--json"));

/** Opens the menu or the fold that `target` is in, if it is in one, and gives it. */
export async function unfolded(target) {
  await target.waitFor({ state: "attached" });
  await target.evaluate((one) => {
    one.closest("details:not([open])")?.querySelector("summary").click();
    one.closest(".dropped[hidden]")?.previousElementSibling.click();
  });
  return target;
}

/** Presses a button, wherever it is tucked away. */
export async function choose(page, name) {
  await (await unfolded(page.getByRole("button", { name, exact: true, includeHidden: true }))).click();
}

/** Presses a download button, and gives the file's name and bytes. */
export async function download(page, label) {
  const [saved] = await Promise.all([page.waitForEvent("download"), choose(page, label)]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

/** The lines of a CSV download. */
export async function csv(page, name) {
  const saved = await download(page, `Download ${name} as CSV`);
  assert.equal(saved.name, `${name}.csv`);
  return new TextDecoder().decode(saved.bytes).trimEnd().split(/\r?\n/);
}

/** Waits until work that the page had begun is on screen. */
export async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await expectTexts(page.locator(".busy"), [""]);
}

/** Each column of a table must be the one of that name in `wanted`, which are rows as `hare --json` prints them. */
export function expectTable(page, name, wanted) {
  const texts = (table) => [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent));
  return eventually(async () => {
    const [header, ...shown] = await group(page, name).locator("table").evaluate(texts);
    assert.equal(shown.length, wanted.length, `the rows of ${name}`);
    for (const [column, heading] of header.entries()) {
      const key = heading.toLowerCase().replaceAll(" ", "_");
      shown.forEach((row, at) => assertShown(`${name}: ${heading} in row ${at + 1}`, row[column], wanted[at][key]));
    }
  });
}
