"""The module `hare`, as installed from a wheel."""

import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading

import hare
import numpy as np
import pandas as pd
import pytest
import spacy
import support
from spacy.tokens import Span
from support import ROOT

SMALL = {"hidden": [8], "epochs": 3, "learning_rate": 0.02}


@pytest.fixture(scope="module")
def records(corpus):
    return [json.loads(line) for line in corpus.read_text().splitlines()]


@pytest.fixture(scope="module")
def trained(corpus):
    return hare.train(corpus, mode="multiclass", **SMALL)


def test_figures_equal_the_commands(corpus, trained, tmp_path):
    support.hare(
        "train", corpus, "--mode=multiclass", "--hidden=8", "--epochs=3", "--learning-rate=0.02", "-o", tmp_path / "own"
    )
    trained.save(tmp_path / "saved")
    weights = [(tmp_path / name / "weights.safetensors").read_bytes() for name in ["own", "saved"]]
    assert weights[0] == weights[1]

    support.hare("predict", tmp_path / "own", corpus, "-o", tmp_path / "own.json")
    scores = hare.load(tmp_path / "own").predict(corpus)
    assert scores.evaluate(threshold=0.4) == json.loads(
        support.hare("eval", tmp_path / "own.json", "--threshold=0.4", "--json")
    )
    assert scores.rank(top=3) == json.loads(support.hare("rank", tmp_path / "own.json", "--top=3", "--json"))
    scores.save(tmp_path / "saved.json")
    assert (tmp_path / "saved.json").read_bytes() == (tmp_path / "own.json").read_bytes()
    assert pickle.loads(pickle.dumps(scores)).rank() == hare.read(tmp_path / "saved.json").rank()


def test_options_take_pythons_values_or_the_commands_text(corpus, trained, tmp_path):
    scores = trained.predict(corpus)
    scores.save(tmp_path / "scores.json")
    flags = ["--labels=Gait,Pain", "--threshold=Gait=0.3", "--blanks=1", "--smoothing=viterbi", "--lexicalization"]
    expected = json.loads(support.hare("eval", tmp_path / "scores.json", *flags, "--json"))
    for options in [
        {"labels": ["Gait", "Pain"], "threshold": {"Gait": np.float32(0.3)}, "blanks": np.int64(1)},
        {"labels": "Gait,Pain", "threshold": "Gait=0.3", "blanks": "1", "collapse_gold": False},
    ]:
        assert scores.evaluate(smoothing="Viterbi", lexicalization=True, **options) == expected


def test_every_option_of_a_command_is_a_keyword(corpus, trained):
    scores = trained.predict(corpus)
    for command, call, elsewhere in [
        ("train", lambda **given: hare.train(corpus, **given), {"dev", "unlabelled"}),
        ("predict", lambda **given: trained.predict(corpus, **given), {"encoder", "precision", "shard", "keep-going"}),
        ("find", lambda **given: hare.find(corpus, **given), set()),
        ("eval", scores.evaluate, {"gold"}),
        ("rank", scores.rank, set()),
    ]:
        described, _ = support.hare(command, "-h").split("Examples:")
        flags = set(re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", described, re.MULTILINE))
        assert "text-column" in flags
        for flag in flags - elsewhere - {"help", "json", "output"}:
            # Only the first keyword that nothing takes is named. A ValueError shows that this one was taken.
            with pytest.raises((TypeError, ValueError), match=rf"'unheard_of'|{flag.replace('-', '_')}="):
                call(**{flag.replace("-", "_"): True}, unheard_of=1)


def test_a_model_scores_the_same_before_and_after_saving(corpus, trained, tmp_path):
    trained.save(tmp_path / "model")
    assert trained.predict(corpus).rank() == hare.load(tmp_path / "model").predict(corpus).rank()


def test_paths_records_frames_and_strings_are_the_same_documents(corpus, records, trained):
    expected = trained.predict(corpus).evaluate()
    frame = pd.DataFrame(records).assign(seen=pd.Timestamp("2020-01-01"), age=np.nan, ward=pd.NA)
    frame["label"] = [np.array(spans, dtype=object) for spans in frame["label"]]
    for documents in [str(corpus), [corpus], records, iter(records), frame, frame.set_index("id")]:
        assert trained.predict(documents).evaluate() == expected
    assert trained.predict(frame.rename(columns={"text": "story"}), text_column="story").evaluate() == expected
    by_place = [{**record, "id": str(at)} for at, record in enumerate(records)]
    assert trained.predict([record["text"] for record in records]).evaluate(gold=by_place) == expected


def test_a_frame_is_the_same_after_a_csv_file(records, trained, tmp_path):
    frame = pd.DataFrame(records).assign(ward=[3, *[None] * (len(records) - 1)])
    frame.to_csv(tmp_path / "frame.csv", index=False)
    scores = trained.predict(pd.read_csv(tmp_path / "frame.csv"))
    assert scores.evaluate() == trained.predict(records).evaluate()
    assert len(scores.rank(where={"ward": 3})) == 1


def test_terms_and_find():
    texts = ["No complaints.", "🙂 FEVER and a dry cough"]
    scores = hare.terms({"fever": "Sign", "dry cough": "Sign"}).predict(texts)
    assert [(row["id"], row["text"]) for row in scores.entities()] == [("1", "FEVER"), ("1", "dry cough")]
    assert all(texts[1][row["start"] : row["end"]] == row["text"] for row in scores.entities())
    frame = pd.DataFrame({"Label": "Sign", "Term": ["fever", "dry cough"]})
    assert hare.terms(frame).predict(texts).entities() == scores.entities()
    both = scores + hare.find(texts, "cough", name="found")
    assert (len(both), both.sets, both.rank(set="found")[0]["id"]) == (2, ["terms", "found"], "1")


def test_two_sets_compare_as_the_command_does(corpus, trained, tmp_path):
    both = trained.predict(corpus) + hare.terms(["walks"]).predict(corpus)
    both.save(tmp_path / "both.json")
    printed = support.hare("compare", tmp_path / "both.json", "--errors=2", "--resamples=50", "--json")
    assert both.compare(errors=2, resamples=50) == json.loads(printed)
    assert both.compare()["f2"]["delta"] is not None


def test_find_takes_boolean_queries_and_known_examples():
    frame = pd.DataFrame({"text": ["Falls on stairs", "Sleep at home", "Stairs at home"], "kept": [1, 0, None]})

    def order(scores):
        return [row["id"] for row in scores.rank()]

    assert order(hare.find(frame, "home NOT sleep*"))[0] == "2"
    assert order(hare.find(frame, decisions="kept")) == ["0", "2", "1"]
    tied = pd.DataFrame({"text": [*frame["text"], "Sleep in hospital"]})
    assert order(hare.find(tied, like=["at home"], unlike="stairs"))[0] == "1"
    assert order(hare.find(tied, like=["at home"], unlike="sleep"))[0] == "2"
    with pytest.raises(ValueError, match="never closed, at character 1"):
        hare.find(frame, "(home OR stairs")


def test_find_with_an_encoder_needs_none_of_the_words(tmp_path, monkeypatch):
    monkeypatch.setenv("HARE_CACHE", str(tmp_path))
    texts = ["He fell on the stairs when he was on his way to the ward.", "She ate all of the soup on the tray."]
    assert len(hare.find(texts, "tumble", encoder=ROOT / "tests/fixtures/encoders/bert")) == 2
    assert len(list((tmp_path / "vectors").iterdir())) == 1


def test_scores_from_tokens_spacy_and_a_pipeline():
    tags = [["B-PER", "B-PER", "O"]]
    rows = np.array([[0.1, 0.8, 0.1], [0.2, 0.45, 0.35], [0.9, 0.0, 0.1]], dtype=np.float32)
    own = hare.from_tokens([["Ann", "Bob", "sat"]], [rows], labels=["O", "B-PER", "I-PER"], gold=tags)
    assert (own.evaluate()["f2"], own.evaluate()["entities"]["f1"]) == (1, 1)
    for labels in [{2: "I-PER", 0: "O", 1: "B-PER"}, {"I-PER": 2, "O": 0, "B-PER": 1}]:
        numbered = hare.from_tokens([["Ann", "Bob", "sat"]], [rows], labels=labels, gold=[np.array([1, 1, 0])])
        assert numbered.evaluate() == own.evaluate()
    assert (
        hare.from_tokens([["a", "b"]], [np.array([0.9, 0.8])], texts=[" a\nb"], gold=[[1, 0]]).evaluate()["precision"]
        == 0.5
    )

    gold = [{"text": "Ann Bob sat", "label": [[0, 3, "PER"], [4, 7, "PER"]]}]
    doc = spacy.blank("en")("Ann Bob sat")
    doc.ents = [Span(doc, 0, 1, "PER"), Span(doc, 1, 2, "PER")]
    assert hare.from_spacy([doc]).evaluate(gold)["entities"]["f1"] == 1
    assert [(row["start"], row["text"]) for row in hare.from_spacy([doc[1:]]).entities()] == [(0, "Bob")]
    output = [{"entity_group": "PER", "score": np.float32(0.4), "word": "Ann", "start": 0, "end": 3}]
    assert hare.from_pipeline(["Ann Bob sat"], [output]).evaluate(gold)["entities"]["recall"] == 0.5
    pieces = [("B-PER", "An", 0, 2), ("B-PER", "##n", 2, 3), ("B-PER", "B", 4, 5), ("I-PER", "##ob", 5, 7)]
    output = [dict(zip(["entity", "word", "start", "end"], piece, strict=True), score=0.9) for piece in pieces]
    assert hare.from_pipeline(["Ann Bob sat"], [output]).evaluate(gold)["entities"]["f1"] == 1
    assert hare.read([{"text": "Ann Bob sat", "label": [[0, 7, "PER"]]}], gold=gold).evaluate()["entities"]["f1"] == 0


def test_faults_are_ordinary_exceptions(corpus, trained, tmp_path):
    for error, words, call in [
        (FileNotFoundError, "nowhere", lambda: hare.train(tmp_path / "nowhere.jsonl")),
        (FileNotFoundError, "nowhere", lambda: hare.load(tmp_path / "nowhere.txt")),
        (FileNotFoundError, "nowhere", lambda: hare.find(corpus, terms=tmp_path / "nowhere.txt")),
        (FileNotFoundError, "in a list", lambda: trained.predict("She walks far.")),
        (TypeError, "epoch_count", lambda: hare.train(corpus, epoch_count=3)),
        (TypeError, "output", lambda: hare.find(corpus, "walks", output="scores.json")),
        (ValueError, "epochs=", lambda: hare.train(corpus, epochs=0)),
        (ValueError, "epochs= takes one", lambda: hare.train(corpus, epochs=[1, 2])),
        (ValueError, "binary, multilabel", lambda: hare.train(corpus, mode="both")),
        (ValueError, "query=", lambda: hare.find(corpus)),
        (ValueError, "needs explain=", lambda: trained.predict(corpus, examples=True)),
        (ValueError, "with group_by=", lambda: trained.predict(corpus).rank(joint=True, group_by="ward")),
        (
            ValueError,
            r"documents\[1\]",
            lambda: trained.predict([{"text": "a"}, {"text": "b", "label": [[0, 9, "A"]]}]),
        ),
        (ValueError, "gold=", lambda: trained.predict(["walks"]).evaluate()),
        (ValueError, "pathlib", lambda: trained.predict([str(corpus)])),
        (ValueError, "corpus", lambda: trained.predict(["walks"]).save(corpus)),
        (ValueError, "softmax", lambda: hare.from_tokens([["a"]], [[[2.5, -1]]], labels=["O", "PER"])),
        (ValueError, "LABEL_0", lambda: hare.from_tokens([["a"]], [[[1, 0]]], labels=["LABEL_0", "LABEL_1"])),
        (ValueError, "-100", lambda: hare.from_tokens([["a"]], [[0.5]], gold=[[-100]])),
        (ValueError, "columns term", lambda: hare.terms(pd.DataFrame({"code": ["R50"]}))),
        (TypeError, "to_dict", lambda: hare.terms(pd.Series({"fever": "Sign"}))),
        (ValueError, "2 scores for 1", lambda: hare.from_tokens([["a"]], [[0.1, 0.2]])),
    ]:
        with pytest.raises(error, match=words):
            call()
    with pytest.warns(hare.HareWarning, match="context= has no effect"):
        hare.train(corpus, context=3, **SMALL)


def test_ctrl_c_stops_training_while_other_threads_run(corpus):
    # A background job inherits an ignored SIGINT, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        hare.train(corpus, epochs=10_000, patience=10_000, seeds=32, progress=lambda *_: started.set())


def rank_in_child(queue):
    queue.put(hare.terms(["walks"]).predict(["sits", "walks"]).rank()[0]["id"])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_go_on(trained):
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    context.Process(target=rank_in_child, args=[queue], daemon=True).start()
    assert queue.get(timeout=120) == "1"


def test_the_command_and_its_page_come_with_the_module(trained, corpus, tmp_path):
    subprocess.run([sys.executable, "-m", "hare", "export", "-o", tmp_path / "empty.html"], check=True)
    trained.predict(corpus).export(tmp_path / "report.html")
    trained.export(tmp_path / "finder.html")
    sizes = [(tmp_path / f"{name}.html").stat().st_size for name in ["empty", "report", "finder"]]
    assert 1_000_000 < sizes[1] < min(sizes[0], sizes[2])
