// Small PDFs, typed or scanned, for the tests and the benchmark. Poppler prints the scans.

import { execFileSync } from "node:child_process";
import { deflateSync } from "node:zlib";

/**
 * A page is its typed lines, or the greys of a scan at 144 dpi. Pages are 600 by 800 points. The first line is at
 * 50 points from the left and 100 from the top, with 7.2 points to a character and 16 to a line.
 * @param {(string[] | Buffer)[]} pages
 * @param {string} catalog Further entries.
 */
export function pdf(pages, catalog = "") {
  const stream = (/** @type {string} */ entries, /** @type {string} */ content) => `<<${entries}/Length ${content.length}>>\nstream\n${content}\nendstream`;
  const picture = "/Subtype/Image/Width 1200/Height 1600/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode";
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Kids[${pages.map((_, at) => `${4 + 3 * at} 0 R`).join(" ")}]/Count ${pages.length}>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ...pages.flatMap((page, at) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>/XObject<</P ${6 + 3 * at} 0 R>>>>/Contents ${5 + 3 * at} 0 R>>`,
      stream("", Array.isArray(page) ? `BT /F 12 Tf 16 TL 50 716 Td ${page.map((line) => `(${line})'`).join("\n")} ET` : "600 0 0 800 0 0 cm /P Do"),
      Array.isArray(page) ? "null" : stream(picture, deflateSync(page).toString("latin1")),
    ]),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(`${file}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

const printed = (/** @type {string[]} */ lines, /** @type {string} */ kind) =>
  execFileSync("pdftoppm", ["-r", "144", kind, "-"], { input: pdf([lines]), maxBuffer: 2 ** 24 });

/** @param {string[]} lines */
export const scanned = (lines) => printed(lines, "-gray").subarray(-1200 * 1600);

/** @param {string[]} lines */
export const png = (lines) => printed(lines, "-png");
