// Only what is in sight is drawn. benches/viewer.js times it.

import assert from "node:assert/strict";

import { generated } from "./generated.js";
import { becomes, eventually, published, scenario } from "./harness.js";
import { expectFigures, expectRanking, field, group, reader, rows } from "./page.js";

const scrollTo = (locator, share) => locator.evaluate((frame, share) => (frame.scrollTop = share * frame.scrollHeight), share);

/** Whether `element` overlaps the scrolling frame around it. */
function isInSight(element) {
  const [inner, outer] = [element, element.closest("[role=group]")].map((one) => one.getBoundingClientRect());
  return inner.bottom > outer.top && inner.top < outer.bottom;
}

scenario("100,000 rows are reachable, and few are drawn", async (page) => {
  await page.goto(published("rows", generated(100_000, 3)));
  await expectFigures(page, { Documents: "100,000" });
  for (const [share, rank] of [[0, "1"], [0.5, "50,003"], [1, "100,000"]]) {
    await scrollTo(group(page, "Ranking"), share);
    const cell = rows(page, "Ranking").locator("td:first-child").getByText(rank, { exact: true });
    await becomes(() => cell.evaluate(isInSight), true);
    const drawn = await rows(page, "Ranking").count();
    assert.ok(drawn < 50, `${drawn} rows are drawn`);
  }
  await field(page, "Search").fill("d12345");
  await expectRanking(page, ["d12345"]);
  await becomes(() => rows(page, "Ranking").evaluate(isInSight), true);
});

scenario("100,000 tokens are reachable, and few are marked up", async (page) => {
  const scores = generated(1, 100_000);
  await page.goto(`${published("tokens", scores)}#view=document`);
  await expectFigures(page, { Tokens: "100,000" });
  for (const share of [0, 1]) {
    // Blocks have guessed heights until they are seen, so the end moves as it is approached.
    await eventually(async () => {
      await scrollTo(reader(page), share);
      const marks = reader(page).locator("mark");
      const wanted = share ? marks.last() : marks.first();
      assert.ok((await marks.count()) > 0 && (await wanted.evaluate(isInSight)), `no highlight is in sight at ${share}`);
    });
    const drawn = await reader(page).locator("*:not(.block)").count();
    assert.ok(drawn < 1000, `the text has ${drawn} elements`);
  }
  assert.ok((await reader(page).textContent()) === scores.documents[0].text, "the browser cannot search the whole text");
});
