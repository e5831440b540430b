"""Simulates reviews that start from a phrase and learn from verdicts alone, with gold as the reader.

The input is a corpus, whose paragraphs are reviewed for each label from the label's name. Or it is a folder of reviews:
NAME.jsonl.gz for each, and queries.json, which gives each name its phrase.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from harness import Record, hare, print_table, read_corpus, write_corpus
from review import RECALL, paragraphs

SHARES = {
    "read_to_target": "Read to 95% recall",
    "read_at_hint": "Read at the hint",
    "recall_at_hint": "Recall at the hint",
    "read_at_stop": "Read at the stop",
    "recall_at_stop": "Recall at the stop",
}


class Topic(NamedTuple):
    name: str
    query: str
    texts: list[str]
    relevant: list[bool]


def topics(path: Path) -> Iterator[Topic]:
    if path.is_dir():
        for name, query in json.loads((path / "queries.json").read_text(encoding="utf-8")).items():
            records = read_corpus(path / f"{name}.jsonl.gz")
            relevant = [bool(record["label"]) for record in records]
            yield Topic(name, query, [record["text"] for record in records], relevant)
        return
    records = [paragraph for record in read_corpus(path) for paragraph in paragraphs(record)]
    texts = [record["text"] for record in records]
    labels = [{label for _, _, label in record["label"]} for record in records]
    for label in sorted(set().union(*labels)):
        yield Topic(label, label, texts, [label in own for own in labels])


def write_topic(path: Path, topic: Topic) -> Path:
    pairs = zip(topic.texts, topic.relevant, strict=True)
    records = (Record(text=text, label=[(0, len(text), topic.name)] if relevant else []) for text, relevant in pairs)
    return write_corpus(path, records)


def simulate(topic: Topic) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_topic(Path(scratch) / "pile.jsonl", topic)
        [figures] = json.loads(hare("simulate", corpus, "--query", topic.query, "--unit", "document", "--json"))
    return {heading: figures[key] for key, heading in SHARES.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="JSON Lines, or a folder of reviews")
    parser.add_argument("--asreview", action="store_true", help="also run ASReview, which must be installed")
    arguments = parser.parse_args()

    results = []
    rows = []
    for topic in topics(arguments.input):
        figures = simulate(topic)
        if arguments.asreview:
            from asreview_baseline import read_to_recall

            figures["ASReview to 95% recall"] = read_to_recall(topic.query, topic.texts, topic.relevant, RECALL)
        results.append(figures)
        rows.append(
            [topic.name, len(topic.texts), sum(topic.relevant), *(f"{share:.3f}" for share in figures.values())]
        )

    columns = {heading: [figures[heading] for figures in results] for heading in results[0]}
    rows.append(["**Mean**", "", "", *(f"{fmean(column):.3f}" for column in columns.values())])
    print_table(["Topic", "Units", "Relevant", *columns], rows)
    for key in ("recall_at_hint", "recall_at_stop"):
        recalls = columns[SHARES[key]]
        reached = sum(recall >= RECALL for recall in recalls)
        print(f"{SHARES[key]}: {min(recalls):.3f} at the least, and {RECALL} or more for {reached} of {len(recalls)}.")


if __name__ == "__main__":
    main()
