"""A review's tables and figures, read back and recomputed by other people's code."""

import csv
import io
import json
import random
import subprocess

import numpy as np
import openpyxl
import pytest
import rispy
from scipy.stats import binomtest, bootstrap
from sklearn.metrics import cohen_kappa_score
from support import HARE, digest, hare, marks, pile, verdicts

AWKWARD = [
    "=SUM(A1:A9) is what the chart said",
    "+44 20 7946 0000 was called\r\nand called again",
    "She fell 🙂 on the stairs & <slipped>",
    "سقطت المريضة على الدرج",
    "007",
    "A tab\tand _x000D_ as written",
]


def sheet(path, name):
    header, *rows = openpyxl.load_workbook(path)[name].iter_rows()
    return [{heading.value: cell for heading, cell in zip(header, row, strict=True)} for row in rows]


def test_openpyxl_reads_back_what_was_marked(tmp_path):
    notes = [(text, {"note": f"@{text}"}, "browsing") for text in AWKWARD]
    marked = marks(tmp_path / "marks.json", verdicts(AWKWARD, [True] * len(AWKWARD)) + notes, reviewer="=A")
    corpus = pile(tmp_path / "pile.jsonl", [*AWKWARD, "Never read."])
    for _ in range(2):
        hare("results", corpus, "--marks", marked, "-o", tmp_path / "results.xlsx")

    rows = sheet(tmp_path / "results.xlsx", "Passages")
    # A cell's line break is a line feed alone.
    in_cells = [text.replace("\r\n", "\n") for text in AWKWARD]
    assert [row["text"].value for row in rows] == in_cells
    assert [row["note"].value for row in rows] == [f"@{text}" for text in in_cells]
    assert {row[name].data_type for row in rows for name in ["text", "note", "reviewer"]} == {"s"}
    documents = sheet(tmp_path / "results.xlsx", "Documents")
    assert [row["Falls"].value for row in documents] == ["found"] * len(AWKWARD) + ["not read"]

    table = list(csv.DictReader(io.StringIO(hare("results", corpus, "--marks", marked).lstrip("\ufeff"))))
    assert table[0]["text"] == f"'{AWKWARD[0]}"


def test_a_workbook_that_someone_has_saved_is_not_replaced(tmp_path):
    openpyxl.Workbook().save(tmp_path / "theirs.xlsx")
    before = (tmp_path / "theirs.xlsx").read_bytes()
    marked = marks(tmp_path / "marks.json", verdicts(["a"], [True]))
    command = [HARE, "results", pile(tmp_path / "p.jsonl", ["a"]), "--marks", marked, "-o", tmp_path / "theirs.xlsx"]
    assert "--overwrite" in subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert (tmp_path / "theirs.xlsx").read_bytes() == before


def test_rispy_opens_the_screened_records(tmp_path):
    titles = ["Falls on stairs", "Sleep in mice", "Rugs and hips"]
    records = [{"type_of_reference": "JOUR", "title": title, "authors": ["One, A.", "Two, B."]} for title in titles]
    (tmp_path / "search.ris").write_text(rispy.dumps(records))
    texts = [
        json.loads(line)["text"]
        for line in hare("convert", tmp_path / "search.ris", "--to", "jsonl", "-o", "-").splitlines()
    ]
    reason = (texts[1], {"code": {"code": "animals", "applies": True}}, "browsing")
    marked = marks(tmp_path / "marks.json", [*verdicts(texts[:2], [True, False]), reason])
    hare("results", tmp_path / "search.ris", "--marks", marked, "-o", tmp_path / "screened.ris")

    screened = rispy.loads((tmp_path / "screened.ris").read_text(encoding="utf-8-sig"))
    assert [(record["title"], record["authors"]) for record in screened] == [
        (t, ["One, A.", "Two, B."]) for t in titles
    ]
    notes = ["\n".join(record["notes"]) for record in screened]
    for note, decision in zip(notes, ["included", "excluded", "not screened"], strict=True):
        assert f"HARE decision: {decision}" in note
    assert "HARE codes: animals" in notes[1]


def test_kappa_on_verdicts_is_scikit_learns_and_its_interval_scipys(tmp_path):
    chance = random.Random(1)
    texts = [f"Note {at}." for at in range(220)]
    first = [chance.random() < 0.3 for _ in texts]
    second = [answer != (chance.random() < 0.15) for answer in first[:200]]
    files = [
        marks(tmp_path / "a.json", verdicts(texts, first), "A"),
        marks(tmp_path / "b.json", verdicts(texts[:200], second), "B", first_id=1000),
    ]
    agreed = json.loads(hare("agree", *files, "--json"))
    assert agreed["unit_kappa"] == pytest.approx(cohen_kappa_score(first[:200], second), abs=1e-12)
    assert "only A gave one: 20" in " ".join(agreed["notes"])
    pair = (np.array(first[:200]), np.array(second))
    wanted = bootstrap(
        pair, cohen_kappa_score, paired=True, vectorized=False, n_resamples=2000, method="percentile", rng=1
    )
    assert agreed["unit_kappa_interval"] == pytest.approx(list(wanted.confidence_interval), abs=0.02)


def test_kappa_on_tokens_is_scikit_learns(tmp_path):
    chance = random.Random(2)
    tags = [[[chance.random() < 0.2 for _ in range(30)] for _ in range(12)]]
    tags.append([[tag != (chance.random() < 0.1) for tag in row] for row in tags[0]])
    for name, rows in zip("ab", tags, strict=True):
        spans = [[[5 * at, 5 * at + 4, "X"] for at, tag in enumerate(row) if tag] for row in rows]
        lines = [json.dumps({"id": f"d{at}", "text": "word " * 30, "label": own}) for at, own in enumerate(spans)]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    agreed = json.loads(hare("agree", tmp_path / "a.jsonl", tmp_path / "b.jsonl", "--json"))
    assert agreed["token_kappa"] == pytest.approx(cohen_kappa_score(*map(np.ravel, tags)), abs=1e-12)


def test_kappa_with_one_class_is_undefined_and_says_so(tmp_path):
    noes = verdicts(["a", "b"], [False, False])
    files = [marks(tmp_path / "a.json", noes, "A"), marks(tmp_path / "b.json", noes, "B", first_id=100)]
    agreed = json.loads(hare("agree", *files, "--json"))
    assert agreed["unit_kappa"] is None
    assert "undefined: both used one class only" in " ".join(agreed["notes"])


@pytest.mark.parametrize("found", [0, 3, 40])
def test_the_samples_interval_is_scipys(tmp_path, found):
    texts = [f"Note {at}." for at in range(300)]
    scope = sum(int(digest(text)[16:], 16) for text in texts) % 2**64
    drawn = {"head": {"queue": "sample", "scope": f"{scope:016x}"}}
    marked = marks(tmp_path / "marks.json", verdicts(texts[:40], [at < found for at in range(40)], drawn))
    report = json.loads(hare("report", pile(tmp_path / "pile.jsonl", texts), "--marks", marked, "--json"))
    sample = report["reviewers"][0]["sample"]
    assert (sample["size"], sample["relevant"], sample["unread"]) == (40, found, 260)
    assert sample["share"] == pytest.approx(list(binomtest(found, 40).proportion_ci(method="exact")), abs=1e-9)
