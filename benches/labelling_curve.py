"""Test F2 against the number of labelled documents. A smaller training set is part of each larger one."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from harness import Record, hare, positive, print_table, read_corpus, write_corpus


def test_f2(corpus: Path, records: list[Record], preset: str) -> float:
    unlabelled = ["--unlabelled", str(corpus / "unlabelled.jsonl.gz")] if preset == "distilled" else []
    with tempfile.TemporaryDirectory() as scratch:
        train = write_corpus(Path(scratch) / "train.jsonl", records)
        model, scores = train.with_name("model"), train.with_name("scores.json")
        hare("train", train, "--dev", corpus / "dev.jsonl", "--preset", preset, *unlabelled, "-o", model)
        hare("predict", model, corpus / "test.jsonl", "-o", scores)
        return float(json.loads(hare("eval", scores, "--json"))["f2"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.jsonl, dev.jsonl and test.jsonl")
    parser.add_argument("--sizes", type=positive, nargs="+", default=[10, 25, 50], help="any past the corpus mean all")
    parser.add_argument("--presets", nargs="+", default=["fast", "best"], help="distilled reads unlabelled.jsonl.gz")
    arguments = parser.parse_args()

    records = read_corpus(arguments.corpus / "train.jsonl")
    order = random.Random(1).sample(range(len(records)), len(records))
    sizes = sorted({min(size, len(records)) for size in arguments.sizes})
    # Kept in the file's order, so that all of it trains the same model as the file does.
    draws = [[records[at] for at in sorted(order[:size])] for size in sizes]
    rows = [
        [preset, *(f"{test_f2(arguments.corpus, draw, preset):.3f}" for draw in draws)] for preset in arguments.presets
    ]
    print_table(["Preset", *map(str, sizes)], rows)


if __name__ == "__main__":
    main()
