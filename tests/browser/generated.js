// Seeded scores of any size, for the tests and the benchmark.

/**
 * One set, "m", over the words w0 to w39. The first ten are gold, and tend to score higher.
 * Documents are named d0, d1 and so on, and have twelve tokens to a line.
 * @param {number} documents
 * @param {number} tokens in each
 */
export function generated(documents, tokens) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const made = Array.from({ length: documents }, (_, index) => {
    /** @type {Record<"starts" | "ends" | "scores", number[]>} */
    const m = { starts: [], ends: [], scores: [] };
    const spans = [];
    let text = "";
    for (let token = 1; token <= tokens; token++) {
      const [word, start] = [Math.floor(random() * 40), text.length];
      text += `w${word}`;
      m.starts.push(start);
      m.ends.push(text.length);
      m.scores.push(Math.round(7000 * random() + (word < 10 ? 3000 : 0)) / 10000);
      if (word < 10) spans.push([start, text.length, "topic"]);
      text += token % 12 ? " " : "\n";
    }
    return { id: `d${index}`, text, gold: { spans }, sets: { m } };
  });
  return { format: "hare-scores", version: 1, sets: [{ name: "m" }], documents: made };
}
