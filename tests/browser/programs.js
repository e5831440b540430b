// The binary, the browsers and a plain file server, for the tests and the benchmark.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const HARE = path.resolve(process.env.HARE ?? path.join(ROOT, "target/release/hare"));

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * Gives a program's standard output, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, ...args) {
  const { error, status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error || status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return stdout;
}

/** @param {string[]} args */
export const hare = (...args) => run(HARE, ...args);

/** @param {string[]} names */
function firstInstalled(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(existsSync);
}

/**
 * The system's own Firefox. Playwright drives only its own build of it.
 * @param {string} profile
 */
export function launchFirefox(profile) {
  const executablePath = firstInstalled(process.env.FIREFOX || "firefox", "firefox-esr");
  if (!executablePath) throw new Error("No Firefox was found. Install it, or set FIREFOX.");
  return puppeteer.launch({ browser: "firefox", executablePath, userDataDir: profile });
}

function chromiumOptions() {
  const executablePath = firstInstalled(process.env.CHROMIUM || "chromium", "chromium", "google-chrome");
  if (!executablePath) throw new Error("No Chromium was found. Install it, or set CHROMIUM.");
  return { executablePath, args: QUIET };
}

export const launch = () => chromium.launch(chromiumOptions());

/**
 * A Chromium that keeps its storage and history on disk.
 * @param {string} profile
 */
export const launchWith = (profile) => chromium.launchPersistentContext(profile, chromiumOptions());

/** Runs before the page's own scripts. Nothing can answer the system's dialog, so the page downloads, as in Firefox. */
export function withoutSaveDialog() {
  Object.assign(globalThis, { showSaveFilePicker: undefined });
}

/**
 * Serves a folder on loopback, with none of the headers that `hare view` adds.
 * Under any folder named `encoded`, it sends `.gz` files with `Content-Encoding`, as many hosts do.
 * @param {string} folder
 */
export async function serve(folder) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    const file = path.join(folder, pathname.replace(/\/$/, "/index.html"));
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found?.isFile()) return void response.writeHead(404).end();
    const type = TYPES[path.extname(file)] ?? "application/octet-stream";
    const encoding = /\/encoded\/.*\.gz$/.test(pathname) ? { "Content-Encoding": "gzip" } : {};
    createReadStream(file).pipe(response.writeHead(200, { "Content-Type": type, "Content-Length": found.size, ...encoding }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
