// What `hare view` gives out, and to whom.

import assert from "node:assert/strict";
import { get } from "node:http";
import { test } from "node:test";

import { CLINIC } from "./fixtures.js";
import { viewer, write } from "./harness.js";

const scores = write("clinic.json", CLINIC);
const address = new URL(await viewer(scores));

function status(path, host = address.host) {
  return new Promise((done, failed) => {
    const options = { host: address.hostname, port: address.port, path, headers: { host }, agent: false };
    get(options, (response) => done(response.resume().statusCode)).on("error", failed);
  });
}

test("each run is on loopback under a new token", async () => {
  assert.match(address.href, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.notEqual(new URL(await viewer(scores)).pathname, address.pathname);
});

test("only its own files are served, and only with the token", async () => {
  assert.equal(await status(`${address.pathname}scores.json.gz`), 200);
  const others = ["/", "/scores.json.gz", `/${"0".repeat(32)}/`, `${address.pathname}clinic.json`, address.pathname + scores];
  for (const path of others) assert.equal(await status(path), 404, path);
});

test("the address without its last slash leads to the page", async () => {
  const response = await fetch(address.href.slice(0, -1));
  assert.deepEqual([response.status, response.url], [200, address.href]);
});

test("a request under another host's name is refused", async () => {
  assert.equal(await status(address.pathname, `localhost:${address.port}`), 200);
  assert.equal(await status(address.pathname, `other.invalid:${address.port}`), 403);
});
