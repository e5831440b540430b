"""The schema, the example and the binary agree on what a scores file is."""

import gzip
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from jsonschema import Draft202012Validator
from support import DEMO, DOCS, ROOT, hare

SCHEMA = Draft202012Validator(json.loads((DOCS / "scores.schema.json").read_text()))
TOKENS = {"starts": [0, 3], "ends": [2, 8]}
PLAIN = TOKENS | {"scores": [0.1, 0.9]}


def scores_file(annotation: dict[str, Any], header: dict[str, Any] | None = None, **fields: object) -> dict[str, Any]:
    document = {"id": "a", "text": "He walks", "sets": {"m": annotation}} | fields
    return {"format": "hare-scores", "version": 1, "sets": [{"name": "m"} | (header or {})], "documents": [document]}


def opens(scores: dict[str, Any], folder: Path) -> bool:
    (folder / "scores.json").write_text(json.dumps(scores))
    try:
        hare("rank", folder / "scores.json")
    except subprocess.CalledProcessError as error:
        assert error.returncode == 1
        return False
    return True


def test_the_schema_is_a_schema() -> None:
    Draft202012Validator.check_schema(SCHEMA.schema)


def test_the_example_validates_and_opens(tmp_path: Path) -> None:
    written = subprocess.check_output([sys.executable, DOCS / "examples" / "write_scores.py"])
    SCHEMA.validate(json.loads(written))
    (tmp_path / "scores.json").write_bytes(written)
    figures = json.loads(hare("eval", tmp_path / "scores.json", "--json"))
    assert (figures["precision"], figures["recall"], figures["segments"]) == (1, 0.5, 3)


def test_the_sample_in_the_manual_validates_and_opens(tmp_path: Path) -> None:
    section = (DOCS / "formats.md").read_text(encoding="utf-8").split("### Easy form")[1]
    scores = json.loads(section.split("```json")[1].split("```")[0])
    SCHEMA.validate(scores)
    assert opens(scores, tmp_path)


def test_the_demo_validates() -> None:
    SCHEMA.validate(json.loads(gzip.decompress(DEMO.read_bytes())))


@pytest.mark.parametrize("name", ["scores.json", "easy.json", "no-text.json"])
def test_version_1_files_validate(name: str) -> None:
    SCHEMA.validate(json.loads((ROOT / "tests" / "fixtures" / "v1" / name).read_bytes()))


def test_explained_multilabel_scores_validate(model: Path, corpus: Path) -> None:
    scores = json.loads(hare("predict", model, corpus, "--name", "m", "--explain", "--examples"))
    SCHEMA.validate(scores)
    labels = scores["documents"][0]["sets"]["m"]["labels"]
    assert set(labels) == {"Gait", "Pain"}
    assert any(label.get("rationales") for label in labels.values())


def test_scores_without_text_validate(tmp_path: Path) -> None:
    hare("export", DEMO, "--no-text", "--site", tmp_path)
    SCHEMA.validate(json.loads(gzip.decompress((tmp_path / "scores.json.gz").read_bytes())))


@pytest.mark.parametrize(
    "scores",
    [
        scores_file(PLAIN, id=7, gold=None),
        scores_file(TOKENS | {"scores": {"floor": 0, "tokens": [1], "scores": [0.9]}}),
        scores_file(TOKENS | {"labels": {"B": {"scores": [0, 1]}}}, {"labels": [{"name": "A"}, {"name": "B"}]}),
        scores_file(PLAIN, gold={"spans": [[0, 2, "A"], [[[3, 4], [6, 8]], "B"]], "relations": [[0, 1, "of"]]}),
        scores_file(PLAIN, gold={"spans": [], "reviewed": [[0, 2]], "covered": ["A"]}),
    ],
)
def test_both_accept(scores: dict[str, Any], tmp_path: Path) -> None:
    SCHEMA.validate(scores)
    assert opens(scores, tmp_path)


@pytest.mark.parametrize(
    "scores",
    [
        scores_file(PLAIN) | {"version": 3},
        scores_file(PLAIN, {"mode": "ternary"}),
        scores_file(PLAIN, {"labels": [{"name": "A", "transitions": [[0, 0], [1, 1]]}]}),
        scores_file(PLAIN, gold={"spans": [[0, 2]]}),
        scores_file(PLAIN | {"tokens": "ACCF"}),
        scores_file(TOKENS),
        scores_file(TOKENS | {"scores": [0.1, 1.5]}),
        scores_file(TOKENS | {"scores": "not packed!"}),
        scores_file({"starts": [0, 3], "scores": [0.1, 0.9]}),
    ],
)
def test_both_refuse(scores: dict[str, Any], tmp_path: Path) -> None:
    assert not SCHEMA.is_valid(scores)
    assert not opens(scores, tmp_path)
