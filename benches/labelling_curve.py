"""Test F2 against the number of labelled documents. A smaller training set is the start of each larger one."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from harness import hare, positive, print_table, read_corpus, write_corpus


def test_f2(corpus: Path, train: Path, options: list[str]) -> float:
    model, scores = train.with_name("model"), train.with_name("scores.json")
    hare("train", train, "--dev", corpus / "dev.jsonl", *options, "-o", model)
    hare("predict", model, corpus / "test.jsonl", "-o", scores)
    return float(json.loads(hare("eval", scores, "--json"))["f2"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.jsonl, dev.jsonl and test.jsonl")
    parser.add_argument("--sizes", type=positive, nargs="+", default=[10, 25, 50])
    parser.add_argument("--presets", nargs="+", default=["fast", "best"], help="distilled reads unlabelled.jsonl.gz")
    arguments = parser.parse_args()

    records = read_corpus(arguments.corpus / "train.jsonl")
    random.Random(1).shuffle(records)
    sizes = [size for size in arguments.sizes if size < len(records)]
    unlabelled = ["--unlabelled", str(arguments.corpus / "unlabelled.jsonl.gz")]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for preset in arguments.presets:
            options = ["--preset", preset, *(unlabelled if preset == "distilled" else [])]
            trains = (write_corpus(Path(scratch) / "train.jsonl", records[:size]) for size in sizes)
            rows.append([preset, *(f"{test_f2(arguments.corpus, train, options):.3f}" for train in trains)])
    print_table(["Preset", *map(str, sizes)], rows)


if __name__ == "__main__":
    main()
