import assert from "node:assert/strict";
import axe from "axe-core";

import { CLINIC, KD_EXPORT, LABELLED, WARD } from "./fixtures.js";
import { published, scenario, site, write } from "./harness.js";
import { button, choose, expectTexts, field, link, rows, settled, token } from "./page.js";
import { AIMS, ask, contracts, openPile, press, reading } from "./reviewing.js";

const CONTRACTS = contracts();
const longId = { ...CLINIC.documents[3], id: "a_long_id_with_nowhere_to_wrap_".repeat(4) };
const clinic = published("clinic", { ...CLINIC, documents: [...CLINIC.documents, longId] });
const [empty, labelled] = [site("empty"), published("labelled", LABELLED)];
const [ward, kd] = [published("ward", WARD), site("kd", KD_EXPORT)];

/** Each leads on from the one before. */
const STATES = {
  "start, with an error": async (page) => {
    await page.goto(empty);
    await field(page, "Open files").setInputFiles(write("bad.jsonl", "{"));
    await page.locator(".error").waitFor();
  },
  "start, with sets and a notice": async (page) => {
    await page.goto(`${clinic}#view=start&blanks=many&min-frequency=2`);
    await link(page, "second").waitFor();
  },
  ranking: async (page) => {
    await link(page, "Ranking").click();
    await page.getByText("Row classes").click();
  },
  document: async (page) => {
    await link(page, "gait").click();
    await token(page, "cane").click();
  },
  "heat map": (page) => field(page, "Heat map").check(),
  analysis: async (page) => {
    await link(page, "Analysis").click();
    await button(page, "cane").click();
    await rows(page, "Occurrences").first().waitFor();
  },
  "document with a long id": async (page) => {
    await page.goto(`${clinic}#view=document&doc=${longId.id}`);
    await expectTexts(page.locator("h1"), [longId.id]);
  },
  "labels and their menu": async (page) => {
    await page.goto(`${labelled}#view=document`);
    await button(page, "Label: 2 of 2").click();
  },
  "compare, with best settings": async (page) => {
    await page.goto(`${clinic}#view=compare`);
    await button(page, "Find best settings").click();
    await button(page, "Use these").waitFor();
  },
  "two sets side by side": (page) => link(page, "Documents").click(),
  "one difference view": (page) => field(page, "One difference view").check(),
  errors: (page) => link(page, "Errors").click(),
  buckets: (page) => link(page, "Buckets").click(),
  "review, with marks": async (page) => {
    await page.goto(`${ward}#view=review&doc=n01&joint=true&group-by=patient`);
    await expectTexts(page.locator("[data-reviewing]"), ["n01"]);
    for (const key of "nanryk") await page.keyboard.press(key);
    await page.locator("mark.rejected").waitFor();
  },
  "review, with the reviewer's panel": (page) => choose(page, "Reviewers and shares"),
  results: async (page) => {
    await link(page, "Results").click();
    await link(page, "Passages").click();
    await page.locator(".finds li").first().waitFor();
  },
  "results by document": (page) => link(page, "Documents").click(),
  report: async (page) => {
    await link(page, "Report").click();
    await page.locator(".report").waitFor();
  },
  "start, with a pile": async (page) => {
    await openPile(page, empty, [...CONTRACTS, write("broken.pdf", "no PDF")]);
    await field(page, AIMS.answers).and(page.locator(":checked")).waitFor();
  },
  "start, with topics": async (page) => {
    await page.getByLabel("What are you looking for?").fill("fees");
    await button(page, "Add for later").click();
    await button(page, "Begin fees").waitFor();
  },
  "the project's menu": (page) => button(page, "Project").click(),
  "review for answers": async (page) => {
    await page.keyboard.press("Escape");
    await ask(page, "governing law");
    await reading(page);
  },
  "review, with text selected and the topic edited": async (page) => {
    await press(page, "y0");
    await button(page, "Edit").click();
    await token(page, "Signed").click({ clickCount: 2 });
    await button(page, "For another topic").click();
  },
  grid: async (page) => {
    await link(page, "Results").click();
    await page.locator(".hatched").first().waitFor();
  },
  "eHealth-KD": async (page) => {
    await page.goto(kd);
    await page.getByText("By class and relation").click();
  },
};

async function faultsOnShow() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
  const isReviewers = ["Start", "Review", "Results"].includes(document.title.split(" ")[0]);
  const grave = violations.filter(({ impact }) => isReviewers || ["serious", "critical"].includes(impact));
  const wide = [document.documentElement, document.querySelector("main")].filter((one) => one.scrollWidth > one.clientWidth);
  return [
    ...grave.flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`)),
    ...wide.map((one) => `${one.localName} overflows sideways by ${one.scrollWidth - one.clientWidth} px`),
  ];
}

for (const width of [390, 1440]) {
  for (const colorScheme of ["light", "dark"]) {
    scenario(`axe finds nothing on a reviewer's screens or serious elsewhere, and nothing overflows, at ${width} px, ${colorScheme}`, async (page) => {
      const faults = [];
      for (const [name, reach] of Object.entries(STATES)) {
        await reach(page);
        await settled(page);
        if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
        faults.push(...(await page.evaluate(faultsOnShow)).map((fault) => `${name}: ${fault}`));
      }
      assert.deepEqual(faults, []);
    }, { viewport: { width, height: 844 }, colorScheme });
  }
}
