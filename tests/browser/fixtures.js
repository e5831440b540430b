// Scores small enough that the right figures can be counted by eye.

import { fileURLToPath } from "node:url";

const TOKEN = /\p{Script=Han}|[\p{L}\p{N}]+|\p{Extended_Pictographic}(?:\u200d\p{Extended_Pictographic})*|\S/gu;
const codePoints = (text) => [...text].length;

/** A text's tokens, with each word's score from `weights`, or else 0.05. */
export function annotation(text, weights) {
  const tokens = [...text.matchAll(TOKEN)];
  let [reached, counted] = [0, 0];
  const offsetOf = (index) => {
    counted += codePoints(text.slice(reached, index));
    reached = index;
    return counted;
  };
  const starts = tokens.map(({ index }) => offsetOf(index));
  return {
    starts,
    ends: tokens.map(([word], at) => starts[at] + codePoints(word)),
    scores: tokens.map(([word]) => weights[word] ?? 0.05),
  };
}

export function span(text, phrase, label = "Mobility") {
  const start = codePoints(text.slice(0, text.indexOf(phrase)));
  return [start, start + codePoints(phrase), label];
}

/** `sets` gives each set's weights. A note is `{id, text, gold, meta}`, with its gold as phrases. */
export function scoresOf(sets, notes) {
  const documents = notes.map(({ gold, ...note }) => ({
    ...note,
    gold: gold && { spans: gold.map((phrase) => span(note.text, phrase)) },
    sets: Object.fromEntries(Object.entries(sets).map(([name, weights]) => [name, annotation(note.text, weights)])),
  }));
  return { format: "hare-scores", version: 1, sets: Object.keys(sets).map((name) => ({ name })), documents };
}

/** `labels` gives each label's weights. Gold is a list of `[phrase, label]`. */
export function multilabelOf(labels, notes) {
  const documents = notes.map(({ id, text, gold }) => {
    const { starts, ends } = annotation(text, {});
    const columns = Object.entries(labels).map(([name, weights]) => [name, { scores: annotation(text, weights).scores }]);
    const spans = gold.map(([phrase, label]) => span(text, phrase, label));
    return { id, text, gold: { spans }, sets: { m: { starts, ends, labels: Object.fromEntries(columns) } } };
  });
  const set = { name: "m", mode: "multilabel", labels: Object.keys(labels).map((name) => ({ name })) };
  return { format: "hare-scores", version: 1, sets: [set], documents };
}

export const WEIGHTS = {
  first: { walks: 0.9, with: 0.4, a: 0.35, cane: 0.8, climbs: 0.7, stairs: 0.95 },
  second: { transfers: 0.9, stands: 0.8, kneels: 0.7, cane: 0.6 },
};

export const NOTES = [
  { id: "brief", text: "climbs stairs", gold: ["climbs stairs"] },
  {
    id: "gait",
    text: "She walks with a cane today.\n\n  He climbs stairs   slowly.\nNo pain at rest.",
    gold: ["walks with a cane", "climbs stairs"],
    meta: { clinic: "Northfield" },
  },
  {
    id: "missed",
    text: "He transfers alone.\nHe stands alone.\nHe kneels alone.\nHe walks home.\nNo cane",
    gold: ["transfers", "stands", "kneels", "walks"],
  },
  { id: "quiet", text: "Blood pressure is stable.", gold: [] },
];

export const CLINIC = scoresOf(WEIGHTS, NOTES);
/** How the first set ranks the notes at its default settings. */
export const RANKED = ["gait", "missed", "brief", "quiet"];

/** Twelve notes on three patients, ranked in the order of their ids. The second repeats the first. */
export const WARD = scoresOf(
  { first: { walks: 0.9, far: 0.8, climbs: 0.7 } },
  Array.from({ length: 12 }, (_, at) => {
    const line = (index) => `On day ${at === 1 ? 0 : at}x${index} she walks far.\n`;
    const text = `Note ${at}.\n${Array.from({ length: 12 - at }, (_, index) => line(index)).join("")}She rests.`;
    return { id: `n${String(at).padStart(2, "0")}`, text, meta: { patient: `P${at % 3}` } };
  }),
);
export const UNLABELLED = scoresOf(WEIGHTS, NOTES.map(({ id, text }) => ({ id, text })));

export const LABELLED = multilabelOf({ Aid: { cane: 0.8, brace: 0.6 }, Gait: { walks: 0.9, with: 0.7, cane: 0.7 } }, [
  {
    id: "both",
    text: "She walks with cane and brace today.",
    gold: [["walks with cane", "Gait"], ["cane", "Aid"]],
  },
  { id: "one", text: "He walks home.", gold: [["walks home", "Gait"]] },
]);

/** One sentence, whose submission lacks a phrase and a relation. */
export const KD_EXPORT = fileURLToPath(new URL("../fixtures/v1/kd-export.json", import.meta.url));
