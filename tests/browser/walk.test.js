// A seeded random walk over the evaluator's views. After each step a fresh load of the address must show the same
// thing, and Back must undo one navigation. Set HARE_WALK_SEED and HARE_WALK_STEPS for other walks.

import assert from "node:assert/strict";

import { CLINIC } from "./fixtures.js";
import { becomes, eventually, published, scenario } from "./harness.js";
import { addressOf, enter, field, linked, settled } from "./page.js";

const SEED = Number(process.env.HARE_WALK_SEED ?? 17);
const STEPS = Number(process.env.HARE_WALK_STEPS ?? 60);
const address = published("clinic", CLINIC);

let state = SEED;
function pick(items) {
  state = (state * 48271) % 2147483647;
  return items[state % items.length];
}

/** The view, its document, the place in that, and every setting. */
const place = (page) =>
  page.evaluate(() => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent);
    const fields = [...document.querySelectorAll("input:not([type=file]), select")];
    return {
      view: texts("nav [aria-current]"),
      title: texts("main h1, .reading .heading h2"),
      cursor: [...document.querySelectorAll(".cursor")].map((one) => one.textContent),
      highlights: texts(".reader mark"),
      figures: texts("dd[data-figure]"),
      fields: fields.map((one) => (one.type === "checkbox" ? one.checked : one.value)),
    };
  });

const fragment = async (page) => new URLSearchParams(await linked(page)).toString();

/** The place, once the page has stopped changing it and the address. */
async function restingPlace(page) {
  const look = async () => {
    await settled(page);
    return { ...(await place(page)), fragment: await fragment(page) };
  };
  return eventually(async () => {
    const first = await look();
    // The page holds back a rewrite of its address for up to this long.
    await page.waitForTimeout(150);
    assert.deepEqual(await look(), first);
    return first;
  });
}

async function anyOf(locator) {
  return pick(await locator.all());
}

const click = (selector) => async (page) => (await anyOf(page.locator(selector)))?.click();
const press = (...keys) => async (page) => page.keyboard.press(pick(keys));

async function chooseInAMenu(page) {
  const menu = await anyOf(page.locator("select:visible"));
  await menu.selectOption(pick(await menu.locator("option").allTextContents()));
}

/** A navigation adds one entry to history if it changes anything. A move within a document adds none. */
const NAVIGATIONS = {
  "a tab": click("header nav a:text-matches('Ranking|Document|Analysis|Compare')"),
  "a link": click("main a:visible"),
  "a menu": chooseInAMenu,
  "a tick box": click("main input[type=checkbox]:visible"),
  "the set": (page) => field(page, "Set").selectOption(pick(["first", "second"])),
  "the threshold": (page) => enter(page, "Exact threshold", pick([0.3, 0.5, 0.75, 0.92])),
  "the blanks": (page) => enter(page, "Blanks", pick([0, 1, 2])),
  "another document": press("j", "k"),
};
const MOVES = { "a segment": press("n", "p"), "a word": click(".reader .block, .reader mark") };

async function pickStep(page) {
  const isReading = (await page.locator(".reader").count()) > 0;
  const likely = ["a tab", "a tab", "a link", "a link", "a menu", "a tick box", "the set", "the threshold", "the blanks"];
  return pick(isReading ? [...likely, "another document", "another document", ...Object.keys(MOVES), ...Object.keys(MOVES)] : likely);
}

scenario(`a walk of ${STEPS} steps from seed ${SEED} can be reloaded and retraced at each`, async (page) => {
  // A second tab of this window would slow the first one's frames.
  const receiver = await page.context().browser().newPage({ viewport: page.viewportSize() });
  const entry = () => page.evaluate(() => navigation.currentEntry.index);
  await page.goto(address);
  await page.locator(".ranking").waitFor();
  let before = await restingPlace(page);
  const seen = new Set();
  for (let step = 1; step <= STEPS; step++) {
    const name = await pickStep(page);
    const entryBefore = await entry();
    await (NAVIGATIONS[name] ?? MOVES[name])(page);
    const after = await restingPlace(page);
    const story = `step ${step}, ${name}, from ${before.fragment} to ${after.fragment}`;
    const expectShown = (tab, { fragment: wanted, ...shown }) =>
      eventually(async () => {
        assert.deepEqual(await place(tab), shown);
        assert.equal(await fragment(tab), wanted);
      }).catch((error) => assert.fail(`${story}\n${error.message}`));

    await receiver.goto("about:blank");
    await receiver.goto(await addressOf(page));
    await expectShown(receiver, after);

    const added = (await entry()) - entryBefore;
    const isNavigation = name in NAVIGATIONS && after.fragment !== before.fragment;
    assert.ok(isNavigation ? added === 1 : added <= Number(name in NAVIGATIONS), `${story} added ${added} entries`);
    if (added === 1) {
      await page.goBack();
      await expectShown(page, before);
      await page.goForward();
      await expectShown(page, after);
      await becomes(entry, entryBefore + 1);
    }
    seen.add(after.view[0]);
    before = after;
  }
  await receiver.close();
  if (!process.env.HARE_WALK_SEED && !process.env.HARE_WALK_STEPS) {
    assert.deepEqual([...seen].sort(), ["Analysis", "Compare", "Document", "Ranking"]);
  }
});
