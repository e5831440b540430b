import json
from pathlib import Path

import pytest
from support import hare


@pytest.fixture(scope="session")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("corpus") / "notes.jsonl"
    spans = [[0, 9, "Gait"], [11, 21, "Pain"]]
    notes = [{"id": f"n{day}", "text": f"Walks far. Knee hurts. Day {day}.", "label": spans} for day in range(20)]
    path.write_text("".join(json.dumps(note) + "\n" for note in notes))
    return path


@pytest.fixture(scope="session")
def model(corpus: Path) -> Path:
    folder = corpus.with_name("model")
    hare("train", corpus, "--mode", "multilabel", "--keep-examples", "--epochs", "2", "-o", folder)
    return folder
