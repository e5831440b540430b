"""Paths, and the binary under test."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
DEMO = ROOT / "assets" / "demo.json.gz"
HARE = Path(os.environ.get("HARE", ROOT / "target" / "release" / "hare")).resolve()


def hare(*arguments: str | Path) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    return subprocess.run([HARE, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
