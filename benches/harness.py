"""What the comparisons with PyTorch share: the corpus, the thread count, the binary and the clock."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import torch

HARE = os.environ.get("HARE") or str(Path(__file__).resolve().parent.parent / "target" / "release" / "hare")


class Record(TypedDict):
    text: str
    label: list[tuple[int, int, str]]


def read_corpus(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the common options, and gives both sides the same threads whatever the environment says."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    parser.add_argument("--rounds", type=positive, default=3, help="figures are medians over these (default: 3)")
    parser.add_argument("--threads", type=positive, default=cores, help="for both sides (default: all cores)")
    arguments = parser.parse_args()
    # Denormals would slow the baseline for no good reason. Threads inherit the mode, so set it first.
    torch.set_flush_denormal(True)
    torch.set_num_threads(arguments.threads)
    os.environ["RAYON_NUM_THREADS"] = str(arguments.threads)
    print(f"PyTorch {torch.__version__}, threads: {arguments.threads}")
    return arguments


def hare(*arguments: str | int | Path) -> str:
    try:
        run = subprocess.run([HARE, *map(str, arguments)], capture_output=True, encoding="utf-8", check=False)
    except FileNotFoundError:
        sys.exit(f"{HARE} does not exist; run `cargo build --release`, or set HARE")
    if run.returncode != 0:
        sys.exit(f"hare {arguments[0]} failed:\n{run.stderr}")
    return run.stdout


def timed[**P, T](work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> tuple[float, T]:
    start = time.perf_counter()
    result = work(*args, **kwargs)
    return time.perf_counter() - start, result
