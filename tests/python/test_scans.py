"""Python reads scans as the commands do."""

import subprocess

import hare
import support


def test_a_picture_is_read_with_ocr(tmp_path):
    typed = support.ROOT / "tests/fixtures/v2/marked-files/pile/report.pdf"
    subprocess.run(["pdftoppm", "-r", "200", "-png", "-singlefile", typed, tmp_path / "report"], check=True)
    hare.find(tmp_path / "report.png", "dose", ocr=True, ocr_language=["eng"]).save(tmp_path / "scores.json")
    assert "so the dose was halved" in (tmp_path / "scores.json").read_text()
