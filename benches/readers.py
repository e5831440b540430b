"""Checks that each reader's time and memory grow linearly, by running `hare stats` on generated input.

The usual input is 500 documents with a megabyte of text in all. The long one is a single document of a megabyte with no
line break. Each is also read at ten times its size. Every sentence has a span and an emoji, so offsets need converting.
Linear growth gives a ratio near 10, or less with start-up, and quadratic growth near 100. The target is 20.

Tables are then read beside pandas, which must be no faster. Only HARE's time includes its start.
"""

import argparse
import csv as csv_module
import importlib
import json
import statistics
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from harness import Cost, hare, metered, print_table, require, timed

MOST_GROWTH = 20
SENTENCE = "Afterwards Zoë 🙂 walked downstairs independently , although hospital physiotherapists disagreed . "
WORDS, QUOTE, LABEL = SENTENCE.split(), "walked downstairs", "Mobility"
TAGS = [{"walked": f"B-{LABEL}", "downstairs": f"I-{LABEL}"}.get(word, "O") for word in WORDS]
PER_MEGABYTE = 10**6 // len(SENTENCE.encode())
# Documents, and the sentences in each.
SHAPES = [(500, PER_MEGABYTE // 500), (5000, PER_MEGABYTE // 500), (1, PER_MEGABYTE), (1, 10 * PER_MEGABYTE)]

Files = dict[str, str]


class TableShape(NamedTuple):
    rows: int
    sentences: int
    other_columns: int


TABLES = {
    "Notes": TableShape(rows=20_000, sentences=25, other_columns=3),
    "Short texts": TableShape(rows=300_000, sentences=1, other_columns=3),
    "References": TableShape(rows=30_000, sentences=12, other_columns=48),
}
TABLE_ROUNDS = 5


def utf16(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def find(parts: Iterable[str], sentences: int, length: Callable[[str], int] = len) -> list[tuple[int, int]]:
    """The offsets of parts of the sentence, in each of its repeats."""
    first = [(length(SENTENCE[: SENTENCE.index(part)]), length(part)) for part in parts]
    step = length(SENTENCE)
    return [(at + start, at + start + size) for at in range(0, sentences * step, step) for start, size in first]


def folder(documents: int, files: Files) -> Files:
    return {name.replace("*", f"note{at}"): content for at in range(documents) for name, content in files.items()}


def repeated(documents: int, content: str, separator: str = "") -> str:
    """The content once for each document, with a number for each `*`."""
    return separator.join(content.replace("*", str(at)) for at in range(documents))


def records(documents: int, separator: str = "\n", **fields: object) -> str:
    return repeated(documents, json.dumps({"id": "*", **fields}, ensure_ascii=False), separator)


def text(documents: int, sentences: int) -> Files:
    return folder(documents, {"*.txt": SENTENCE * sentences})


def brat(documents: int, sentences: int) -> Files:
    spans = (f"T{at}\t{LABEL} {start} {end}\t{QUOTE}\n" for at, (start, end) in enumerate(find([QUOTE], sentences), 1))
    return text(documents, sentences) | folder(documents, {"*.ann": "".join(spans)})


def knowtator(documents: int, sentences: int) -> Files:
    spans = "".join(
        f'<annotation><mention id="m{start}"/><span start="{start}" end="{end}"/><spannedText>{QUOTE}</spannedText>'
        f'</annotation><classMention id="m{start}"><mentionClass id="{LABEL}">{LABEL}</mentionClass></classMention>\n'
        for start, end in find([QUOTE], sentences, utf16)
    )
    return text(documents, sentences) | folder(documents, {"*.knowtator.xml": f"<annotations>{spans}</annotations>"})


def jsonl(documents: int, sentences: int) -> Files:
    spans = [(*span, LABEL) for span in find([QUOTE], sentences)]
    return {"notes.jsonl": records(documents, text=SENTENCE * sentences, label=spans)}


def ner_tags(documents: int, sentences: int) -> Files:
    return {"notes.jsonl": records(documents, tokens=WORDS * sentences, ner_tags=TAGS * sentences)}


def label_studio(documents: int, sentences: int) -> Files:
    results = [
        {"type": "labels", "to_name": "text", "value": {"start": start, "end": end, "text": QUOTE, "labels": [LABEL]}}
        for start, end in find([QUOTE], sentences, utf16)
    ]
    tasks = records(documents, ",", data={"text": SENTENCE * sentences}, annotations=[{"result": results}])
    return {"tasks.json": f"[{tasks}]"}


def hugging_face(documents: int, sentences: int) -> Files:
    entity = {"entity_group": LABEL, "score": 0.9, "word": QUOTE}
    entities = [{**entity, "start": start, "end": end} for start, end in find([QUOTE], sentences)]
    # The format is recognised from the start of the file, so the entities go before a long text.
    return {"notes.jsonl": records(documents, entities=entities, text=SENTENCE * sentences)}


def conll(documents: int, sentences: int) -> Files:
    rows = "".join(f"{word}\t{tag}\n" for word, tag in zip(WORDS, TAGS, strict=True))
    return {"notes.conll": f"-DOCSTART-\tO\n\n{rows * sentences}\n" * documents}


def webanno(documents: int, sentences: int) -> Files:
    rows = [f"#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Span|value\n\n\n#Text={(SENTENCE * sentences).strip()}\n"]
    for at, (start, end) in enumerate(find(WORDS, sentences, utf16)):
        sentence, word = divmod(at, len(WORDS))
        value = "_" if TAGS[word] == "O" else f"{LABEL}[{sentence + 1}]"
        rows.append(f"1-{at + 1}\t{start}-{end}\t{WORDS[word]}\t{value}\t\n")
    return folder(documents, {"*.tsv": "".join(rows)})


def pubtator(documents: int, sentences: int) -> Files:
    spans = "".join(f"*\t{start}\t{end}\t{QUOTE}\t{LABEL}\tD1\n" for start, end in find([QUOTE], sentences))
    return {"notes.txt": repeated(documents, f"*|t|{SENTENCE.strip()}\n*|a|{SENTENCE * (sentences - 1)}\n{spans}\n")}


def csv(documents: int, sentences: int) -> Files:
    return {"notes.csv": "id,text\n" + repeated(documents, f'*,"{SENTENCE * sentences}"\n')}


def html_as_xls(documents: int, sentences: int) -> Files:
    rows = repeated(documents, f"<tr><td>*</td><td>{SENTENCE * sentences}</td></tr>")
    return {"notes.xls": f"<table><tr><th>id</th><th>text</th></tr>{rows}</table>"}


def mbox(documents: int, sentences: int) -> Files:
    header = "From ann@example.org Mon Feb  1 09:00:00 2021\nFrom: ann@example.org\nMessage-ID: <*@example.org>\n"
    return {"notes.mbox": repeated(documents, f"{header}\n{SENTENCE * sentences}\n\n")}


def rtf(documents: int, sentences: int) -> Files:
    escaped = SENTENCE.replace("ë", r"\'eb").replace("🙂", r"\u-10179?\u-8638?")
    return folder(documents, {"*.rtf": r"{\rtf1\ansi " + escaped * sentences + "}"})


def ris(documents: int, sentences: int) -> Files:
    return {"notes.ris": f"TY  - JOUR\nAB  - {SENTENCE * sentences}\nER  - \n" * documents}


def bibtex(documents: int, sentences: int) -> Files:
    return {"notes.bib": repeated(documents, f"@article{{n*,\n  abstract = {{{SENTENCE * sentences}}}\n}}\n")}


def hare_standoff(documents: int, sentences: int) -> Files:
    spans = "".join(f"{LABEL}|{start}|{end}|{QUOTE}\n" for start, end in find([QUOTE], sentences))
    return folder(documents, {"txt/*.txt": SENTENCE * sentences, "csv/*.csv": spans})


def hare_tsv(documents: int, sentences: int) -> Files:
    rows = "".join(f"*\t0\t{word}\t{int(tag != 'O')}\t0.25\n" for word, tag in zip(WORDS, TAGS, strict=True))
    return {"predictions.tsv": repeated(documents, rows * sentences)}


def scores(documents: int, sentences: int) -> Files:
    starts, ends = zip(*find(WORDS, sentences), strict=True)
    sets = {"mine": {"starts": starts, "ends": ends, "scores": [0.25] * len(starts)}}
    gold = {"spans": [(*span, LABEL) for span in find([QUOTE], sentences)]}
    body = records(documents, ",", text=SENTENCE * sentences, gold=gold, sets=sets)
    return {"scores.json": f'{{"format":"hare-scores","version":1,"sets":[{{"name":"mine"}}],"documents":[{body}]}}'}


def stored_scores(documents: int, sentences: int) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        easy = write(Path(scratch), scores(documents, sentences))
        return {"scores.json": hare("convert", easy, "--to", "scores", "-o", "-")}


UNLABELLED = [text, csv, html_as_xls, mbox, rtf, ris, bibtex, hugging_face]
LABELLED = [brat, knowtator, jsonl, ner_tags, label_studio, conll, webanno, pubtator, hare_standoff, hare_tsv, scores]
FORMATS = {generate.__name__.replace("_", "-"): generate for generate in [*UNLABELLED, *LABELLED, stored_scores]}


def write(root: Path, files: Files) -> Path:
    """The file if there is only one, or else the folder."""
    for name, content in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content.encode())
    return root if len(files) > 1 else root / name


def measure(name: str, documents: int, sentences: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        cost, output = metered("stats", write(Path(scratch), FORMATS[name](documents, sentences)), "--json")
    counts, total = json.loads(output), documents * sentences
    expected = (documents, total * len(WORDS), 0 if FORMATS[name] in UNLABELLED else total)
    found = (counts["documents"], counts["tokens"], counts["gold"][0]["segments"])
    require({f"{name} gives {expected} documents, tokens and spans, not {found}": found == expected})
    return cost


def growth(formats: Iterable[str]) -> dict[str, bool]:
    rows, targets = [], {}
    for name in formats:
        row, costs = [name], [measure(name, *shape) for shape in SHAPES]
        for shape, (small, large) in {"many documents": costs[:2], "one line": costs[2:]}.items():
            time, memory = large.cpu / small.cpu, large.megabytes / small.megabytes
            row.append(f"{small.cpu:.2f} → {large.cpu:.2f} ({time:.1f}x)")
            row.append(f"{small.megabytes:.0f} → {large.megabytes:.0f} ({memory:.1f}x)")
            targets[f"{name} grows linearly on {shape}"] = max(time, memory) <= MOST_GROWTH
        rows.append(row)
    print_table(
        ["Format", "500 → 5,000 documents: CPU (s)", "Peak MB", "A line of 1 → 10 MB: CPU (s)", "Peak MB"], rows
    )
    return targets


def write_table(path: Path, shape: TableShape) -> None:
    """No two texts are alike, since pandas would share them."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv_module.writer(file)
        writer.writerow(["id", "text", *(f"column {number}" for number in range(shape.other_columns))])
        for row in range(shape.rows):
            note = f'Note "{row}"\n{SENTENCE * shape.sentences}'
            others = (f"value {row * number % 9973}" if number % 3 else "" for number in range(shape.other_columns))
            writer.writerow([f"n{row}", note, *others])


def beside_pandas() -> dict[str, bool]:
    pandas = importlib.import_module("pandas")
    rows, targets = [], {}
    for name, shape in TABLES.items():
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "table.csv"
            write_table(path, shape)
            ours, theirs = [], []
            for _ in range(TABLE_ROUNDS):
                # A table has no spans, so this reads every document and writes none.
                ours.append(timed(hare, "convert", path, "--to", "segments", "-o", Path(scratch) / "none.csv")[0])
                theirs.append(timed(pandas.read_csv, path, dtype=str, keep_default_na=False)[0])
            megabytes = path.stat().st_size / 1e6
        own, other = statistics.median(ours), statistics.median(theirs)
        rows.append([name, f"{megabytes:.0f}", f"{own:.2f}", f"{other:.2f}", f"{other / own:.1f}x"])
        targets[f"{name} are read as fast as with pandas"] = own <= other
    print_table(["Table", "MB", "HARE (s)", f"pandas {pandas.__version__} (s)", "Speed"], rows)
    return targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="*", choices=FORMATS, default=FORMATS, help="(default: all)")
    require(growth(parser.parse_args().formats) | beside_pandas())


if __name__ == "__main__":
    main()
