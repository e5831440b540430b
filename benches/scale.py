"""Checks that `hare predict` scores a corpus ten times over within 11 times the time and 1.2 times the memory.

The corpus is scored once before the long run and once after. Their mean cancels steady drift in the machine's speed.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import fmean

from harness import hare, metered, print_table, read_corpus, require, write_corpus

TIMES = 10
MOST_GROWTH = {"Wall (s)": 11, "CPU (s)": 11, "Peak memory (MB)": 1.2}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpus", type=Path, nargs="+", help="JSON Lines")
    arguments = parser.parse_args()
    records = [record for path in arguments.corpus for record in read_corpus(path)]

    with tempfile.TemporaryDirectory() as scratch:
        small, large = (write_corpus(Path(scratch) / f"{times}.jsonl", records * times) for times in (1, TIMES))
        tokens = json.loads(hare("stats", small, "--json"))["tokens"]
        before, many, after = (
            metered("predict", arguments.model, corpus, "-o", Path(scratch) / f"scores-{run}.json")[0]
            for run, corpus in enumerate([small, large, small])
        )

    once = [fmean(pair) for pair in zip(before, after, strict=True)]
    ratios = [long / short for long, short in zip(many, once, strict=True)]
    print_table(
        ["Corpus", "Tokens", *MOST_GROWTH],
        [
            ["Once", f"{tokens:,}", *(f"{figure:.1f}" for figure in once)],
            [f"{TIMES} times over", f"{tokens * TIMES:,}", *(f"{figure:.1f}" for figure in many)],
            ["Ratio", TIMES, *(f"{ratio:.2f}" for ratio in ratios)],
        ],
    )
    limits = zip(MOST_GROWTH.items(), ratios, strict=True)
    require({f"{name} within {most} times": ratio <= most for (name, most), ratio in limits})


if __name__ == "__main__":
    main()
