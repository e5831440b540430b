"""Entity figures against seqeval's, in strict mode."""

import json
import random

import pytest
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2
from support import hare

TYPES = ["PER", "LOC", "ORG"]


def valid(tags):
    """Gold has no span that starts with I. Predictions may, and strict mode drops those."""
    return [
        "B" + tag[1:] if tag[0] == "I" and before[2:] != tag[2:] else tag
        for before, tag in zip(["O", *tags], tags, strict=False)
    ]


def write_conll(path, sentences):
    lines = ("".join(f"w{number}_{at} {tag}\n" for at, tag in enumerate(tags)) for number, tags in enumerate(sentences))
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("seed", range(3))
def test_entity_figures_equal_seqevals(tmp_path, seed):
    rng = random.Random(seed)

    def tag(types):
        return rng.choice(["O", "O", *(f"{prefix}-{name}" for prefix in "BI" for name in types)])

    # One type is never predicted.
    gold = [valid([tag([*TYPES, "DATE"]) for _ in range(rng.randint(1, 15))]) for _ in range(200)]
    predicted = [[own if rng.random() < 0.8 and "DATE" not in own else tag(TYPES) for own in tags] for tags in gold]
    files = [write_conll(tmp_path / name, tags) for name, tags in [("system.conll", predicted), ("gold.conll", gold)]]
    found = json.loads(hare("eval", files[0], "--gold", files[1], "--json"))["entities"]

    expected = classification_report(gold, predicted, mode="strict", scheme=IOB2, output_dict=True, zero_division=0)
    rows = {"micro avg": found, **{row["label"]: row for row in found["labels"]}}
    assert set(rows) == {"micro avg", "DATE", *TYPES}
    for name, row in rows.items():
        own = [row["precision"] or 0, row["recall"], row["f1"], row["gold"]]
        assert own == pytest.approx([expected[name][key] for key in ["precision", "recall", "f1-score", "support"]])
