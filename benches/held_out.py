"""Leaves each review out of its own tuning: it is screened with the settings that did best on the others.

The input is a folder of reviews, as for `learning.py`. The work is done by `crates/review/examples/tuning_trial.rs`.
"""

import argparse
import json
import math
import subprocess
from itertools import product
from pathlib import Path
from statistics import fmean

from harness import build_example, print_table
from learning import Topic, reviews
from review import RECALL

CHOICES: dict[str, list[float]] = {
    "cost": [0.01, 0.04, 0.16],
    "relevant_weight": [5, 20, 80],
    "query_weight": [0.5, 1, 2],
}
TUNINGS = [dict(zip(CHOICES, values, strict=True)) for values in product(*CHOICES.values())]


def shares_read(program: str, topic: Topic) -> list[float]:
    """To the target recall, for each of the tunings."""
    job = topic._asdict() | {"needed": math.ceil(RECALL * sum(topic.relevant) - 1e-9), "tunings": TUNINGS}
    done = subprocess.run([program], input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True)
    return list(json.loads(done.stdout))


def best_tuning(shares: list[list[float]]) -> int:
    return min(range(len(TUNINGS)), key=lambda tuning: fmean(of_review[tuning] for of_review in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    program = build_example("tuning_trial")
    shares = {topic.name: shares_read(program, topic) for topic in reviews(folder)}
    chosen = {name: best_tuning([own for other, own in shares.items() if other != name]) for name in shares}
    held_out = {name: shares[name][tuning] for name, tuning in chosen.items()}
    rows = [[name, *map(str, TUNINGS[chosen[name]].values()), f"{share:.3f}"] for name, share in held_out.items()]
    rows.append(["**Mean**", *([""] * len(CHOICES)), f"{fmean(held_out.values()):.3f}"])
    print_table(["Left out", *CHOICES, "Read to 95% recall"], rows)
    means = [fmean(of_tuning) for of_tuning in zip(*shares.values(), strict=True)]
    print(f"The tunings read from {min(means):.3f} to {max(means):.3f}, and {fmean(means):.3f} on average.")


if __name__ == "__main__":
    main()
