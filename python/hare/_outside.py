"""Scores from other tools: a model's own tokens and arrays, spaCy documents, and a pipeline's output."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hare import _native
from hare._calls import Request
from hare._inputs import json_lines, plain
from hare._scores import Scores

Offsets = Sequence[Sequence[int]]
OUTSIDE = "O"
PREFIXES = ("B-", "I-", "E-", "S-", "L-", "U-")
# Rounding can take a sum of probabilities just past 1.
SUM_TOLERANCE = 1e-3
# The gold of special tokens and later pieces in `transformers`.
IGNORED = -100


def by_document(values: Iterable[Any] | None, count: int, name: str) -> list[Any]:
    listed = [None] * count if values is None else list(values)
    if len(listed) != count:
        raise ValueError(f"there are {count} documents, and {name} has {len(listed)}")
    return listed


def named(ids: Iterable[Any] | None, count: int) -> list[str]:
    return [str(each) for each in by_document(range(count) if ids is None else ids, count, "ids")]


def located(tokens: Sequence[str], text: str, document: str) -> Offsets:
    """Only white space may lie between tokens, so that none is matched to the wrong place."""
    offsets, reached = [], 0
    for token in tokens:
        start = text.find(token, reached)
        if start < 0 or text[reached:start].strip():
            raise ValueError(f"document {document!r}: token {token!r} is not next in the text; pass (start, end) pairs")
        reached = start + len(token)
        offsets.append((start, reached))
    return offsets


def label_of(tag: str) -> str:
    return tag[2:] if tag.startswith(PREFIXES) else tag


def tag_names(labels: Sequence[str] | Mapping[Any, Any]) -> list[str]:
    """In the order of their columns, from a list or from a checkpoint's `id2label` or `label2id`."""
    if isinstance(labels, Mapping):
        has_names_first = all(isinstance(value, int) for value in labels.values())
        numbered = {value: key for key, value in labels.items()} if has_names_first else labels
        labels = [numbered[key] for key in sorted(numbered, key=int)]
    names = list(labels)
    if not all(isinstance(name, str) for name in names) or "LABEL_0" in names:
        raise ValueError(f"labels names each column, as in ['O', 'B-PER', 'I-PER'], and {names[:3]} does not")
    return names


def gold_tags(gold: Sequence[Any], names: Sequence[str] | None, document: str) -> Sequence[Any]:
    """Where labels compete, a number is a place among them."""
    if IGNORED in gold:
        raise ValueError(f"document {document!r}: leave out the tokens whose gold is {IGNORED}, and their scores")
    if names is None or all(isinstance(tag, str) for tag in gold):
        return gold
    if OUTSIDE not in names or not all(tag in range(len(names)) for tag in gold):
        raise ValueError(f"document {document!r}: gold is tags, or their places among labels that include 'O'")
    return [names[int(tag)] for tag in gold]


def check_probabilities(rows: Sequence[Any], document: str) -> None:
    for row in rows:
        for score in row if isinstance(row, list) else [row]:
            if score is None:
                raise ValueError(f"document {document!r}: a score is missing or not a number")
            if isinstance(score, int | float) and not 0 <= score <= 1:
                raise ValueError(f"document {document!r}: {score} is no probability; logits need a softmax or sigmoid")


def spans_of(tags: Sequence[Any], offsets: Offsets, document: str) -> list[list[Any]]:
    """From a tag or a truth value per token."""
    if len(tags) != len(offsets):
        raise ValueError(f"document {document!r}: there are {len(tags)} gold tags for {len(offsets)} tokens")
    spans: list[list[Any]] = []
    open_label = None
    for given, (start, end) in zip(tags, offsets, strict=True):
        if not isinstance(given, str) and given not in (0, 1):
            raise ValueError(f"document {document!r}: gold is 0, 1 or a tag such as 'B-PER', and not {given!r}")
        tag = given if isinstance(given, str) else "relevant" if given else OUTSIDE
        if tag != OUTSIDE and label_of(tag) == open_label and not tag.startswith(("B-", "S-", "U-")):
            spans[-1][1] = end
        elif tag != OUTSIDE:
            spans.append([start, end, label_of(tag)])
        open_label = None if tag == OUTSIDE or tag.startswith(("E-", "S-", "L-", "U-")) else label_of(tag)
    return spans


def label_columns(rows: list[Any], tags: Sequence[str], document: str) -> dict[str, dict[str, list[float]]]:
    """A label's score is the sum over its tags."""
    if not all(isinstance(row, list) and len(row) == len(tags) and None not in row for row in rows):
        raise ValueError(f"document {document!r}: expected {len(tags)} numbers for each token, one for each label")
    columns = {}
    for label in dict.fromkeys(label_of(tag) for tag in tags if tag != OUTSIDE):
        own = [at for at, tag in enumerate(tags) if label_of(tag) == label]
        sums = (sum(row[at] for at in own) for row in rows)
        columns[label] = {"scores": [1.0 if 1 < total < 1 + SUM_TOLERANCE else total for total in sums]}
    return columns


def likeliest_entities(
    rows: list[list[float]], tags: Sequence[str], offsets: Offsets, document: str
) -> list[list[Any]]:
    """Each has the probability of its first tag."""
    if len(rows) != len(offsets):
        raise ValueError(f"document {document!r}: there are {len(rows)} rows of scores for {len(offsets)} tokens")
    at_start = {start: max(row) for row, (start, _) in zip(rows, offsets, strict=True)}
    spans = spans_of([tags[row.index(max(row))] for row in rows], offsets, document)
    return [[*span, at_start[span[0]]] for span in spans]


def from_tokens(
    tokens: Iterable[Sequence[str] | Offsets],
    scores: Iterable[Any],
    *,
    texts: Iterable[str] | None = None,
    labels: Sequence[str] | Mapping[Any, Any] | None = None,
    gold: Iterable[Sequence[Any]] | None = None,
    ids: Iterable[Any] | None = None,
    name: str = "scores",
) -> Scores:
    """Each argument has one entry per document.

    `tokens` are strings, or with `texts` may be (start, end) pairs. Without `texts`, they are joined by spaces.
    `scores` are probabilities: one per token, or with `labels` a row per token. Labels that include "O" compete.
    `gold` is per token: a tag such as "B-PER", its place in `labels`, or without those a 0 or 1.
    """
    labels = None if labels is None else tag_names(labels)
    each_tokens = [plain(own) for own in tokens]
    count = len(each_tokens)
    if any(isinstance(own, str) for own in each_tokens):
        raise TypeError("tokens has a list for each document; for one document, pass [tokens] and [scores]")
    parts = [by_document(part, count, role) for part, role in [(scores, "scores"), (texts, "texts"), (gold, "gold")]]
    documents = []
    for document, own, rows, text, tags in zip(named(ids, count), each_tokens, *parts, strict=True):
        are_words = all(isinstance(token, str) for token in own)
        if text is None and not are_words:
            raise ValueError("tokens that are (start, end) pairs need texts=")
        text = " ".join(own) if text is None else text
        offsets = located(own, text, document) if are_words else own
        annotation: dict[str, Any] = {"starts": [start for start, _ in offsets], "ends": [end for _, end in offsets]}
        rows = plain(rows)
        check_probabilities(rows, document)
        if labels is not None:
            annotation["labels"] = label_columns(rows, labels, document)
            if OUTSIDE in labels:
                annotation["entities"] = likeliest_entities(rows, labels, offsets, document)
        elif all(isinstance(score, int | float) for score in rows):
            annotation["scores"] = [float(score) for score in rows]
        else:
            raise ValueError(f"document {document!r}: expected a number for each token, or labels= to name columns")
        documents.append({"id": document, "text": text, "sets": {name: annotation}})
        if tags is not None:
            documents[-1]["gold"] = {"spans": spans_of(gold_tags(plain(tags), labels, document), offsets, document)}

    described: dict[str, Any] = {"name": name}
    if labels is not None:
        described |= {"mode": "multiclass", "entities": "typed"} if OUTSIDE in labels else {"mode": "multilabel"}
        described["labels"] = [{"name": label} for label in label_columns([], labels, "")]
    file = json.dumps({"format": "hare-scores", "version": 2, "sets": [described], "documents": documents})
    return Scores(Request({}).hold("<tokens>.json", file.encode()).run(_native.gather))


def from_pipeline(
    texts: Iterable[str],
    outputs: Iterable[Iterable[Mapping[str, Any]]],
    *,
    ids: Iterable[Any] | None = None,
    name: str = "pipeline",
) -> Scores:
    """From what a `transformers` token-classification pipeline returns for a list of texts."""
    if isinstance(texts, str):
        raise TypeError("texts is a list; for one text, pass [text] and [output]")
    listed = list(texts)
    each = zip(named(ids, len(listed)), listed, by_document(outputs, len(listed), "outputs"), strict=True)
    lines = json_lines({"id": document, "text": text, "entities": list(found)} for document, text, found in each)
    return Scores(Request({"from": "hugging-face"}).hold(f"{name}.jsonl", lines).run(_native.gather))


def from_spacy(
    docs: Iterable[Any], *, spans_key: str | None = None, ids: Iterable[Any] | None = None, name: str = "spacy"
) -> Scores:
    """From each `Doc`'s entities, or from one of its span groups with the scores that a span categorizer left there."""
    if hasattr(docs, "ents"):
        raise TypeError("docs is a list; for one document, pass [doc]")
    texts, outputs = [], []
    for given in docs:
        # The offsets in a sentence or another span count from the start of its document.
        doc = given.as_doc() if hasattr(given, "as_doc") else given
        if spans_key is not None and spans_key not in doc.spans:
            raise ValueError(f"a document has no span group {spans_key!r}; it has {list(doc.spans)}")
        spans = doc.ents if spans_key is None else doc.spans[spans_key]
        scores = getattr(spans, "attrs", {}).get("scores", [1.0] * len(spans))
        texts.append(doc.text)
        outputs.append(
            [
                {
                    "entity_group": span.label_ or "relevant",
                    "start": span.start_char,
                    "end": span.end_char,
                    "score": score,
                }
                for span, score in zip(spans, scores, strict=True)
            ]
        )
    return from_pipeline(texts, outputs, ids=ids, name=name)
