"""A review opened in Python gives what the commands give."""

import csv
import io
import json
import typing

import hare
import openpyxl
import pandas as pd
import pytest
import support
from hare._review import TableName
from support import marks, pile, verdicts

PROJECTS = [support.ROOT / "tests/fixtures/v2" / name for name in ["project.hare", "marked-files/project.hare"]]
TEXTS = ["She fell on the stairs.", "He sleeps well.", "A fall in the bath.", "Never read."]

pytestmark = pytest.mark.filterwarnings("ignore::hare.HareWarning")


def printed(*arguments):
    """The rows of `hare results`, with their columns in order."""
    text = support.hare("results", *arguments).removeprefix("\ufeff")
    header, *rows = csv.reader(io.StringIO(text))
    return [list(zip(header, row, strict=True)) for row in rows]


def as_printed(rows):
    return [[(column, "" if cell is None else str(cell)) for column, cell in row.items()] for row in rows]


@pytest.fixture
def screened(tmp_path):
    """The documents, and the marks of two reviewers who differ on the third."""
    first = marks(tmp_path / "a.json", verdicts(TEXTS[:3], [True, False, True]), "A")
    second = marks(tmp_path / "b.json", verdicts(TEXTS[:3], [True, False, False]), "B", first_id=100)
    return pile(tmp_path / "pile.jsonl", TEXTS), first, second


@pytest.mark.parametrize("name", typing.get_args(TableName))
def test_each_table_of_documents_with_marks_is_the_commands(screened, name):
    corpus, first, second = screened
    rows = hare.open_review(corpus, marks=[first, second]).table(name)
    assert as_printed(rows) == printed(corpus, "--marks", first, "--marks", second, "--table", name)


def test_every_table_of_the_command_has_its_name_in_python(screened):
    with pytest.raises(ValueError, match=f"expected one of {', '.join(typing.get_args(TableName))}$"):
        hare.open_review(screened[0], marks=screened[1]).table("chairs")


@pytest.mark.parametrize("projects", [PROJECTS[:1], PROJECTS[1:], PROJECTS])
def test_projects_give_the_commands_tables_and_reports(projects):
    review = hare.open_review(projects)
    assert review.topics
    assert review.table()
    assert as_printed(review.table()) == printed(*projects)
    for name in ["documents", "verdicts", "files"]:
        assert as_printed(review.table(name)) == printed(*projects, "--table", name)
    topic = review.topics[-1]
    assert as_printed(review.table(topic=topic)) == printed(*projects, "--topic", topic)
    command = ["report", *projects, "--topic", topic, "--json"]
    assert review.report(topic) == json.loads(support.hare(*command))
    assert review.report(topic, no_text=True) == json.loads(support.hare(*command, "--no-text"))


def test_a_frame_with_marks_is_grouped_into_a_frame(screened):
    frame = pd.DataFrame({"story": TEXTS, "patient": ["p1", "p2", "p1", "p3"]})
    review = hare.open_review(frame, marks=screened[1], text_column="story")
    assert review.topics == ["Falls"]
    patients = pd.DataFrame(review.table(group_by="patient")).set_index("patient")
    assert patients["Falls"].to_dict() == {"p1": "found", "p2": "none found", "p3": "not read"}
    assert patients["documents"].to_list() == [2, 1, 1]


def test_text_that_looks_like_a_formula_is_left_as_it_is(tmp_path):
    marked = marks(tmp_path / "marks.json", verdicts(["=1+1"], [True]))
    assert [row["text"] for row in hare.open_review(["=1+1"], marks=marked).table()] == ["=1+1"]


def test_faults_are_ordinary_exceptions(screened, tmp_path):
    corpus, first, _ = screened
    review = hare.open_review(corpus, marks=first)
    for error, words, call in [
        (FileNotFoundError, "nowhere", lambda: hare.open_review(tmp_path / "nowhere.hare")),
        (FileNotFoundError, "nowhere", lambda: hare.open_review(corpus, marks=tmp_path / "nowhere.json")),
        (ValueError, "marks=", lambda: hare.open_review(corpus)),
        (ValueError, "inputs", lambda: hare.open_review(corpus, marks=first, account=first, overwrite=True)),
        (TypeError, "colour", lambda: hare.open_review(corpus, marks=first, colour="red")),
        (ValueError, "Falls", lambda: review.report("Pain")),
        (ValueError, "ward", lambda: review.table(group_by="ward")),
        (ValueError, "none of the marks", lambda: hare.open_review(["Other text."], marks=first).table()),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_openpyxl_reads_back_exactly_the_grid_of_a_stored_project(tmp_path):
    project = support.ROOT / "tests/fixtures/v3/project.hare"
    grid = [
        ("patient", "fall", "fall: value", "fall: quote", "fall: place"),
        ("P0", "found", "=on the stairs", "She had a fall on the stairs.", "n0, passage 2 of 3"),
        ("P1", "none seen", None, None, "1 of 3 passages read"),
    ]
    support.hare("results", project, "-o", tmp_path / "results.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert workbook.sheetnames[:2] == ["Answers", "Key"]
    assert list(workbook["Answers"].values) == grid
    assert workbook["Answers"]["C2"].data_type == "s"
    assert "not read" in dict(workbook["Key"].values)["none seen"]
    for marks_file in [[], [project.with_name("marks.json")]]:
        rows = hare.open_review(project, marks=marks_file).table("answers")
        assert [tuple(cell or None for cell in row.values()) for row in rows] == grid[1:]
