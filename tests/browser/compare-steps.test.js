// Compare gives its answer first, always offers a next step, and keeps the reader's settings.

import assert from "node:assert/strict";

import { CLINIC, LABELLED, NOTES, UNLABELLED, WEIGHTS, multilabelOf, scoresOf, span } from "./fixtures.js";
import { becomes, published, scenario, write } from "./harness.js";
import { button, download, enter, expectMatch, expectTexts, field, group, link, linked, rows } from "./page.js";

const address = `${published("clinic", CLINIC)}#view=compare`;
const answer = (page) => page.getByRole("region", { name: "Answer" }).locator("p");
const expectField = (page, name, value) => becomes(() => field(page, name).inputValue(), value);

scenario("the first thing said is which set is better, by how much, and whether that is settled", async (page) => {
  const notes = Array.from({ length: 12 }, (_, at) => ({ id: `n${at}`, text: "He walks home.", gold: ["walks"] }));
  await page.goto(`${published("uneven", scoresOf({ poor: { home: 0.9 }, good: { walks: 0.9 } }, notes))}#view=compare`);
  await expectTexts(answer(page), ['"good" is better than "poor" by 1.000 in F2, and the 95% interval, 1.000 to 1.000, settles that.']);
  assert.equal(await page.locator("main .card").first().getAttribute("aria-label"), "Answer");
  await page.goto(address);
  await expectMatch(answer(page), /^"first" is ahead of "second" by 0\.\d+ in F2, but .* does not settle which is better/);
});

scenario("what one set gets right and the other wrong is listed, and opens with both beside each other", async (page) => {
  const marks = rows(page, "Errors").locator("mark");
  await page.goto(address);
  await link(page, "What only second gets right").click();
  await expectTexts(marks, ["transfers", "stands", "kneels"]);
  // Both mark the "cane" of one note wrongly, and neither has all of "walks with a cane".
  await field(page, "Whose errors").selectOption("second wrong, first right");
  await becomes(async () => (await marks.allTextContents()).sort(), ["climbs stairs", "climbs stairs", "walks"]);
  await rows(page, "Errors").getByRole("link", { name: "missed" }).click();
  await expectTexts(group(page, "Text by the first set").locator(".cursor"), ["walks"]);
});

scenario("one set, and no gold, each offer what is missing on the spot", async (page) => {
  const bare = NOTES.map(({ id, text }) => ({ id, text }));
  await page.goto(`${published("alone", scoresOf({ first: WEIGHTS.first }, bare))}#view=compare&threshold=0.3`);
  await field(page, "Add scores").setInputFiles(write("second.json", scoresOf({ second: WEIGHTS.second }, bare)));
  await expectField(page, "Against", "second");
  const record = ({ id, text, gold }) => JSON.stringify({ id, text, label: gold.map((phrase) => span(text, phrase)) });
  await field(page, "Add gold").setInputFiles(write("gold.jsonl", NOTES.map(record).join("\n")));
  await expectMatch(answer(page), /in F2/);
  await expectField(page, "Exact threshold", "0.3");
});

scenario("sets of different labels lead on to a comparison", async (page) => {
  const scores = structuredClone(LABELLED);
  const other = multilabelOf({ Gait: { walks: 0.9 } }, scores.documents.map((note) => ({ ...note, gold: [] })));
  scores.sets.push({ ...other.sets[0], name: "gait" });
  scores.documents.forEach(({ sets }, at) => (sets.gait = other.documents[at].sets.m));
  await page.goto(`${published("labels", scores)}#view=compare&label=Aid&set=gait`);
  await button(page, "Compare on all labels").click();
  await expectMatch(answer(page), /neither is called better/);
  await button(page, "Compare on the labels that both have").click();
  await expectMatch(answer(page), /^"m" is .* in F2/);
});

scenario("changing sets keeps the pair, and sharing settings loses no set's own", async (page) => {
  const three = published("three", scoresOf({ ...WEIGHTS, third: { walks: 0.9 } }, NOTES));
  await page.goto(`${three}#view=compare&set=third&versus=second&threshold=0.2&gold-scorer=sum`);
  await field(page, "Set").selectOption("second");
  await expectField(page, "Against", "third");
  await enter(page, "Exact threshold", 0.7);
  await field(page, "Same settings for all sets").check();
  await field(page, "Set").selectOption("third");
  await expectField(page, "Against", "second");
  await expectField(page, "Exact threshold", "0.7");
  await field(page, "Same settings for all sets").uncheck();
  await expectField(page, "Exact threshold", "0.2");
  await field(page, "Set").selectOption("second");
  await expectField(page, "Exact threshold", "0.7");
  await button(page, "Recommended").click();
  await expectField(page, "Exact threshold", "0.5");
  assert.equal((await linked(page))["gold-scorer"], "sum");
});

scenario("a plot downloads as an SVG whose text is text, whole and inside the figure", async (page) => {
  const names = ["<b>&first", `${"clinical-encoder-".repeat(4)}seed-2`];
  await page.goto(`${published("named", scoresOf({ [names[0]]: WEIGHTS.first, [names[1]]: WEIGHTS.second }, NOTES))}#view=compare`);
  await page.getByRole("img", { name: "F2 against threshold" }).press("ArrowLeft");
  await expectMatch(page.locator(".readout").first(), /seed-2/);
  const { name, bytes } = await download(page, "Download f2-by-set as SVG");
  assert.equal(name, "f2-by-set.svg");
  const figure = await page.context().newPage();
  await figure.goto(`data:image/svg+xml;base64,${bytes.toString("base64")}`);
  const texts = (await figure.locator("text").allTextContents()).join("");
  assert.equal(texts, `${names.join("")}${"00.20.40.60.81".repeat(2)}ThresholdF2`);
  const sticksOut = (all) => all.some((one) => one.getBoundingClientRect().right > one.ownerSVGElement.width.baseVal.value);
  assert.equal(await figure.locator("text").evaluateAll(sticksOut), false);
}, { colorScheme: "dark" });

scenario("a set with few different scores is drawn as dots, and one with many as a curve", async (page) => {
  const graded = { walks: 0.9, with: 0.4, a: 0.35, cane: 0.8, climbs: 0.7, stairs: 0.95, transfers: 0.2, stands: 0.1 };
  await page.goto(`${published("terms", scoresOf({ graded, terms: { walks: 1, cane: 1 } }, NOTES))}#view=compare`);
  await page.getByRole("img", { name: "Precision against recall" }).press("ArrowLeft");
  await expectMatch(page.locator(".readout").nth(1), /terms/);
  const { bytes } = await download(page, "Download precision-recall-by-set as SVG");
  const [ofGraded, ofTerms] = [...bytes.toString().matchAll(/<path d="([^"]*)"/g)].slice(-2).map(([, course]) => course);
  assert.match(ofGraded, /^M[\d. ]+(L[\d. ]+){4,}$/);
  assert.match(ofTerms, /^(M[\d. ]+h0\.01)+$/);
});

scenario("without gold there is no answer", async (page) => {
  await page.goto(`${published("unlabelled", UNLABELLED)}#view=compare`);
  await field(page, "Add gold").waitFor();
  await expectTexts(answer(page), []);
});
