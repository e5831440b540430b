// The browser's half of sentence_encoder.py. It prints JSON: for each round, HARE's page and then onnxruntime-web.

import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { launch, serve } from "../tests/browser/programs.js";

const [folder, threads, rounds] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
/** @type {{ pieces: number[][], query: string }} */
const { pieces, query } = JSON.parse(readFileSync(path.join(folder, "job.json"), "utf8"));
const browser = await launch();
const server = await serve(folder);

/**
 * Runs before the page's own scripts. It notes when the first text goes to a worker, each reply, and long tasks.
 * @param {number} workers
 */
function watch(workers) {
  // The page takes half of the cores, or the only one.
  Object.defineProperty(navigator, "hardwareConcurrency", { value: workers === 1 ? 1 : 2 * workers });
  const seen = { loading: Infinity, first: Infinity, last: 0, count: 0, longest: 0, lines: /** @type {string[]} */ ([]) };
  Object.assign(window, { seen });
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (/** @type {any} */ message, /** @type {any} */ transfer) {
    const request = String(message[0]);
    if (request.startsWith('{"TextsToEncode"')) seen.loading = Math.min(seen.loading, performance.now());
    if (request.startsWith('{"Encode"')) {
      seen.first = Math.min(seen.first, performance.now());
      const note = (/** @type {MessageEvent} */ { data }) => {
        seen.last = performance.now();
        seen.count += JSON.parse(request).Encode.length;
        seen.lines.push(new TextDecoder().decode(data[1]));
      };
      this.addEventListener("message", note, { once: true });
    }
    post.call(this, message, transfer);
  };
  // A browser reports no task under 50 ms, so this takes the longest wait of a quick timer.
  let before = 0;
  setInterval(() => {
    if (before > seen.loading) seen.longest = Math.max(seen.longest, performance.now() - before);
    before = performance.now();
  }, 10);
}

async function timeHare() {
  const page = await browser.newPage();
  await page.addInitScript(watch, threads);
  await page.goto(pathToFileURL(path.join(folder, "hare.html")).href);
  await page.getByLabel("Open files", { exact: true }).setInputFiles(path.join(folder, "passages.jsonl"));
  await page.getByLabel("What are you looking for?").fill(query);
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => Reflect.get(window, "seen").count > 0 && !document.querySelector(".encoding"), null, { timeout: 0, polling: 500 });
  const { loading, first, last, longest, lines } = await page.evaluate(() => Reflect.get(window, "seen"));
  await page.close();
  return { seconds: (last - first) / 1000, loading: (first - loading) / 1000, longest, lines };
}

/** Runs in a worker. One thread for each worker is quicker than onnxruntime's own threads. */
function onnxWorker() {
  const ort = Reflect.get(self, "ort");
  ort.env.wasm.numThreads = 1;
  /** @type {any} */
  let session;
  onmessage = async ({ data }) => {
    if (typeof data === "string") {
      const script = new Blob([await (await fetch(`${data}ort-wasm-simd-threaded.mjs`)).text()], { type: "text/javascript" });
      ort.env.wasm.wasmPaths = { mjs: URL.createObjectURL(script), wasm: `${data}ort-wasm-simd-threaded.wasm` };
      session = await ort.InferenceSession.create(`${data}model.onnx`);
    } else {
      const tensor = (/** @type {number[]} */ values) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, data.length]);
      await session.run({ input_ids: tensor(data), attention_mask: tensor(data.map(() => 1)), token_type_ids: tensor(data.map(() => 0)) });
    }
    postMessage(null);
  };
}

async function timeOnnx() {
  const page = await browser.newPage();
  await page.goto(`${server.address}blank.html`);
  const job = { script: `importScripts("${server.address}ort.wasm.min.js"); (${onnxWorker})()`, address: server.address, threads, pieces };
  const seconds = await page.evaluate(async ({ script, address, threads, pieces }) => {
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const workers = Array.from({ length: threads }, () => new Worker(url));
    const ask = (/** @type {Worker} */ worker, /** @type {unknown} */ message) =>
      new Promise((resolve) => Object.assign(worker, { onmessage: resolve }).postMessage(message));
    for (const message of [address, ...pieces.slice(0, 5)]) await Promise.all(workers.map((worker) => ask(worker, message)));
    const start = performance.now();
    const work = async (/** @type {Worker} */ worker) => {
      while (pieces.length > 0) await ask(worker, pieces.pop());
    };
    await Promise.all(workers.map(work));
    return (performance.now() - start) / 1000;
  }, job);
  await page.close();
  return seconds;
}

try {
  const results = [];
  for (let round = 0; round < rounds; round++) results.push({ ...(await timeHare()), onnx: await timeOnnx() });
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
  server.close();
}
