"""Writes another model's output as a HARE scores file: python write_scores.py > scores.json"""

import json
import re

# Each note's id, text and gold spans. Offsets are code points, as Python's string indices are.
NOTES = [
    ("note-1", "🙂 Walks 50 ft with a cane.\nNo pain.", [(2, 25, "Mobility")]),
    ("note-2", "Sleeps well. Climbs stairs.", [(13, 26, "Mobility")]),
    ("note-3", "Blood pressure is stable.", []),
]


def model(words: list[str]) -> list[float]:
    """Stands in for your model: a score from 0 to 1 for each word."""
    return [0.9 if word.lower() in {"walks", "cane", "climbs", "stairs"} else 0.1 for word in words]


def document(name: str, text: str, spans: list[tuple[int, int, str]]) -> dict[str, object]:
    tokens = list(re.finditer(r"\w+|[^\w\s]", text))
    annotation = {
        "starts": [token.start() for token in tokens],
        "ends": [token.end() for token in tokens],
        "scores": model([token.group() for token in tokens]),
    }
    # Leave "gold" out for a document that nobody has labelled.
    return {"id": name, "text": text, "gold": {"spans": spans}, "sets": {"keywords": annotation}}


if __name__ == "__main__":
    documents = [document(*note) for note in NOTES]
    print(json.dumps({"format": "hare-scores", "version": 1, "sets": [{"name": "keywords"}], "documents": documents}))
