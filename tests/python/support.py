"""Paths, the binary under test, and small reviews."""

import hashlib
import json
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


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def marks(path, decisions, reviewer="", first_id=1):
    """`decisions` has a text, a decision and how it was reached."""
    acts = [{"name": "Falls"}, {"read-by": "document"}]
    for text, decision, reached in decisions:
        acts.append({"judge": {"text": digest(text), "extent": "document", "reached": reached, "decision": decision}})
    events = [
        {"id": f"{number:016x}", "at": 1_800_000_000_000 + number, "reviewer": reviewer, "topic": "a1", "act": act}
        for number, act in enumerate(acts, first_id)
    ]
    path.write_text(json.dumps({"format": "hare-marks", "version": 2, "events": events}))
    return path


def verdicts(texts, answers, reached="browsing"):
    return [(text, {"relevant": bool(answer)}, reached) for text, answer in zip(texts, answers, strict=True)]


def pile(path, texts):
    path.write_text("".join(json.dumps({"id": f"d{at}", "text": text}) + "\n" for at, text in enumerate(texts)))
    return path
