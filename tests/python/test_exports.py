"""What `hare convert` writes, read by the tools' own code. Emoji and CRLF come before every span."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import spacy
from label_studio_sdk.converter import Converter
from label_studio_sdk.label_interface import LabelInterface
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.converters import conll_ner_to_docs
from support import hare

Record = dict[str, Any]
Export = Callable[..., str]

CONFIG = """<View>
  <Labels name="label" toName="text"><Label value="Knee pain"/><Label value="Équilibre"/></Labels>
  <Text name="text" value="$text"/>
</View>"""
NOTES = {
    "ward/a.txt": (
        "Better 🙂🙂\r\n\r\nHer left knee aches 🙂 and she sways",
        [("left knee aches", "Knee pain"), ("sways", "Équilibre")],
    ),
    "b": ("Nothing 🙂\r\nto report", []),
    "c": ("🙂\r\nStands on\u00a0one leg", [("on\u00a0one leg", "Équilibre")]),
}
SPANS = [spans for _, spans in NOTES.values()]


def record(name: str, text: str, spans: list[tuple[str, str]]) -> Record:
    return {
        "id": name,
        "text": text,
        "label": [[text.index(part), text.index(part) + len(part), label] for part, label in spans],
    }


RECORDS = [record(name, text, spans) for name, (text, spans) in NOTES.items()]


@pytest.fixture
def export(tmp_path: Path) -> Export:
    def written(target: str, records: list[Record] = RECORDS) -> str:
        path = tmp_path / "notes.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return hare("convert", path, "--to", target, "-o", "-")

    return written


def read_back(path: Path) -> list[Record]:
    return [json.loads(line) for line in hare("convert", path, "--to", "jsonl", "-o", "-").splitlines()]


def entities(doc: Doc) -> list[tuple[str, str]]:
    return [(entity.text, entity.label_) for entity in doc.ents]


def test_spacy_converts_conll_with_a_doc_per_document(export: Export) -> None:
    docs = list(conll_ner_to_docs(export("conll"), no_print=True))
    assert [entities(doc) for doc in docs] == [
        [("left knee aches", "Knee_pain"), ("sways", "Équilibre")],
        [],
        [("on one leg", "Équilibre")],
    ]
    assert [token.text for token in docs[1]] == ["Nothing", "🙂", "to", "report"]


def test_spacy_converts_conll_of_a_review(export: Export) -> None:
    text = NOTES["ward/a.txt"][0]
    review = record("a", text, [("Her left knee aches", "_Reviewed-Pain"), ("knee aches", "Pain")])
    [doc] = conll_ner_to_docs(export("conll", [review]), no_print=True)
    assert doc.text.strip() == "Her left knee aches"
    assert entities(doc) == [("knee aches", "Pain")]


def test_spacy_aligns_entities_with_its_own_tokens(export: Export) -> None:
    nlp = spacy.blank("en")
    records = [json.loads(line) for line in export("spacy").splitlines()]
    examples = [Example.from_dict(nlp.make_doc(each["text"]), {"entities": each["entities"]}) for each in records]
    assert [entities(example.reference) for example in examples] == SPANS


def test_spacy_span_groups_are_read(tmp_path: Path) -> None:
    [expected, *_] = RECORDS
    doc = spacy.blank("en")(expected["text"])
    doc.spans["sc"] = [doc.char_span(*span) for span in expected["label"]]
    path = tmp_path / "docs.jsonl"
    path.write_text(json.dumps(doc.to_json()))
    assert read_back(path)[0]["label"] == expected["label"]


def test_label_studio_accepts_the_tasks(export: Export) -> None:
    interface = LabelInterface(CONFIG)
    for task in json.loads(export("label-studio")):
        # The SDK's own check of a task fails on any that has annotations, so those are checked apart.
        assert interface.validate_task({"data": task["data"]})
        assert interface.validate_annotation(task["annotations"][0])


@pytest.fixture
def project(export: Export, tmp_path: Path) -> str:
    """Our tasks as a project holds them, each under a number of its own."""
    tasks = [{**task, "id": number} for number, task in enumerate(json.loads(export("label-studio")), 101)]
    for task in tasks:
        task["annotations"][0]["id"] = task["id"]
    path = tmp_path / "project.json"
    path.write_text(json.dumps(tasks))
    return str(path)


def test_label_studio_s_minimal_export_reads_back_unchanged(project: str, tmp_path: Path) -> None:
    Converter(CONFIG, str(tmp_path)).convert_to_json_min(project, str(tmp_path), is_dir=False)
    assert read_back(tmp_path / "result.json") == RECORDS


def test_label_studio_s_conll_export_finds_the_same_words(project: str, tmp_path: Path) -> None:
    Converter(CONFIG, str(tmp_path)).convert_to_conll2003(project, str(tmp_path), is_dir=False)
    documents = read_back(tmp_path / "result.conll")
    found = [[(each["text"][start:end], label) for start, end, label in each["label"]] for each in documents]
    assert found == [[(" ".join(part.split()), label) for part, label in spans] for spans in SPANS]


def test_doccano_s_offsets_index_the_text_as_javascript_does(export: Export) -> None:
    def sliced(text: str, start: int, end: int) -> str:
        return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")

    records = [json.loads(line) for line in export("doccano").splitlines()]
    assert [
        [(sliced(each["text"], start, end), label) for start, end, label in each["label"]] for each in records
    ] == SPANS
