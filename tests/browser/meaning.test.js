// Finding by meaning, with a model so small that its words can be placed by hand.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { becomes, offlineFile, scenario, scratch, site, write } from "./harness.js";
import { button, expectMatch, field, settled } from "./page.js";
import { hare, ROOT } from "./programs.js";
import { expectReading, find, openPile, press, saved, storedRows } from "./reviewing.js";

/** Each piece, and the dimension that it points along. */
const PIECES = { "[UNK]": 0, "[CLS]": 0, "[SEP]": 0, tumble: 1, fell: 1, supper: 2, ate: 2 };
const WIDTH = 8;

function writeEncoder() {
  const filled = (count, value) => Array(count).fill(value);
  const tensors = {
    "word_embeddings.weight": Object.values(PIECES).flatMap((axis) => filled(WIDTH, 0).with(axis, 1)),
    "position_embeddings.weight": filled(32 * WIDTH, 0),
    "token_type_embeddings.weight": filled(WIDTH, 0),
    "LayerNorm.weight": filled(WIDTH, 1).with(0, 0.05),
    "LayerNorm.bias": filled(WIDTH, 0),
  };
  const header = {};
  let end = 0;
  for (const [name, { length }] of Object.entries(tensors)) {
    header[`embeddings.${name}`] = { dtype: "F32", shape: [length / WIDTH, WIDTH], data_offsets: [end, (end += 4 * length)] };
  }
  const json = Buffer.from(JSON.stringify(header));
  const [length, values] = [BigUint64Array.of(BigInt(json.length)), Float32Array.from(Object.values(tensors).flat())];
  write("tiny/model.safetensors", Buffer.concat([Buffer.from(length.buffer), json, Buffer.from(values.buffer)]));
  write("tiny/config.json", { num_hidden_layers: 0, num_attention_heads: 1 });
  write("tiny/vocab.txt", Object.keys(PIECES).join("\n"));
  return scratch("tiny");
}

const encoder = writeEncoder();
const address = offlineFile("hare.html", "--encoder", encoder);
/** Model-written. */
const NOTES = Array.from({ length: 90 }, (_, day) => `The patient slept through the night of day ${day} and was not in pain.`)
  .with(7, "She ate all of the soup that was on the tray.")
  .with(21, "He fell on the stairs when he was on his way to the ward.");
const pile = write("notes.csv", `id,text\n${NOTES.map((text, at) => `n${at},${text}\n`).join("")}`);

/** Runs before the page's own scripts. It lists the texts that go to be encoded, and can hold them back. */
function watchEncoding(isHeld) {
  const post = Worker.prototype.postMessage;
  const released = new Promise((resolve) => (isHeld ? (window.release = resolve) : resolve()));
  window.encoded = [];
  Worker.prototype.postMessage = function (message, ...rest) {
    if (!String(message[0]).startsWith('{"Encode"')) return post.call(this, message, ...rest);
    window.encoded.push(...JSON.parse(message[0]).Encode);
    released.then(() => post.call(this, message, ...rest));
  };
}

const encoded = (page) => page.evaluate(() => window.encoded.toSorted());

async function expectEncoded(page, texts) {
  await becomes(() => encoded(page), texts.toSorted());
  await page.locator(".encoding").waitFor({ state: "detached" });
  await settled(page);
}

/** A project file's vectors, by the last eight bytes of the first half of their text's SHA-256. */
function vectorsIn(file) {
  const vectors = new Map();
  for (const line of readFileSync(file, "utf8").trim().split("\n").map(JSON.parse).filter((line) => line.vectors)) {
    const bytes = Buffer.from(line.vectors, "base64");
    const [head, width] = bytes.toString("latin1").match(/^.*\n.*\n(\d+)\n/);
    for (let at = head.length; at < bytes.length; at += 8 + Number(width)) {
      assert.ok(!vectors.has(bytes.toString("hex", at, at + 8)));
      vectors.set(bytes.toString("hex", at, at + 8), new Int8Array(bytes.subarray(at + 8, at + 8 + Number(width))));
    }
  }
  return vectors;
}

scenario("a query finds a note that has none of its words, from a file and with no request", async (page) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await find(page, address, pile, "tumble");
  await expectReading(page, "n21");
  assert.deepEqual(requests.filter((url) => !/^(data|blob):/.test(url)), [address]);
});

scenario("reading does not wait for the vectors, and they do not move the passage on screen", async (page) => {
  await page.addInitScript(watchEncoding, true);
  await find(page, address, pile, "soup tumble");
  await expectReading(page, "n7");
  await expectMatch(page.locator(".encoding"), /0%/);
  await page.evaluate(() => window.release());
  await expectEncoded(page, [...NOTES, "soup tumble"]);
  await expectReading(page, "n7");
  await press(page, "x");
  await expectReading(page, "n21");
});

scenario("vectors are kept in the browser and in the project's file, and none is made twice", async (page) => {
  await page.addInitScript(watchEncoding, false);
  await find(page, address, pile, "tumble");
  await expectEncoded(page, [...NOTES, "tumble"]);
  const project = await saved(page, "Save project");
  assert.equal(vectorsIn(project).size, NOTES.length + 1);
  assert.equal(JSON.parse(hare("stats", project, "--json")).documents, NOTES.length);

  const added = "He was sent home at the end of the week.";
  await openPile(page, address, pile);
  await expectReading(page, "n21");
  await page.getByRole("link", { name: "Start", exact: true }).click();
  await field(page, "Add files").setInputFiles(write("more.txt", added));
  await settled(page);
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await expectEncoded(page, [added]);
  assert.equal(vectorsIn(await saved(page, "Save project", "more.hare")).size, NOTES.length + 2);

  const other = await page.context().browser().newPage();
  await other.addInitScript(watchEncoding, false);
  await openPile(other, address, project);
  await expectReading(other, "n21");
  await expectEncoded(other, []);
  await other.close();
});

scenario("the browser's storage shows nothing of the vectors", async (page) => {
  await find(page, address, pile, "tumble");
  await expectReading(page, "n21");
  await becomes(async () => (await storedRows(page)).some((name) => name.includes("/v/")), true);
  const stored = await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const rows = (await done(indexedDB.open("hare-vault"))).transaction("rows").objectStore("rows");
    const [names, contents] = await Promise.all([done(rows.getAllKeys()), done(rows.getAll())]);
    return [...names, ...contents.map((bytes) => new TextDecoder("latin1").decode(bytes))].join();
  });
  assert.doesNotMatch(stored, /vectors|tiny/);
});

scenario("the page's vectors are the native ones", async (page) => {
  const bert = path.join(ROOT, "tests/fixtures/encoders/bert");
  await page.addInitScript(watchEncoding, false);
  await find(page, site("bert", "--encoder", bert), pile, "soup");
  await expectEncoded(page, [...NOTES, "soup"]);
  const own = vectorsIn(await saved(page, "Save project", "bert.hare"));
  hare("encode", pile, "--encoder", bert, "--pooled", "-o", scratch("native.safetensors"));
  const file = readFileSync(scratch("native.safetensors"));
  const start = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.subarray(8, start));
  for (const [at, text] of NOTES.entries()) {
    const native = new Float32Array(new Uint8Array(file.subarray(start).subarray(...header[`n${at}`].data_offsets)).buffer);
    const steps = own.get(createHash("sha256").update(text).digest("hex").slice(16, 32));
    const cosine = native.reduce((sum, value, index) => sum + value * steps[index], 0) / Math.hypot(...steps);
    assert.ok(cosine > 0.999, `${text}: ${cosine}`);
  }
});

scenario("where the encoder cannot be loaded, the page says so and the words go on", async (page) => {
  await page.route("**/hare-encoder.bin", (route) => route.fulfill({ body: "damaged" }));
  await find(page, site("damaged", "--encoder", encoder), pile, "soup");
  await expectReading(page, "n7");
  await expectMatch(page.locator(".encoding"), /words alone/);
  await page.unrouteAll();
  await button(page, "Try again").click();
  await page.locator(".encoding").waitFor({ state: "detached" });
});
