"""Compares a checkpoint's entities in hare with the transformers pipeline's, and scores one long document."""

import argparse
import json
import re
import tempfile
from pathlib import Path

import transformers
from harness import hare, positive, read_corpus, require, timed, write_corpus

LONG_TOKENS = 10_000
CLOSING = " . It was signed by Angela Merkel."
Entities = list[tuple[int, int, str]]


def hare_entities(name: str, texts: list[str]) -> list[Entities]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_corpus(Path(scratch) / "texts.jsonl", ({"text": text} for text in texts))
        hare("predict", name, corpus, "-o", Path(scratch) / "scores.json")
        lines = hare("convert", Path(scratch) / "scores.json", "--spans", "predicted", "--to", "jsonl", "-o", "-")
    return [[tuple(span) for span in json.loads(line)["label"]] for line in lines.split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines")
    parser.add_argument("--checkpoint", default="dslim/bert-base-NER")
    parser.add_argument("--sentences", type=positive, default=200)
    arguments = parser.parse_args()

    texts = [record["text"] for record in read_corpus(arguments.corpus)]
    # A document's first sentences hold the most names.
    firsts = (part for text in texts for part in re.split(r"(?<=[a-z]{3}\.)\s+", text.strip())[:8])
    sentences = [sentence for sentence in firsts if 30 < len(sentence) < 600][: arguments.sentences]
    pipeline = transformers.pipeline("token-classification", arguments.checkpoint, aggregation_strategy="first")
    expected = [[(each["start"], each["end"], each["entity_group"]) for each in found] for found in pipeline(sentences)]
    found = hare_entities(arguments.checkpoint, sentences)
    equal = sum(own == theirs for own, theirs in zip(found, expected, strict=True))
    print(f"{equal} of {len(sentences)} sentences have the pipeline's entities, {sum(map(len, expected))} in all")

    long_text = " ".join(" ".join(texts).split()[:LONG_TOKENS]) + CLOSING
    seconds, [entities] = timed(hare_entities, arguments.checkpoint, [long_text])
    start, end, label = entities[-1]
    print(f"The last entity of {LONG_TOKENS} words, after {seconds:.0f} s: {long_text[start:end]!r} ({label})")
    is_tagged = (long_text[start:end], label) == ("Angela Merkel", "PER")
    require({"equal entities": equal == len(sentences), "tagged to the end": is_tagged})


if __name__ == "__main__":
    main()
