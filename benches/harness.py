"""What the benchmarks share: corpora, the thread count, the binary, the clock and the report."""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypedDict, TypeVar

HARE = os.environ.get("HARE") or str(Path(__file__).resolve().parent.parent / "target" / "release" / "hare")

# A child's peak memory starts from its parent's, so a bare interpreter stands between a benchmark and hare.
METER = """
import os, resource, sys, time
start = time.perf_counter()
status = os.spawnvp(os.P_WAIT, sys.argv[1], sys.argv[1:])
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(wall, used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
sys.exit(status)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Record(TypedDict):
    text: str
    label: list[tuple[int, int, str]]


def read_corpus(path: Path) -> list[Record]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write_corpus(path: Path, records: Iterable[Mapping[str, object]]) -> Path:
    """A record's id is its position, from 0."""
    with path.open("w", encoding="utf-8") as lines:
        for position, record in enumerate(records):
            print(json.dumps({**record, "id": str(position)}, ensure_ascii=False), file=lines)
    return path


def build_example(name: str) -> str:
    """Builds one of the review crate's examples, and gives its path."""
    command = ["cargo", "build", "--release", "-p", "hare-review", "--example", name, "--message-format=json"]
    built = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True, check=True)
    return next(str(path) for line in built.stdout.splitlines() if (path := json.loads(line).get("executable")))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the options of a comparison with PyTorch. Both sides get the same threads whatever the environment says."""
    import torch  # The other benchmarks run without it.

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


def hare(*arguments: str | int | Path, through: Sequence[str] = ()) -> str:
    if not shutil.which(HARE):
        sys.exit(f"{HARE} does not exist; run `cargo build --release`, or set HARE")
    run = subprocess.run([*through, HARE, *map(str, arguments)], capture_output=True, encoding="utf-8", check=False)
    if run.returncode != 0:
        sys.exit(f"hare {arguments[0]} failed:\n{run.stderr}")
    return run.stdout


def metered(*arguments: str | int | Path) -> tuple[Cost, str]:
    """A command's seconds and peak resident memory, and its output."""
    *output, figures = hare(*arguments, through=[sys.executable, "-I", "-S", "-c", METER]).splitlines(keepends=True)
    return Cost(*map(float, figures.split())), "".join(output)


P = ParamSpec("P")
T = TypeVar("T")


def timed(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> tuple[float, T]:
    start = time.perf_counter()
    result = work(*args, **kwargs)
    return time.perf_counter() - start, result


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown."""
    for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def require(targets: Mapping[str, bool]) -> None:
    """Fails, naming the targets that were missed, if any was."""
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit("\n".join(f"missed: {target}" for target in missed))
