"""Checks that deleting a segment's rationale words lowers its score more than deleting as many random words nearby.

For each sampled segment, the words are cut from the text and `hare predict` scores the whole document again. The fall
is the mean, over the segment's surviving tokens, of each one's score before less its score after. So a deleted word
earns nothing by taking its own high score away. One token of the segment is never deleted: a random one outside the
rationale, or else the rationale's weakest. A segment with no other rationale word is left out, and counted.

Random words come from the segment and five tokens either side, and may include rationale words. Deleting inside a
segment tends to hurt more, so a second draw takes as many from inside as the rationale does. The rationale must beat
both draws, with the 95% interval of the paired difference above 0.
"""

import argparse
import json
import random
import string
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from harness import hare, positive, print_table, read_corpus, require, write_corpus

NEAR = 5
ARMS = ["Rationale words", "Random words nearby", "Random words, as many inside"]
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"


def unpack(packed: str) -> Iterator[int]:
    number = shift = 0
    for digit in map(DIGITS.index, packed):
        number, shift = number | digit % 32 << shift, shift + 5
        if digit < 32:
            yield number
            number = shift = 0


class Token(NamedTuple):
    start: int
    end: int
    line: int


@dataclass
class Scored:
    text: str
    tokens: list[Token]
    labels: dict[str, Any]

    def scores(self, label: str) -> list[float]:
        scores: list[float] = []
        for number in (numbers := unpack(self.labels[label]["scores"])):
            scores += [(number - 1) / 1e4] if number else scores[-1:] * next(numbers)
        return scores

    def without(self, deleted: list[int]) -> str:
        text = self.text
        for start, end, _ in sorted((self.tokens[at] for at in deleted), reverse=True):
            text = f"{text[:start].rstrip(' ')} {text[end:].lstrip(' ')}"
        return text


def predict(model: Path, texts: list[str], *options: str) -> Iterator[Scored]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_corpus(Path(scratch) / "texts.jsonl", ({"text": text} for text in texts))
        stored = json.loads(hare("predict", model, corpus, "--floor", 0, "--name", "model", *options))
    for document in stored["documents"]:
        annotation, tokens, end, line = document["sets"]["model"], [], 0, 0
        for step in (numbers := unpack(annotation["tokens"])):
            start, line = end + step // 2, line + step % 2
            end = start + next(numbers)
            tokens.append(Token(start, end, line))
        yield Scored(document["text"], tokens, annotation["labels"])


def draw(document: Scored, rationale: dict[str, Any], rng: random.Random) -> tuple[list[int], list[list[int]]]:
    """The segment's tokens, and those that each arm deletes."""
    tokens, (start, end) = document.tokens, rationale["segment"]
    places = {token.start: at for at, token in enumerate(tokens)}
    segment = [at for at, token in enumerate(tokens) if start <= token.start < end]
    cited = [places[word[0]] for word, _ in rationale["words"]]
    spared = rng.choice([at for at in segment if at not in cited] or [max(segment, key=cited.index)])
    cited = [at for at in cited if at != spared]
    nearby = [
        at
        for at in range(max(segment[0] - NEAR, 0), min(segment[-1] + NEAR + 1, len(tokens)))
        if at != spared
        and tokens[at].line == tokens[spared].line
        and any(map(str.isalnum, document.text[tokens[at].start : tokens[at].end]))
    ]
    inside = sum(at in segment for at in cited)
    matched = rng.sample([at for at in nearby if at in segment], inside)
    matched += rng.sample([at for at in nearby if at not in segment], len(cited) - inside)
    return segment, [cited, rng.sample(nearby, len(cited)), matched]


def fall(before: list[float], after: list[float], segment: list[int], deleted: list[int]) -> float:
    kept = (at for at in range(len(before)) if at not in deleted)
    return fmean(before[at] - score for at, score in zip(kept, after, strict=True) if at in segment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpus", type=Path, help="the dev split, as JSON Lines")
    parser.add_argument("--segments", type=positive, default=300, help="the most to sample (default: 300)")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, texts = random.Random(arguments.seed), [record["text"] for record in read_corpus(arguments.corpus)]

    found = [
        (document, label, rationale)
        for document in predict(arguments.model, texts, "--explain")
        for label, stored in document.labels.items()
        for rationale in stored.get("rationales", [])
    ]
    sample = rng.sample(found, min(arguments.segments, len(found)))
    drawn = [(document, label, *draw(document, rationale, rng)) for document, label, rationale in sample]
    trials = [(document, label, segment, arms) for document, label, segment, arms in drawn if arms[0]]
    if len(trials) < 2:
        sys.exit("the model explains too few segments to compare")
    rescored = predict(arguments.model, [document.without(words) for document, *_, arms in trials for words in arms])
    falls = [
        [fall(document.scores(label), next(rescored).scores(label), segment, words) for words in arms]
        for document, label, segment, arms in trials
    ]

    rows, targets = [[ARMS[0], f"{fmean(each[0] for each in falls):.3f}", "", "", ""]], {}
    for arm, name in enumerate(ARMS[1:], 1):
        leads = [each[0] - each[arm] for each in falls]
        lead, margin = fmean(leads), 1.96 * stdev(leads) / len(leads) ** 0.5
        shares = [f"{fmean(sign * each > 0 for each in leads):.0%}" for sign in (1, -1)]
        rows.append([name, f"{fmean(each[arm] for each in falls):.3f}", f"{lead:.3f} ± {margin:.3f}", *shares])
        targets[f"rationale words beat {name.lower()}"] = lead > margin
    print_table(["Deleted", "Mean fall", "Rationale's lead", "Rationale wins", "Rationale loses"], rows)
    print(f"{len(sample)} of {len(found)} segments sampled; {len(sample) - len(trials)} had no word to delete.")
    require(targets)


if __name__ == "__main__":
    main()
