// Runs the example notebook with the installed Python module, and opens what its last cell shows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";

import { becomes, scenario, scratch, site, write } from "./harness.js";
import { ROOT, run } from "./programs.js";

const notebook = write("notebook/notebook.ipynb", readFileSync(path.join(ROOT, "docs/examples/notebook.ipynb")));
run("jupyter-execute", "--inplace", notebook);
const outputs = JSON.parse(readFileSync(scratch("notebook/notebook.ipynb"), "utf8")).cells.flatMap((cell) => cell.outputs ?? []);
const results = outputs.filter((output) => output.output_type === "execute_result").map((output) => output.data);
const address = site("notebook-host");
write("notebook-host/cell.html", `<!doctype html><link rel="icon" href="data:,">${results.at(-1)["text/html"].join("")}`);

scenario("the notebook's last cell is the viewer, with the figures that Python gave", async (page) => {
  await page.goto(`${address}cell.html`);
  const cell = page.frameLocator("iframe");
  const f2 = () => cell.locator('dd[data-figure="F2"]').first().textContent();
  const [model, baseline] = results.slice(0, 2).map((data) => Number(data["text/plain"].join("")).toFixed(3));
  await becomes(f2, model);
  await cell.getByLabel("Set", { exact: true }).selectOption("terms");
  await becomes(f2, baseline);

  await cell.locator("td.document a").first().click();
  await cell.locator(".reader mark").first().waitFor();
  await page.evaluate(() => history.back());
  await cell.getByRole("group", { name: "Ranking" }).waitFor();
  assert.equal(page.url(), `${address}cell.html`);
});
