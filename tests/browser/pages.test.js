// A passage on its page, and the original files in a project.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { becomes, eventually, offlineFile, scenario, write } from "./harness.js";
import { button, enter, expectMatch, field, group, reader, unfolded } from "./page.js";
import { pdf } from "./pdfs.js";
import { expectMarked, expectReading, find, openPile, press, saved } from "./reviewing.js";

const address = offlineFile("hare.html");

/** Model-written. */
const PAGES = [
  ["This lease is made between the parties who are named below."],
  ["Rent is due on the first working day of each month.", "", "", "The tenant may keep a parrot, provided that it is quiet and"],
  ["does not fly about in the hall.", "", "", "Notice must be given in writing."],
];
const lease = write("lease.pdf", pdf(PAGES, "/PageLabels<</Nums[0<</S/r>>]>>"));
const other = write("other/lease.pdf", pdf(PAGES));

const sheet = (page, label) => page.getByRole("img", { name: `Page ${label}`, exact: true });

/** Each as its left, top and right in points, to the nearest ten. */
const boxes = (page, label, kind) =>
  sheet(page, label).evaluate((own, selector) => {
    const outer = own.getBoundingClientRect();
    const points = (pixels) => 10 * Math.round((pixels * 60) / outer.width);
    const inner = [...own.querySelectorAll(selector)].map((box) => box.getBoundingClientRect());
    return inner.map(({ left, top, right }) => [left - outer.left, top - outer.top, right - outer.left].map(points));
  }, `rect.${kind}`);

/** The canvas's pixels to one of the screen's, once it has ink. */
const sharpness = (page, label) =>
  eventually(async () => {
    const found = await sheet(page, label).locator("canvas").evaluate((canvas) => {
      const hasInk = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((value) => value < 100);
      return !canvas.hidden && hasInk && canvas.width / canvas.getBoundingClientRect().width;
    });
    assert.ok(found);
    return Math.round(100 * found) / 100;
  });

async function pointAt(page, label, x, y) {
  const area = await sheet(page, label).boundingBox();
  await page.mouse.move(area.x + (x * area.width) / 600, area.y + (y * area.width) / 600, { steps: 3 });
}

async function findParrot(page) {
  await find(page, address, lease, "parrot", "passages");
  await expectReading(page, "lease.pdf");
  await button(page, "Page").click();
  await becomes(() => boxes(page, "ii", "under-review").then((all) => all.at(-1)), [50, 140, 480]);
}

scenario("a passage is boxed across two pages, where words can be selected and marked", async (page) => {
  await findParrot(page);
  assert.equal(await sharpness(page, "ii"), 1);
  await pointAt(page, "ii", 215, 145);
  await page.mouse.down();
  await pointAt(page, "ii", 300, 145);
  await page.mouse.up();
  assert.equal(await page.evaluate(() => getSelection().toString()), "parrot, provided");
  await press(page, "a");
  await becomes(() => boxes(page, "ii", "accepted"), [[210, 140, 320]]);
  await becomes(() => boxes(page, "ii", "selected"), []);

  await enter(page, "Page", 3);
  await becomes(() => boxes(page, "iii", "under-review").then((all) => all[0]), [50, 90, 270]);
  await button(page, "Zoom in").click();
  await becomes(() => sharpness(page, "iii"), 1);
  await press(page, "o");
  await expectMarked(page, "accepted", ["parrot, provided"]);
});

scenario("only the pages on screen are drawn, and the choice of view is remembered", async (page) => {
  const long = write("long.pdf", pdf(Array.from({ length: 300 }, (_, at) => [at === 249 ? "A parrot sang." : `Clause ${at} is void.`])));
  await find(page, address, long, "parrot", "passages");
  await button(page, "Page").click();
  await sharpness(page, "250");
  assert.ok((await group(page, "Document pages").locator("canvas").count()) <= 4);
  await openPile(page, address, long);
  await sharpness(page, "250");
});

scenario("a project without its originals asks for the very file, and one with them asks for nothing", async (page) => {
  await findParrot(page);
  await press(page, "y");
  const bare = await saved(page, "Save project", "bare.hare");
  await (await unfolded(page.getByLabel("Keep 1 original file in the project (adds 0.1 MB)"))).check();
  assert.ok(await button(page, "Save project").isVisible(), "the menu stays open");
  const whole = await saved(page, "Save project", "whole.hare");
  assert.ok(readFileSync(whole, "utf8").includes(readFileSync(lease).toString("base64")));

  await openPile(page, address, bare);
  await expectMatch(page.locator(".file-request"), /To see the page, choose lease\.pdf/);
  await reader(page).waitFor();
  await field(page, "Choose the file").setInputFiles(other);
  await expectMatch(page.locator(".file-request"), /not the file that this document was read from/);
  await field(page, "Choose the file").setInputFiles(lease);
  await page.locator(".leaf canvas:visible").first().waitFor();

  await openPile(page, address, whole);
  await page.locator(".leaf canvas:visible").first().waitFor();
  const again = await saved(page, "Save project", "again.hare");
  assert.ok(readFileSync(again, "utf8").includes(readFileSync(lease).toString("base64")));
});
