"""`hare compare` against SciPy, seqeval and scikit-learn, which work here from the tokens alone."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from scipy.stats import bootstrap, rankdata, spearmanr
from seqeval.metrics import f1_score, precision_score, recall_score
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import average_precision_score, fbeta_score, ndcg_score
from support import DEMO, ROOT, hare

ORIGINAL = ROOT.parent / "shared" / "expected" / "hare" / "predictions.tsv"
# The threshold alone is left to apply here. Segments tie often, and sums hardly ever.
SETTINGS = ["--smoothing", "none", "--blanks", "0"]
SCORERS = ["segments", "sum"]
RESAMPLES = 20_000


def tags(relevant: Iterable[bool]) -> list[str]:
    """A line in IOB2."""
    return [("I-X" if at else "B-X") if on else "O" for on, run in groupby(relevant) for at, _ in enumerate(run)]


def segments_key(lines: list[list[str]]) -> int:
    """Orders by segments, then by relevant tokens."""
    return len(get_entities(lines)) * 10**6 + sum(tag != "O" for line in lines for tag in line)


@dataclass
class Document:
    id: str
    gold: list[list[str]]
    scores: list[list[float]]

    def predicted(self, threshold: float) -> list[list[str]]:
        return [tags(score >= threshold for score in line) for line in self.scores]

    def key(self, scorer: str, threshold: float) -> float:
        if scorer == "sum":
            return round(sum(map(sum, self.scores)), 4)
        return segments_key(self.predicted(threshold))


def parse(tsv: str) -> list[Document]:
    """Each row has a document, a line, a token, its gold and its score."""
    documents = []
    for name, rows in groupby((row.split("\t") for row in tsv.rstrip("\n").split("\n")), lambda row: row[0]):
        lines = [list(line) for _, line in groupby(rows, lambda row: row[1])]
        gold = [tags(row[3] == "1" for row in line) for line in lines]
        documents.append(Document(name, gold, [[float(row[4]) for row in line] for line in lines]))
    return documents


@cache
def demo_set(name: str) -> list[Document]:
    return parse(hare("convert", DEMO, "--set", name, "--to", "hare-tsv", "-o", "-"))


def compare(scores: Path, scorer: str, *options: str) -> dict[str, Any]:
    return json.loads(hare("compare", scores, *SETTINGS, "--model-scorer", scorer, *options, "--json"))


def check_set(found: dict[str, Any], documents: list[Document]) -> None:
    gold = [line for document in documents for line in document.gold]
    predicted = [line for document in documents for line in document.predicted(found["threshold"])]
    keys = [document.key(found["scorer"], found["threshold"]) for document in documents]
    gains = [len(get_entities(document.gold)) for document in documents]
    expected = {
        "documents": len(documents),
        "f2": fbeta_score(*([tag != "O" for line in side for tag in line] for side in (gold, predicted)), beta=2),
        "exact_precision": precision_score(gold, predicted),
        "exact_recall": recall_score(gold, predicted),
        "exact_f1": f1_score(gold, predicted),
        "spearman": spearmanr(keys, [segments_key(document.gold) for document in documents]).statistic,
        "ndcg": ndcg_score([gains], [keys]),
        "average_precision": average_precision_score([gain > 0 for gain in gains], keys),
    }
    assert 0 < expected["exact_f1"] < 1
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("scorer", SCORERS)
def test_span_and_ranking_figures_on_the_demo(scorer: str) -> None:
    sets = compare(DEMO, scorer)["sets"]
    for found in sets:
        check_set(found, demo_set(found["set"]))
    assert min(found["average_precision"] for found in sets) < 1


@pytest.mark.skipif(not ORIGINAL.exists(), reason="the original HARE's predictions are not beside the checkout")
@pytest.mark.parametrize("scorer", SCORERS)
def test_span_and_ranking_figures_on_the_original_hares_predictions(scorer: str) -> None:
    [found] = compare(ORIGINAL, scorer)["sets"]
    check_set(found, parse(ORIGINAL.read_text(encoding="utf-8")))


def counts(document: Document, scorer: str, threshold: float) -> list[float]:
    """Tokens that are right, gold and predicted, then the model's key and gold's."""
    gold, predicted = (np.concatenate(side) != "O" for side in (document.gold, document.predicted(threshold)))
    keys = [document.key(scorer, threshold), segments_key(document.gold)]
    return [(gold & predicted).sum(), gold.sum(), predicted.sum(), *keys]


def figures(rows: np.ndarray) -> np.ndarray:
    """F2 and rho over rows of `counts`."""
    right, gold, predicted = rows[:, :3].sum(axis=0)
    return np.array([5 * right / (4 * gold + predicted), np.corrcoef(rankdata(rows[:, 3:].T, axis=1))[0, 1]])


@pytest.mark.parametrize(("scorer", "column"), [("segments", "id"), ("sum", "patient")])
def test_differences_and_their_intervals(scorer: str, column: str) -> None:
    report = compare(DEMO, scorer, "--resamples", str(RESAMPLES), "--group-by", "" if column == "id" else column)
    first, second = (
        np.array([counts(document, scorer, found["threshold"]) for document in demo_set(found["set"])])
        for found in report["sets"][:2]
    )
    value_of = {row["id"]: row[column] for row in json.loads(hare("rank", DEMO, "--json"))}
    values = np.array([value_of[document.id] for document in demo_set(report["a"])])
    groups = [np.flatnonzero(values == value) for value in np.unique(values)]

    def differences(drawn: np.ndarray) -> np.ndarray:
        """Both sets take the same draw, which is what pairs them."""
        rows = np.concatenate([groups[group] for group in drawn])
        return figures(second[rows]) - figures(first[rows])

    everything = np.arange(len(groups))
    expected = bootstrap([everything], differences, n_resamples=RESAMPLES, method="percentile", rng=1)
    for at, name in enumerate(["f2", "spearman"]):
        assert report[name]["delta"] == pytest.approx(differences(everything)[at], abs=1e-9)
        # Two runs' ends differ by about 0.03 standard errors. A 90% interval would move them by 0.3.
        interval = [end[at] for end in expected.confidence_interval]
        tolerance = 0.12 * expected.standard_error[at]
        assert [report[name]["low"], report[name]["high"]] == pytest.approx(interval, abs=tolerance)
