// How long a page takes to show its first view.

export const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs before the page's own scripts. It marks the first frame that follows the first view. */
function markFirstScreen() {
  const look = () => requestAnimationFrame(() => (document.querySelector("main h1") ? performance.mark("first-screen") : look()));
  look();
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 */
export async function firstScreen(browser, address) {
  const page = await browser.newPage();
  await page.addInitScript(markFirstScreen);
  await page.goto(address);
  const marked = await page.waitForFunction(() => performance.getEntriesByName("first-screen")[0]?.startTime);
  const time = await marked.jsonValue();
  await page.close();
  return time;
}
