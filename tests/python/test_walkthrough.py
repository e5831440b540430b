import os
import re
import subprocess
from pathlib import Path

from support import DOCS, HARE

# `view` serves until it is stopped, and two epochs are enough to test the commands.
PRELUDE = """
hare() {
  case $1 in
    view) ;;
    train) "$HARE" "$@" --epochs 2 ;;
    *) "$HARE" "$@" ;;
  esac
}
"""


def test_the_walkthrough_runs_in_an_empty_folder(tmp_path: Path) -> None:
    page = (DOCS / "walkthrough.md").read_text(encoding="utf-8")
    script = PRELUDE + "".join(re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    environment = os.environ | {"HARE": str(HARE)}
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=environment, check=True)

    for made in ["model/model.json", "ranking.csv", "report.html", "site/index.html", "to-correct/annotation.conf"]:
        assert (tmp_path / made).stat().st_size > 0
    [linked] = re.findall(r"doc=([\w-]+)", page)
    assert f",{linked}," in (tmp_path / "ranking.csv").read_text(encoding="utf-8")
