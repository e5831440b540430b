"""Checks that `hare rank --joint` keeps a document and its near-copy from sharing the top 20, and times it.

A fifth of the documents get a copy with a new header, and a tenth of its words replaced, deleted or followed by
another. The timed corpus is made of the given one's sentences, drawn at random and edited likewise, plus such copies.
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from statistics import median

from harness import hare, metered, positive, print_table, read_corpus, require, write_corpus

TOP, MOST_SECONDS = 20, 1
RANKINGS = {"Plain": [], "Joint": ["--joint"]}


def edited(text: str, vocabulary: list[str], rng: random.Random) -> str:
    parts = re.split(r"(\w+)", text)
    words = range(1, len(parts), 2)
    for at in rng.sample(words, round(len(words) / 10)):
        other = rng.choice(vocabulary)
        parts[at] = rng.choice([other, "", f"{parts[at]} {other}"])
    return "".join(parts)


def with_copies(texts: list[str], vocabulary: list[str], rng: random.Random) -> tuple[list[str], list[set[str]]]:
    """The texts and then the copies, and the ids of each pair."""
    originals = rng.sample(range(len(texts)), round(len(texts) / 5))
    copies = [
        f"Follow-up note {rng.randrange(10**6)}, ward {rng.randrange(40)}\n\n{edited(texts[at], vocabulary, rng)}"
        for at in originals
    ]
    return texts + copies, [{str(original), str(copy)} for copy, original in enumerate(originals, len(texts))]


def score(model: Path, texts: list[str], scratch: Path) -> Path:
    corpus = write_corpus(scratch / "corpus.jsonl", ({"text": text} for text in texts))
    hare("predict", model, corpus, "-o", scratch / "scores.json")
    return scratch / "scores.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpus", type=Path, nargs="+", help="JSON Lines")
    parser.add_argument("--seeds", type=positive, default=10, help="draws of the copies (default: 10)")
    parser.add_argument("--documents", type=positive, default=10_000, help="in the timed corpus (default: 10000)")
    parser.add_argument("--rounds", type=positive, default=5, help="times are medians over these (default: 5)")
    arguments = parser.parse_args()
    texts = [record["text"] for path in arguments.corpus for record in read_corpus(path)]
    vocabulary = [word for text in texts for word in re.findall(r"\w+", text)]

    both: dict[str, list[int]] = {name: [] for name in RANKINGS}
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(arguments.seeds):
            documents, pairs = with_copies(texts, vocabulary, random.Random(seed))
            scores = score(arguments.model, documents, Path(scratch))
            for name, options in RANKINGS.items():
                top = {row["id"] for row in json.loads(hare("rank", scores, *options, "--top", TOP, "--json"))}
                both[name].append(sum(pair <= top for pair in pairs))

        rng, sentences = random.Random(0), [sentence for text in texts for sentence in re.split(r"(?<=\.) ", text)]
        length, count = round(len(sentences) / len(texts)), round(arguments.documents / 1.2)
        drawn = [edited(" ".join(rng.choices(sentences, k=length)), vocabulary, rng) for _ in range(count)]
        large, _ = with_copies(drawn, vocabulary, rng)
        scores = score(arguments.model, large, Path(scratch))
        rounds = [
            {name: metered("rank", scores, *options, "--top", TOP)[0] for name, options in RANKINGS.items()}
            for _ in range(arguments.rounds)
        ]

    wall = {name: median(costs[name].wall for costs in rounds) for name in RANKINGS}
    cpu = {name: median(costs[name].cpu for costs in rounds) for name in RANKINGS}
    print_table(
        ["Ranking", f"Pairs in the top {TOP}, by seed", "Wall (s)", "CPU (s)"],
        ([name, " ".join(map(str, both[name])), f"{wall[name]:.2f}", f"{cpu[name]:.2f}"] for name in RANKINGS),
    )
    print(f"{len(texts)} documents and {len(pairs)} copies. Times are for {len(large)} documents.")
    require(
        {
            f"no pair in the joint top {TOP}": not any(both["Joint"]),
            f"a joint ranking within {MOST_SECONDS} s": wall["Joint"] <= MOST_SECONDS,
        }
    )


if __name__ == "__main__":
    main()
