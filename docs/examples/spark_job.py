"""Scores a Parquet table (id, text) with `hare predict`, one process per partition.

Writes OUTPUT/scores/part-N.json and OUTPUT/ranking.csv. The driver and every worker must see hare,
MODEL and OUTPUT at the same paths.
"""

import argparse
import json
import subprocess
import uuid
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from pyspark.sql import Row, SparkSession


def score(hare: str, model: Path, folder: Path, index: int, rows: Iterator[Row]) -> list[Path]:
    """Returns the partition's scores file, or none if the partition is empty."""
    first = next(rows, None)
    if first is None:
        return []
    # Spark may run a task twice, so each attempt writes a file of its own.
    attempt = folder / f".{uuid.uuid4()}"
    # With --id-column, a null id is an error.
    command = [hare, "predict", str(model), "-", "-o", "-", "--from", "jsonl", "--id-column", "id"]
    with attempt.open("wb") as output, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output) as process:
        assert process.stdin
        for row in chain([first], rows):
            # JSON escapes line ends and all that is not ASCII, so a document is always one line.
            process.stdin.write(json.dumps({"id": row["id"], "text": row["text"] or ""}).encode() + b"\n")
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return [attempt.replace(folder / f"part-{index:05}.json")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("table")
    parser.add_argument("output", type=Path)
    parser.add_argument("--hare", default="hare", help="the binary")
    parser.add_argument("--partitions", type=int, help="default: as Spark reads the table")
    args = parser.parse_args()

    folder = args.output.resolve() / "scores"
    # Fails if it exists, since an earlier run's parts would mix with these.
    folder.mkdir(parents=True)
    with SparkSession.builder.appName("hare").getOrCreate() as spark:
        table = spark.read.parquet(args.table).select("id", "text")
        if args.partitions:
            table = table.repartition(args.partitions, "id")
        parts = table.rdd.mapPartitionsWithIndex(partial(score, args.hare, args.model.resolve(), folder)).collect()
    if not parts:
        raise SystemExit(f"{args.table} has no rows")
    subprocess.run([args.hare, "rank", folder, "-o", args.output / "ranking.csv"], check=True)


if __name__ == "__main__":
    main()
