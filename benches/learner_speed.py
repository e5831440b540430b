"""Times the learner against scikit-learn with ASReview's parameters, on a corpus's paragraphs.

One job is to index them. The other is a step: to learn from 500 verdicts, and put all that is unread in order. Both
sides get the verdicts that a review of one label begins with. Times are processor time on one thread. HARE's are the
differences between runs of `crates/review/examples/learner_work.rs` that do more or less of the work.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from harness import METER, Cost, build_example, hare, positive, print_table, read_corpus, require
from learning import Topic, write_topic
from review import paragraphs
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

VERDICTS = 500
STEPS = 40
LEAST_SPEEDUP = 3
MOST_BYTES_A_TOKEN = 100
RELEVANT_WEIGHT = 9.8


class Times(NamedTuple):
    indexing: float
    step: float


def first_read(topic: Topic) -> tuple[list[int], int]:
    """The units that a review reads first, and the number of tokens in all."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_topic(Path(scratch) / "pile.jsonl", topic)
        order = Path(scratch) / "order.txt"
        hare("simulate", corpus, "--query", topic.query, "--unit", "document", "--order", order)
        tokens = json.loads(hare("stats", corpus, "--json"))["tokens"]
        return [int(line) for line in order.read_text().split()[:VERDICTS]], tokens


def time_hare(worker: str, topic: Topic, read: list[int]) -> tuple[Times, float]:
    """Also gives the peak memory in MB, with the text."""
    judgements = [{"unit": unit, "relevant": topic.relevant[unit], "marked": []} for unit in read]
    # The last verdict of a round number may be waiting for the next lesson, unless it has a marked part.
    judgements[-1]["marked"] = [{"text": topic.texts[read[-1]], "relevant": topic.relevant[read[-1]]}]
    evidence = {"queries": [topic.query], "judgements": judgements}

    def cost(indexings: int, steps: int) -> Cost:
        job = json.dumps({"texts": topic.texts, "evidence": evidence, "indexings": indexings, "steps": steps})
        command = [sys.executable, "-I", "-S", "-c", METER, worker]
        run = subprocess.run(command, input=job, stdout=subprocess.PIPE, text=True, check=True)
        return Cost(*map(float, run.stdout.split()))

    idle = cost(indexings=0, steps=0)
    indexed = cost(indexings=1, steps=0)
    stepped = cost(indexings=1, steps=STEPS)
    return Times(indexed.cpu - idle.cpu, (stepped.cpu - indexed.cpu) / STEPS), stepped.megabytes


def time_scikit_learn(topic: Topic, read: list[int]) -> Times:
    start = time.process_time()
    features = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(topic.texts)
    indexed = time.process_time()
    for _ in range(STEPS):
        labels = np.array([topic.relevant[unit] for unit in read])
        weights = np.where(labels, RELEVANT_WEIGHT / labels.sum(), 1 / (~labels).sum())
        model = LinearSVC(C=0.11).fit(features[read], labels, sample_weight=weights / weights.mean())
        scores = features @ model.coef_[0]
        scores[read] = -np.inf
        np.argsort(-scores)
    return Times(indexed - start, (time.process_time() - indexed) / STEPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="JSON Lines")
    parser.add_argument("--label", required=True, help="the topic, and its query")
    parser.add_argument("--rounds", type=positive, default=3, help="figures are medians over these (default: 3)")
    arguments = parser.parse_args()
    records = [part for path in arguments.corpus for record in read_corpus(path) for part in paragraphs(record)]
    relevant = [any(label == arguments.label for _, _, label in record["label"]) for record in records]
    topic = Topic(arguments.label, arguments.label, [record["text"] for record in records], relevant)
    worker = build_example("learner_work")
    read, tokens = first_read(topic)

    ours = []
    theirs = []
    for _ in range(arguments.rounds):
        times, megabytes = time_hare(worker, topic, read)
        ours.append(times)
        with threadpool_limits(1):
            theirs.append(time_scikit_learn(topic, read))

    rows = []
    targets = {}
    for column, job in enumerate(["Indexing", f"A step after {VERDICTS} verdicts"]):
        baseline = median(times[column] for times in theirs)
        own = median(times[column] for times in ours)
        rows.append([job, f"{1000 * baseline:,.1f} ms", f"{1000 * own:,.1f} ms", f"{baseline / own:.1f}"])
        targets[f"{job}: {LEAST_SPEEDUP} times as fast"] = baseline / own >= LEAST_SPEEDUP
    print_table(["", "scikit-learn", "hare", "Times as fast"], rows)
    bytes_a_token = megabytes * 1e6 / tokens
    print(f"{len(records):,} paragraphs, {tokens:,} tokens. Peak memory: {bytes_a_token:.1f} bytes a token.")
    require({**targets, f"under {MOST_BYTES_A_TOKEN} bytes a token": bytes_a_token < MOST_BYTES_A_TOKEN})


if __name__ == "__main__":
    main()
