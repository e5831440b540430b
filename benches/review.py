"""Simulates a review of a corpus's paragraphs, for each label of a multilabel model.

A paragraph is relevant if it holds part of a gold span. The stopping rule promises 95% recall with 95% confidence. The
targets are to read less than in random order, on average, and to keep that promise for 95% of the labels.
"""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

from harness import Record, hare, print_table, read_corpus, require, write_corpus

RECALL = CONFIDENCE = 0.95
PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)
SHARES = {
    "read_to_target": "Read to 95% recall",
    "read_at_random": "At random",
    "read_at_stop": "Read at stop",
    "recall_at_stop": "Recall at stop",
}


def paragraphs(record: Record) -> Iterator[Record]:
    for match in PARAGRAPH.finditer(record["text"]):
        text, at = match[0].rstrip(), match.start()
        spans = ((max(start - at, 0), min(end - at, len(text)), label) for start, end, label in record["label"])
        yield {"text": text, "label": [(start, end, label) for start, end, label in spans if start < end]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpus", type=Path, help="JSON Lines")
    parser.add_argument("--scorer", default="sum", help="one with a threshold leaves the tail in ties (default: sum)")
    parser.add_argument("--floor", default="0", help="for hare predict; a floor also makes ties (default: 0)")
    arguments = parser.parse_args()

    records = [paragraph for record in read_corpus(arguments.corpus) for paragraph in paragraphs(record)]
    with tempfile.TemporaryDirectory() as scratch:
        corpus, scores = write_corpus(Path(scratch) / "paragraphs.jsonl", records), Path(scratch) / "scores.json"
        hare("predict", arguments.model, corpus, "--floor", arguments.floor, "-o", scores)
        labels = json.loads(hare("simulate", scores, "--model-scorer", arguments.scorer, "--json"))

    kept = [label["recall_at_stop"] >= RECALL for label in labels]
    rows = [
        [label["label"], label["relevant"], *(f"{label[key]:.1%}" for key in SHARES), "yes" if is_kept else "no"]
        for label, is_kept in zip(labels, kept, strict=True)
    ]
    columns = {key: [label[key] for label in labels] for key in SHARES}
    rows.append(["**Median**", "", *(f"{median(column):.1%}" for column in columns.values()), ""])
    rows.append(["**Mean**", "", *(f"{fmean(column):.1%}" for column in columns.values()), f"{fmean(kept):.1%}"])
    print_table(["Label", "Relevant", *SHARES.values(), "Promise kept"], rows)
    print(f"{len(records)} paragraphs, by {arguments.scorer}. Promise kept for {sum(kept)} of {len(kept)} labels.")
    require(
        {
            "less to read than in random order": fmean(columns["read_to_target"]) < fmean(columns["read_at_random"]),
            f"the promise kept for {CONFIDENCE:.0%} of labels": fmean(kept) >= CONFIDENCE,
        }
    )


if __name__ == "__main__":
    main()
