// A model in the page: exported with it or opened from disk, and scored in the worker.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";

import { becomes, offlineFile, scenario, scratch, site, write } from "./harness.js";
import { ROOT, hare } from "./programs.js";

const NOTES = path.join(ROOT, "assets/notes");
hare("demo", "-o", scratch("demo.json"));
hare("convert", scratch("demo.json"), "--spans", "gold", "--to", "jsonl", "-o", scratch("notes.jsonl"));
hare("convert", scratch("notes.jsonl"), "--to", "text", "-o", scratch("texts"));
const texts = readdirSync(scratch("texts")).map((name) => scratch(`texts/${name}`));
const MODEL = scratch("mobility");
hare("train", scratch("notes.jsonl"), "--hidden", "20", "--epochs", "2", "--keep-examples", "-o", MODEL);
hare("predict", MODEL, ...texts, "-o", scratch("native.json"));
const nativeOrder = JSON.parse(hare("rank", scratch("native.json"), "--top", "5", "--json")).map((row) => row.id);
const finder = offlineFile("finder.html", "--model", MODEL);

const pick = (page, label, files) => page.getByLabel(label, { exact: true }).setInputFiles(files);
const top = async (page) => (await page.locator("td.document a").allTextContents()).slice(0, 5);
const error = (page) => page.locator(".error").textContent();

/** Keeps the lines of scores that the worker sends. */
function watchWorker() {
  window.tagged = [];
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      window.workers = (window.workers ?? 0) + 1;
      this.addEventListener("message", ({ data }) => {
        const reply = JSON.parse(data[0]).Ok;
        if (Array.isArray(reply)) window.tagged.push(...reply);
      });
    }
  };
}

const tokenScores = (file) => hare("convert", file, "--to", "hare-tsv", "-o", "-").trim().split("\n").map((row) => Number(row.split("\t").at(-1)));

scenario("a finder's Start speaks of its own topic, and of no demo", async (page) => {
  for (const address of [finder, site("own-topic", "--model", MODEL)]) {
    await page.goto(address);
    await becomes(() => page.locator("h1").textContent(), "Find Mobility in your documents");
    assert.doesNotMatch(await page.locator("main").textContent(), /demo|fictional/);
  }
});

scenario("a finder ranks dropped files as hare predict does, and starts its worker only then", async (page) => {
  await page.addInitScript(watchWorker);
  await page.goto(finder);
  await page.getByRole("region", { name: "Model" }).getByText("mobility", { exact: true }).waitFor();
  assert.equal(await page.evaluate(() => window.workers), undefined);
  await pick(page, "Open files", texts);
  await becomes(() => top(page), nativeOrder);

  const native = JSON.parse(readFileSync(scratch("native.json"), "utf8"));
  const lines = await page.evaluate(() => window.tagged);
  assert.equal(lines.length, texts.length);
  const documents = native.documents.map((scored, at) => ({ ...scored, sets: JSON.parse(lines[at]).sets }));
  const [own, expected] = [write("page.json", { ...native, documents }), scratch("native.json")].map(tokenScores);
  assert.ok(own.length > 10_000 && own.every((score, at) => Math.abs(score - expected[at]) <= 0.001));

  await page.getByRole("link", { name: "Start" }).click();
  await pick(page, "Add files", write("one-more.txt", "Walks 50 ft with a cane."));
  await page.locator(".pile").getByText(`${texts.length + 1} documents`).waitFor();
  assert.equal(await page.evaluate(() => window.tagged.length), texts.length + 1);
});

scenario("training examples go in only when asked for", async (page) => {
  const packed = (name, ...args) => {
    site(name, "--model", MODEL, ...args);
    return gunzipSync(readFileSync(scratch(`${name}/hare-model.gz`))).toString("latin1").split("\n")[0];
  };
  const { examples } = JSON.parse(readFileSync(path.join(MODEL, "model.json"), "utf8"));
  const example = examples.map(([, text]) => text).find((text) => /^[a-z ]{20,}$/i.test(text));
  assert.deepEqual([packed("bare").includes(example), packed("telling", "--examples").includes(example)], [false, true]);
  await page.goto(site("telling", "--model", MODEL, "--examples"));
  await pick(page, "Open files", texts.slice(0, 2));
  await becomes(async () => (await top(page)).length, 2);
  await page.getByRole("link", { name: "Start" }).click();
  await page.getByText("examples from the training text").waitFor();
});

scenario("a model from disk scores what is open, and can be put away", async (page) => {
  await page.goto(site("plain"));
  await pick(page, "Open files", texts);
  await page.locator(".pile").getByText(`${texts.length} documents`).waitFor();
  await pick(page, "Use a model's folder", MODEL);
  await becomes(() => top(page), nativeOrder);
  await page.getByRole("link", { name: "Start" }).click();
  await page.getByRole("button", { name: "Go on without it" }).click();
  await becomes(() => page.getByRole("link", { name: "Ranking" }).count(), 0);

  await pick(page, "Use a list of terms", write("aids.csv", "term,label\nwalker,Aid\n"));
  await page.locator("td.document mark").first().waitFor();
  assert.match(await page.locator("td.document mark").first().textContent(), /^walker$/i);
});

scenario("a model that cannot run in a page is refused with the remedy", async (page) => {
  const encoder = path.join(ROOT, "tests/fixtures/encoders/bert");
  hare("train", scratch("notes.jsonl"), "--encoder", encoder, "--cache-limit", "0", "--hidden", "4", "--epochs", "1", "--seeds", "1", "-o", scratch("heavy"));
  await page.goto(site("refusing"));
  await pick(page, "Open a folder", scratch("heavy"));
  await page.getByText(/cannot run in a page.*distilled/).waitFor();
  await pick(page, "Use a model's folder", NOTES);
  await becomes(async () => /not a model/.test(await error(page)), true);
});

/** Enough text to be seen scoring. */
function many() {
  const long = texts.map((file) => readFileSync(file, "utf8")).join("\n");
  const lines = Array.from({ length: 300 }, (_, id) => JSON.stringify({ id, text: `${id} ${long}` }));
  return write("many.jsonl", lines.join("\n"));
}

scenario("scoring shows its progress, and Cancel leaves the page as it was", async (page) => {
  await page.goto(finder);
  await pick(page, "Open files", many());
  await page.getByText(/Scoring: [1-9]\d* of 300 documents/).waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await becomes(() => page.workers().length, 0);
  assert.equal(await page.getByRole("link", { name: "Ranking" }).count(), 0);
});

/** As a user drops them, which alone gives the page a folder. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

const scorer = (page) => page.getByRole("region", { name: "Model" }).locator("p").textContent();
const notices = (page) => page.locator(".notices").textContent();

scenario("an offline finder takes a dropped folder, and says what a second drop replaces", async (page) => {
  await page.goto(finder);
  assert.match(await scorer(page), /It finds .*Mobility/);
  await drop(page, scratch("texts"));
  await becomes(() => top(page), nativeOrder);
  await drop(page, texts[0]);
  await becomes(async () => (await notices(page)).includes(`place of the ${texts.length} documents`), true);
  await page.goBack();
  await becomes(() => top(page), nativeOrder);
});

scenario("a change of model holds once it has scored, and Back takes it back", async (page) => {
  await page.goto(finder);
  await pick(page, "Use a list of terms", write("canes.txt", "cane\n"));
  await becomes(async () => /canes/.test(await scorer(page)), true);
  await pick(page, "Open files", many());
  await page.getByRole("link", { name: "Ranking" }).waitFor();
  await page.getByRole("link", { name: "Start" }).click();
  await page.getByRole("button", { name: "Use this page's model" }).click();
  await page.getByText(/Scoring: \d+ of 300/).waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.match(await scorer(page), /canes/);

  await pick(page, "Use a list of terms", write("walkers.txt", "walker\n"));
  await becomes(async () => /Back returns to those of canes/.test(await notices(page)), true);
  await page.goBack();
  await becomes(async () => /canes/.test(await scorer(page)), true);
});

scenario("files that were still being scored are not left out in silence", async (page) => {
  await page.goto(finder);
  await pick(page, "Open files", many());
  await page.getByText(/Scoring: \d+ of 300/).waitFor();
  await pick(page, "Open files", texts[0]);
  await becomes(async () => /many.jsonl was still loading/.test(await notices(page)), true);
});

scenario("a list of terms starts a review", async (page) => {
  await page.goto(site("listing"));
  await pick(page, "Open files", texts);
  await pick(page, "Start from a list of terms", write("devices.txt", "rolling walker\ncane\n"));
  assert.match(await page.locator(".reader mark").first().textContent(), /rolling|walker|cane/i);
});

scenario("predicted spans are judged as entities", async (page) => {
  await page.goto(site("judging"));
  await pick(page, "Open files", write("gold.conll", "Ann B-PER\nBob B-PER\nsaw O\nRome B-LOC\n"));
  await page.locator("td.document").waitFor();
  await page.getByRole("link", { name: "Start" }).click();
  await pick(page, "Add predicted spans", write("system.conll", "Ann B-PER\nBob B-PER\nsaw O\nRome B-PER\n"));
  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByRole("link", { name: "Entities" }).click();
  const row = (table, at) => page.getByRole("group", { name: table, exact: true }).locator("tbody tr").nth(at).locator("td").allTextContents();
  await becomes(() => row("Entities", 0), ["system", "3", "3", "0.667", "0.667", "0.667", "listed"]);
  await becomes(() => row("Types with the same ends", 0), ["LOC", "0", "1", "0"]);

  await page.reload();
  await pick(page, "Open files", write("gold.conll", "Ann B-PER\nBob B-PER\nsaw O\nRome B-LOC\n"));
  await pick(page, "Add the file again", write("system.conll", "Ann B-PER\nBob B-PER\nsaw O\nRome B-PER\n"));
  await becomes(() => row("Entities", 0), ["system", "3", "3", "0.667", "0.667", "0.667", "listed"]);
});
