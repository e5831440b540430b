"""The Spark example in local mode, against a single run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pyspark.sql import SparkSession
from support import DOCS, HARE, hare

TEXTS = {
    "line ends": "Walks far.\nKnee hurts.\r\nWalks\rfar.\n",
    "emoji 🦵": "👩‍🦽 Walks far. 膝が痛い",
    "separators": "Walks far.\u2028Knee hurts.\u2029\x85Day 3.",
    "quotes": '"Knee hurts",\t\\n she said.',
    "empty": "",
    "null": None,
}
# More partitions than rows, so some are empty.
PARTITIONS = 8
ENVIRONMENT = {
    "PYSPARK_PYTHON": sys.executable,
    "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false pyspark-shell",
    "SPARK_LOCAL_IP": "127.0.0.1",
}


@pytest.fixture(scope="module")
def table(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("spark") / "notes.parquet"
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        with SparkSession.builder.getOrCreate() as spark:
            spark.createDataFrame(list(TEXTS.items()), "id string, text string").write.parquet(str(path))
    return path


def run_job(model: Path, table: Path, output: Path) -> subprocess.CompletedProcess[str]:
    job = [sys.executable, DOCS / "examples" / "spark_job.py", model, table, output]
    options = ["--hare", HARE, "--partitions", str(PARTITIONS)]
    return subprocess.run(job + options, env=os.environ | ENVIRONMENT, capture_output=True, text=True, check=False)


def by_id(scores: Path) -> dict[str, dict[str, object]]:
    return {document["id"]: document for document in json.loads(scores.read_bytes())["documents"]}


def test_the_job_gives_a_single_runs_scores_and_ranking(model: Path, table: Path, tmp_path: Path) -> None:
    job = run_job(model, table, tmp_path / "out")
    assert job.returncode == 0, job.stderr
    parts = list((tmp_path / "out" / "scores").iterdir())
    assert 1 < len(parts) < PARTITIONS
    hare("merge", *parts, "-o", tmp_path / "merged.json")

    texts = {name: text or "" for name, text in TEXTS.items()}
    notes = tmp_path / "notes.jsonl"
    notes.write_text("".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items()))
    hare("predict", model, notes, "-o", tmp_path / "single.json")
    hare("rank", tmp_path / "single.json", "-o", tmp_path / "ranking.csv")

    merged = by_id(tmp_path / "merged.json")
    assert {name: document["text"] for name, document in merged.items()} == texts
    assert merged == by_id(tmp_path / "single.json")
    assert (tmp_path / "out" / "ranking.csv").read_bytes() == (tmp_path / "ranking.csv").read_bytes()


def test_a_failed_hare_fails_the_job(table: Path, tmp_path: Path) -> None:
    job = run_job(tmp_path / "no-model", table, tmp_path / "out")
    assert job.returncode != 0
    assert "is not a model" in job.stderr
    assert not list((tmp_path / "out").rglob("part-*"))
    assert not (tmp_path / "out" / "ranking.csv").exists()
