"""Checks that `hare simulate` on 20,000 documents takes at most 15 times the processor time that it does on 2,000.

The documents are generated. A fifth are relevant, and their words and scores only partly give them away, so that finds
go on late into the review. That is the stopping test's hardest case.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from harness import hare, metered, positive, print_table, require, write_corpus

SMALL = 2_000
LARGE = 20_000
MOST_GROWTH = 15
RELEVANT_SHARE = 0.2
WORDS = 40
VOCABULARY = [f"w{rank}" for rank in range(1, 5001)]
FREQUENCIES = [1 / rank for rank in range(1, 5001)]
TOPIC_WORDS = VOCABULARY[100:120]


def write_pile(folder: Path, count: int) -> Path:
    """A scores file with gold, which serves as a corpus too."""
    rng = random.Random(count)
    words = rng.choices(VOCABULARY, FREQUENCIES, k=count * WORDS)
    records = []
    for start in range(0, len(words), WORDS):
        is_relevant = rng.random() < RELEVANT_SHARE
        telling = rng.sample(TOPIC_WORDS, rng.randrange(4)) if is_relevant else []
        text = " ".join(words[start : start + WORDS] + telling)
        records.append({"text": text, "label": [[0, len(text), "Topic"]] if is_relevant else []})
    corpus = write_corpus(folder / f"{count}.jsonl", records)
    scores = folder / f"{count}.json"
    hare("find", corpus, "--query", " ".join(TOPIC_WORDS), "-o", scores)
    return scores


def seconds(pile: Path, options: list[str], rounds: int) -> float:
    runs = [metered("simulate", pile, *options, "--json") for _ in range(rounds)]
    [figures] = json.loads(runs[0][1])
    assert figures["relevant"] > RELEVANT_SHARE * figures["documents"] / 2
    return min(cost.cpu for cost, _ in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=positive, default=3, help="figures are the least of these (default: 3)")
    rounds = parser.parse_args().rounds
    rows = []
    targets = {}
    with tempfile.TemporaryDirectory() as scratch:
        piles = [write_pile(Path(scratch), count) for count in (SMALL, LARGE)]
        for name, options in {"Down a ranking": [], "With --query": ["--query", TOPIC_WORDS[0]]}.items():
            small, large = (seconds(pile, options, rounds) for pile in piles)
            rows.append([name, f"{small:.3f} s", f"{large:.3f} s", f"{large / small:.1f}"])
            targets[f"{name}: within {MOST_GROWTH} times"] = large / small <= MOST_GROWTH
    print_table(["", f"{SMALL:,} documents", f"{LARGE:,} documents", "Ratio"], rows)
    require(targets)


if __name__ == "__main__":
    main()
