"""The `fast` preset's passages and hashed features, after src/model/input.rs and subwords.rs."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeVar
from zlib import crc32

import numpy as np
import torch
from harness import Record
from torch import Tensor

SPELLING_ROWS, FORM_ROWS = 1 << 16, 1 << 11
LONGEST_PASSAGE = 400
# A segment begins here, goes on here, or ended just before.
OUTSIDE, BEGINS, GOES_ON, ENDED = range(4)

LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
TOKEN = re.compile(r"\w+|[^\w\s]")
DIGIT = re.compile(r"[0-9]")
LONG_RUN = re.compile(r"(.)\1{2,}")


@dataclass
class Passage:
    words: Tensor  # indices into the corpus's distinct words
    places: Tensor  # four rows of the form table per token
    targets: Tensor
    sentences: list[int]  # lengths

    def __len__(self) -> int:
        return self.words.shape[0]


T = TypeVar("T")


def batches(items: Iterable[T], budget: int, weight: Callable[[T], int]) -> Iterator[list[T]]:
    """Runs that each weigh at most `budget`, or are a single item."""
    run: list[T] = []
    filled = 0
    for item in items:
        if run and filled + weight(item) > budget:
            yield run
            run, filled = [], 0
        run.append(item)
        filled += weight(item)
    if run:
        yield run


def row(feature: str, rows: int) -> int:
    # hare uses FNV, but a Python loop over bytes would handicap the baseline.
    return crc32(feature.encode()) % rows


def gram_rows(word: str) -> list[int]:
    marked = f"<{DIGIT.sub('0', word.lower())}>"
    return [row(marked[at : at + size], SPELLING_ROWS) for size in (3, 4) for at in range(len(marked) - size + 1)]


def shape_rows(word: str) -> list[int]:
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isnumeric() else c for c in word)
    shape = LONG_RUN.sub(r"\1\1", kinds)[:8]
    return [row(f"shape {shape}", FORM_ROWS), row(f"length {min(len(word), 12)}", FORM_ROWS)]


def place_rows(before: int, after: int) -> list[int]:
    features = (f"before {min(before, 5)}", f"after {min(after, 5)}", f"tenth {10 * before // (before + after + 1)}")
    return [row(feature, FORM_ROWS) for feature in features]


def sentence_lengths(line: list[re.Match[str]]) -> list[int]:
    bounds = [0]
    for at, (last, token) in enumerate(pairwise(line), 1):
        follows_stop = last[0] in ".!?" and last.end() < token.start() and not token[0][0].islower()
        if follows_stop or at - bounds[-1] >= LONGEST_PASSAGE // 2:
            bounds.append(at)
    return [end - start for start, end in pairwise([*bounds, len(line)])]


def split_line(line: list[re.Match[str]]) -> Iterator[list[int]]:
    """Passages of about equal length, each as the lengths of its sentences."""
    even = math.ceil(len(line) / math.ceil(len(line) / LONGEST_PASSAGE))
    return batches(sentence_lengths(line), min(even + LONGEST_PASSAGE // 8, LONGEST_PASSAGE), int)


class Corpus:
    """Hashes each distinct word once, so that a training step runs no Python per token."""

    def __init__(self, records: list[Record]) -> None:
        self._indices: dict[str, int] = {}
        self.passages = [passage for record in records for passage in self._read(record)]
        words = [word[:40] for word in self._indices]
        grams = [gram_rows(word) for word in words]
        self.whole = torch.tensor([row(word.lower(), SPELLING_ROWS) for word in words])
        self.shapes = torch.tensor([shape_rows(word) for word in words])
        self.grams = torch.tensor([gram for bag in grams for gram in bag])
        self.gram_counts = torch.tensor([len(bag) for bag in grams])
        self.gram_starts = self.gram_counts.cumsum(0) - self.gram_counts

    def _read(self, record: Record) -> Iterator[Passage]:
        text = record["text"]
        lines = [found for line in LINE.finditer(text) if (found := list(TOKEN.finditer(text, *line.span())))]
        if not lines:
            return
        tokens = [token for line in lines for token in line]
        words = np.array([self._indices.setdefault(token[0], len(self._indices)) for token in tokens])
        starts, ends = np.array([token.span() for token in tokens]).T

        relevant = np.zeros(len(tokens), dtype=bool)
        for start, end, _ in record["label"]:
            relevant[ends.searchsorted(start, "right") : starts.searchsorted(end)] = True
        before = np.roll(relevant, 1)
        before[[0, *accumulate(map(len, lines[:-1]))]] = False
        targets = np.where(relevant, np.where(before, GOES_ON, BEGINS), np.where(before, ENDED, OUTSIDE))

        passages = [passage for line in lines for passage in split_line(line)]
        lengths = [length for passage in passages for length in passage]
        by_sentence = np.array([place_rows(at, len(lengths) - 1 - at) for at in range(len(lengths))])
        spacing = np.where(starts > np.append(0, ends[:-1]), row("spaced", FORM_ROWS), row("joined", FORM_ROWS))
        places = np.column_stack([by_sentence.repeat(lengths, axis=0), spacing])

        sizes = [sum(passage) for passage in passages]
        columns = (torch.from_numpy(column).split_with_sizes(sizes) for column in (words, places, targets))
        yield from map(Passage, *columns, passages)
