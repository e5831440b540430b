"""Simulates reviews that start from a phrase and learn from verdicts alone, with gold as the reader.

The input is a corpus, whose passages are reviewed for each label from the label's name. Or it is a folder of reviews:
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
from review import RECALL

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


class Result(NamedTuple):
    topic: str
    units: float
    relevant: float
    shares: dict[str, float]


def reviews(folder: Path) -> Iterator[Topic]:
    for name, query in json.loads((folder / "queries.json").read_text(encoding="utf-8")).items():
        records = read_corpus(folder / f"{name}.jsonl.gz")
        yield Topic(name, query, [record["text"] for record in records], [bool(record["label"]) for record in records])


def write_topic(path: Path, topic: Topic) -> Path:
    pairs = zip(topic.texts, topic.relevant, strict=True)
    records = (Record(text=text, label=[(0, len(text), topic.name)] if relevant else []) for text, relevant in pairs)
    return write_corpus(path, records)


def simulate(corpus: Path, query: str, *options: str) -> dict[str, float]:
    [figures] = json.loads(hare("simulate", corpus, "--query", query, *options, "--json"))
    return dict(figures)


def shares(figures: dict[str, float]) -> dict[str, float]:
    return {heading: figures[key] for key, heading in SHARES.items()}


def by_document(folder: Path, options: list[str], with_asreview: bool) -> Iterator[Result]:
    for topic in reviews(folder):
        with tempfile.TemporaryDirectory() as scratch:
            pile = write_topic(Path(scratch) / "pile.jsonl", topic)
            figures = simulate(pile, topic.query, "--unit", "document", *options)
        found = shares(figures)
        if with_asreview:
            from asreview_baseline import read_to_recall

            found["ASReview to 95% recall"] = read_to_recall(topic.query, topic.texts, topic.relevant, RECALL)
        yield Result(topic.name, figures["documents"], figures["relevant"], found)


def by_passage(corpus: Path, options: list[str], queries: dict[str, str]) -> Iterator[Result]:
    for label in sorted({label for record in read_corpus(corpus) for _, _, label in record["label"]}):
        query = queries.get(label, label)
        figures = simulate(corpus, query, "--labels", label, "--unit", "passage", *options)
        answers = simulate(corpus, query, "--labels", label, "--per-document", "3", *options)
        found = shares(figures) | {"Answered within three passages": answers["found"] / answers["relevant"]}
        yield Result(label, figures["documents"], figures["relevant"], found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="JSON Lines, or a folder of reviews")
    parser.add_argument("--asreview", action="store_true", help="on a folder, also run ASReview if installed")
    parser.add_argument("--encoder", help="also order by meaning, with this model")
    parser.add_argument("--queries", type=Path, help="JSON that gives a corpus's labels other words to start from")
    arguments = parser.parse_args()

    options = ["--encoder", arguments.encoder] if arguments.encoder else []
    if arguments.input.is_dir():
        results = list(by_document(arguments.input, options, arguments.asreview))
    else:
        queries = json.loads(arguments.queries.read_text(encoding="utf-8")) if arguments.queries else {}
        results = list(by_passage(arguments.input, options, queries))
    rows = [[*result[:3], *(f"{share:.3f}" for share in result.shares.values())] for result in results]
    columns = {heading: [result.shares[heading] for result in results] for heading in results[0].shares}
    rows.append(["**Mean**", "", "", *(f"{fmean(column):.3f}" for column in columns.values())])
    print_table(["Topic", "Units", "Relevant", *columns], rows)
    for key in ("recall_at_hint", "recall_at_stop"):
        recalls = columns[SHARES[key]]
        reached = sum(recall >= RECALL for recall in recalls)
        print(f"{SHARES[key]}: {min(recalls):.3f} at the least, and {RECALL} or more for {reached} of {len(recalls)}.")


if __name__ == "__main__":
    main()
