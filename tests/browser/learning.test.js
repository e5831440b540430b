// What the learner shows of what it has learned.
import assert from "node:assert/strict";
import { eventually, offlineFile, scenario, write } from "./harness.js";
import { reader } from "./page.js";
import { find } from "./reviewing.js";

const address = offlineFile("hare.html");

scenario("the sentence that answers is shaded, and brought into sight in a long document", async (page) => {
  const answer = "The laws of Ohio govern this contract.";
  const filler = Array.from({ length: 90 }, (_, at) => `Schedule ${at} lists the goods that are to be delivered, with their weights.`);
  const long = write("long.txt", [...filler, `Notices are in writing. ${answer} Fees are due monthly.`, ...filler].join("\n\n"));
  await find(page, address, [long, write("short.txt", "It is signed by both of the parties.")], "which laws govern", "documents");
  const shaded = reader(page).locator(".key-sentence");
  await eventually(async () => assert.equal((await shaded.allTextContents()).join(""), answer));
  await eventually(async () => {
    const [words, frame] = [await shaded.first().boundingBox(), await reader(page).boundingBox()];
    assert.ok(words.y > frame.y && words.y < frame.y + frame.height);
  });
});
