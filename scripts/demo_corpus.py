"""Turns the demo notes' inline markers into offsets, and prints the notes as JSON Lines."""

import json
import re
import sys
from pathlib import Path

NOTES = Path(__file__).resolve().parent.parent / "assets" / "notes"


def record(path: Path) -> dict[str, object]:
    header, marked = path.read_text(encoding="utf-8").split("\n---\n", 1)
    text, spans = "", []
    # Splitting on a group alternates between plain and marked parts.
    for index, part in enumerate(re.split(r"\[\[(.+?)\]\]", marked)):
        if index % 2:
            spans.append([len(text), len(text) + len(part), "Mobility"])
        text += part
    if "[[" in text or "]]" in text:
        sys.exit(f"{path}: a marker is not closed on its line")
    meta = dict(line.split(": ", 1) for line in header.splitlines())
    return {"id": path.stem, "text": text, "label": spans, "meta": meta}


if __name__ == "__main__":
    for note in sorted(NOTES.glob("*.txt")):
        print(json.dumps(record(note)))
