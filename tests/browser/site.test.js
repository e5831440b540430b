// `hare export --site`, on a plain file server and under a sub-path.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { CLINIC, RANKED, WEIGHTS, scoresOf } from "./fixtures.js";
import { scenario, site, write } from "./harness.js";
import { expectFigures, expectMarks, expectMatch, expectRanking, field, link, rows, settled } from "./page.js";

const address = site("team/viewer");
write("team/viewer/runs/plain.json", CLINIC);
write("team/viewer/runs/zipped.json.gz", gzipSync(JSON.stringify(CLINIC)));

scenario("a site opens the scores that were exported with it, and requests only its own files", async (page) => {
  const [own, requested] = [site("team/report", write("clinic.json", CLINIC)), []];
  page.on("request", (request) => requested.push(request.url().replace(own, "")));
  await page.goto(own);
  await expectRanking(page, RANKED);
  const named = requested.filter((name) => !/^hare-code-[\w-]+\.wasm$/.test(name));
  assert.deepEqual(named.sort(), ["", "boot.js", "hare.js", "hare_bg.wasm", "scores.json.gz", "style.css"]);
});

scenario("the ranking needs none of the other views' code, and they recover from a failure to fetch it", async (page) => {
  await page.route("**/hare-code-split_views-*", (route) => route.fulfill({ status: 404 }));
  await page.goto(`${address}#data=runs/plain.json`);
  await expectRanking(page, RANKED);
  await link(page, "Analysis").click();
  await expectMatch(page.locator("main"), /A part of this page could not be loaded/);
  await page.unrouteAll();
  await page.locator("main").getByRole("button", { name: "Try again" }).click();
  await page.locator(".plot canvas").first().waitFor();
  await link(page, "Review").click();
  await page.locator("[data-reviewing]").waitFor();
}, { tolerate: /status of 404/ });

scenario("files that are opened while the readers cannot be fetched say so, and open at the next try", async (page) => {
  await page.route("**/hare-code-split_reading-*", (route) => route.fulfill({ status: 404 }));
  await page.goto(address);
  const file = write("again.json", CLINIC);
  await field(page, "Open files").setInputFiles(file);
  await expectMatch(page.getByRole("alert"), /A part of this page could not be loaded/);
  await page.unrouteAll();
  await field(page, "Open files").setInputFiles(file);
  await expectRanking(page, RANKED);
}, { tolerate: /status of 404/ });

for (const name of ["plain.json", "zipped.json.gz"]) {
  scenario(`#data= loads ${name}, and shows progress meanwhile`, async (page) => {
    const held = new Promise((arrived) => page.route(`**/${name}`, arrived));
    await page.goto(`${address}#data=runs/${name}`);
    await page.getByRole("progressbar").waitFor();
    await (await held).continue();
    await expectRanking(page, RANKED);
    assert.equal(await page.getByRole("progressbar").count(), 0);
  });
}

scenario("a missing file is named, and another link still works", async (page) => {
  await page.goto(`${address}#data=runs/gone.json`);
  await expectMatch(page.getByRole("alert"), /gone\.json could not be loaded.*404/);
  await page.goto(`${address}#data=runs/plain.json`);
  await expectRanking(page, RANKED);
  assert.equal(await page.getByRole("alert").textContent(), "");
}, { tolerate: /status of 404/ });

const LARGE = Array.from({ length: 300 }, (_, at) => ({ id: `n${100 + at}`, text: `walks ${"z".repeat(8000)} only${at}here` }));
const largeScores = write("large.json", scoresOf(WEIGHTS, LARGE));
const large = site("large", largeScores);

scenario("a large site shows its ranking first, and fetches only the text that is wanted", async (page) => {
  const fetched = new Set();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/hare-text-*", (route) => {
    fetched.add(route.request().url());
    return released.then(() => route.continue());
  });
  await page.goto(large);
  await link(page, "n100").waitFor();
  release();
  await expectMatch(rows(page, "Ranking").first(), /walks/);
  await link(page, "n100").click();
  await expectMarks(page, ["walks"]);
  await settled(page);
  assert.equal(fetched.size, 1);
  await link(page, "Ranking").click();
  await field(page, "Search").fill("only299here");
  await expectRanking(page, ["n399"]);
  assert.equal(fetched.size, 12);
});

scenario("a download that fails after a file was opened in its place leaves that file open", async (page) => {
  const held = new Promise((arrived) => page.route("**/slow.json", arrived));
  await page.goto(`${address}#data=runs/slow.json`);
  const download = await held;
  await field(page, "Open files").setInputFiles(write("local.json", CLINIC));
  await expectRanking(page, RANKED);
  await Promise.all([page.waitForEvent("requestfailed"), download.abort()]);
  await link(page, "gait").click();
  await page.goBack();
  await expectRanking(page, RANKED);
  assert.equal(await page.getByRole("alert").textContent(), "");
}, { tolerate: /ERR_FAILED/ });

scenario("while a site's text loads, and after it fails, search and the reader say so and list nothing", async (page) => {
  let fail;
  const failing = new Promise((resolve) => (fail = resolve));
  await page.route("**/hare-text-*", (route) => failing.then(() => route.abort()));
  await page.goto(large);
  await link(page, "n100").click();
  await expectMatch(page.locator(".reader"), /Loading the text…/);
  await link(page, "Ranking").click();
  await field(page, "Search").fill("only299here");
  await expectMatch(page.locator("main"), /Searching…/);
  await expectRanking(page, []);
  fail();
  await expectMatch(page.locator("main"), /The text could not be loaded, so it cannot be searched/);
  await expectRanking(page, []);
  await link(page, "Document").click();
  await expectMatch(page.locator(".reader"), /The text could not be loaded/);
}, { tolerate: /ERR_FAILED/ });

scenario("a site works under a sub-path on a server that sends .gz files with Content-Encoding", async (page) => {
  const own = site("team/encoded/large", largeScores);
  const [scores] = await Promise.all([page.waitForResponse("**/scores.json.gz"), page.goto(own)]);
  assert.equal(scores.headers()["content-encoding"], "gzip");
  await field(page, "Search").fill("only299here");
  await expectRanking(page, ["n399"]);
  await page.goto(`${own}#data=demo`);
  await expectFigures(page, { Documents: 60 });
});
