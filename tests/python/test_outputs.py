"""What the module writes: what it may replace, what Ctrl-C leaves, and what an export without text holds."""

import base64
import gzip
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import hare
import pytest

SAVING_FOREVER = """
import signal, sys, hare
signal.signal(signal.SIGINT, signal.default_int_handler)
model = hare.load(sys.argv[1])
while True:
    model.save(sys.argv[2], overwrite=True)
"""


def test_only_an_unchanged_output_is_replaced_without_consent(model: Path, tmp_path: Path) -> None:
    tagger = hare.load(model)
    scores = tagger.predict(["Walks far."])
    writers: list[tuple[Callable[..., None], str, str]] = [
        (scores.save, "scores.json", ""),
        (scores.export, "report.html", ""),
        (tagger.export, "finder.html", ""),
        (tagger.save, "model", "model.json"),
    ]
    for write, name, file in writers:
        write(tmp_path / name)
        write(tmp_path / name)
        (tmp_path / name / file).write_text("Mine")
        with pytest.raises(ValueError, match="overwrite="):
            write(tmp_path / name)
        write(tmp_path / name, overwrite=True)
        assert (tmp_path / name / file).read_bytes() != b"Mine"


@pytest.mark.skipif(sys.platform != "linux", reason="only there can HARE tell that Python leaves SIGTERM alone")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_save_leaves_no_hidden_folder(model: Path, tmp_path: Path, number: int) -> None:
    command = [sys.executable, "-c", SAVING_FOREVER, str(model), str(tmp_path / "saved")]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as saving:
        while saving.poll() is None and not list(tmp_path.glob(".saved*")):
            pass
        saving.send_signal(number)
    assert saving.returncode == -number
    assert not list(tmp_path.glob(".saved*"))


def test_an_export_without_text_lacks_the_query(tmp_path: Path) -> None:
    hare.find(["Ottoline walks.", "He rests."], "Ottoline").export(tmp_path / "figures.html", no_text=True)
    [packed] = re.findall(r'"hare-data" content="[^,"]*,([^"]+)"', (tmp_path / "figures.html").read_text("utf-8"))
    data = gzip.decompress(base64.b64decode(packed)).decode()
    assert "set 1" in data
    assert "Ottoline" not in data


def test_gold_that_the_scores_lack_is_missed() -> None:
    gold = [{"id": day, "text": "walks", "label": [[0, 5, "Gait"]]} for day in range(4)]
    with pytest.warns(hare.HareWarning, match="count as missed"):
        assert hare.read(gold[:1], gold=gold).evaluate()["recall"] == 0.25
