// The data of a scores file as plain JSON arrays, which opening is measured against.

import { createReadStream, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** @typedef {{text: string, starts: number[], ends: number[], scores: number[]}} Plain */

/** @param {string} file */
const lines = (file) => createInterface({ input: createReadStream(file), crlfDelay: Infinity });

/**
 * Takes the texts from JSON Lines, and the tokens and scores from the original HARE's TSV. Gives the token count.
 * @param {string} jsonl
 * @param {string} tsv
 * @param {string} output
 */
export async function writePlain(jsonl, tsv, output) {
  /** @type {Map<string, Plain>} */
  const documents = new Map();
  for await (const line of lines(jsonl)) {
    const { id, text } = JSON.parse(line);
    documents.set(id, { text, starts: [], ends: [], scores: [] });
  }
  let tokens = 0;
  for await (const line of lines(tsv)) {
    const [id, , word, , score] = line.split("\t");
    const plain = documents.get(id);
    const start = plain?.text.indexOf(word, plain.ends.at(-1)) ?? -1;
    if (!plain || start < 0) throw new Error(`Document ${id} has no token ${word}.`);
    plain.starts.push(start);
    plain.ends.push(start + word.length);
    plain.scores.push(Number(score));
    tokens++;
  }
  writeFileSync(output, JSON.stringify([...documents.values()]));
  return tokens;
}
