"""Compares the numbers in HARE's text of each PDF with those in Poppler's, and says why each lost one is lost.

A number is a run of digits, with any decimal points. The two texts are compared page by page. A reason is found from
Poppler's words and its picture of the page, never from HARE's rules. Numbers with no reason are listed.
Needs `pdftotext` and `pdftoppm`.
"""

import argparse
import json
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from harness import HARE, positive, print_table, require

NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)*")
SMALL_DIGITS = re.compile("[⁰¹²³⁴-⁹]+|[₀-₉]+")
# The share of a page's height, at its top and at its bottom, in which running lines lie.
MARGIN = 0.2
NEIGHBOURS = 4
LEAST_LINE_NUMBERS = 4
HEADING_WORDS = 3
OUT_OF = re.compile(r"([0-9]+) ?(?:/|of|von) ?[0-9]+")
# So many characters on each side of a number must agree, for HARE's sign to be in its place.
CONTEXT = 4
SIGN = r"[^\x00-\x7f\ufffd]"
PRIME = "\N{PRIME}"
MISREAD = "A sign that Poppler reads as a digit"
UNEXPLAINED = "No reason found"
MOST_UNEXPLAINED = 0.001


class Word(NamedTuple):
    text: str
    line: str
    left: float
    top: float
    right: float
    bottom: float
    is_marginal: bool


class Loss(NamedTuple):
    reason: str
    page: int
    number: str
    line: str


def output(*command: str | int | Path) -> bytes:
    return subprocess.run(list(map(str, command)), capture_output=True, check=False).stdout


def numbers(text: str) -> list[str]:
    """10⁹ is 10 and 9."""
    return NUMBER.findall(SMALL_DIGITS.sub(lambda small: f" {unicodedata.normalize('NFKC', small[0])} ", text))


def own_pages(path: Path) -> list[str] | None:
    """None if the file is refused. The pages of its attachments are not compared, as Poppler leaves them out."""
    with tempfile.TemporaryDirectory() as scratch:
        converted = Path(scratch) / "out.jsonl"
        output(HARE, "convert", path, "--to", "jsonl", "-o", converted)
        records = [json.loads(line) for line in converted.read_bytes().splitlines()] if converted.exists() else []
        own = next((record for record in records if record["id"] == path.name), None)
    if own is None:
        return None
    starts = own["meta"]["page_starts"]
    return [own["text"][start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def poppler_pages(path: Path) -> list[list[Word]]:
    pages: list[list[Word]] = []
    table = output("pdftotext", "-cropbox", "-tsv", path, "-").decode(errors="replace")
    for page in re.split(r"\n(?=1\t)", table)[1:]:
        rows = [cells for row in page.split("\n") if len(cells := row.split("\t")) == 12]
        page_height = float(rows[0][9])
        lines = defaultdict(list)
        for cells in rows:
            if cells[0] == "5":
                lines[tuple(cells[2:5])].append(cells)
        pages.append([])
        for words in lines.values():
            line = " ".join(cells[11] for cells in words)
            for cells in words:
                left, top, width, height = map(float, cells[6:10])
                is_marginal = not MARGIN < (top + height / 2) / page_height < 1 - MARGIN
                pages[-1].append(Word(cells[11], line, left, top, left + width, top + height, is_marginal))
    return pages


@cache
def picture(path: Path, page: int) -> list[bytes]:
    """Rows of grey pixels, one to a point."""
    image = output("pdftoppm", "-cropbox", "-gray", "-r", 72, "-f", page + 1, "-l", page + 1, path)
    _, size, _, pixels = image.split(b"\n", 3)
    width = int(size.split()[0])
    return [pixels[start : start + width] for start in range(0, len(pixels), width)]


class Comparison:
    def __init__(self, path: Path, own: list[str]) -> None:
        self.path, self.own, self.words = path, own, poppler_pages(path)
        self.theirs = [[word for word in page if numbers(word.text)] for page in self.words]
        self.counts = [Counter(number for word in page for number in numbers(word.text)) for page in self.theirs]

    def margins_near(self, page: int) -> Iterable[tuple[int, Word]]:
        for other in range(max(0, page - NEIGHBOURS), min(len(self.theirs), page + NEIGHBOURS + 1)):
            yield from ((other, word) for word in self.theirs[other] if word.is_marginal and other != page)

    def is_page_number(self, page: int, word: Word, number: str) -> bool:
        if not (word.is_marginal and number.isdigit()):
            return False
        return any(str(int(number) + other - page) in numbers(near.text) for other, near in self.margins_near(page))

    def is_line_number(self, page: int, word: Word) -> bool:
        """It is one of a row that counts up evenly down a strip of its own, which may go on from page to page."""
        strip = [
            (at, other)
            for at in range(max(0, page - 1), min(len(self.words), page + 2))
            for other in sorted(self.words[at], key=lambda other: other.top)
            if other.left < word.right and word.left < other.right and (other.text.isdigit() or not other.is_marginal)
        ]
        values = [int(other.text) if other.text.isascii() and other.text.isdigit() else None for _, other in strip]
        if (page, word) not in strip or (value := values[place := strip.index((page, word))]) is None:
            return False
        starts = range(max(0, place + 1 - LEAST_LINE_NUMBERS), place + 1)
        return any(
            values[start : start + LEAST_LINE_NUMBERS]
            == [value + step * (start + ahead - place) for ahead in range(LEAST_LINE_NUMBERS)]
            for start in starts
            for step in (1, 5, 10)
        ) and not self.is_of_table(page, word)

    def is_of_table(self, page: int, word: Word) -> bool:
        """A row's number has a short heading close above its column, where a listing's has prose."""
        column = [other for other in self.words[page] if other.left < word.right and word.left < other.right]
        above = sorted((other for other in column if other.top <= word.top), key=lambda other: -other.top)
        pairs = pairwise(above)
        first, heading = next(((low, high) for low, high in pairs if not high.text.isdigit()), (word, None))
        if heading is None or len(heading.line.split()) > HEADING_WORDS:
            return False
        return first.top - heading.bottom < heading.bottom - heading.top

    def is_sign(self, page: int, word: Word, number: str) -> bool:
        """Poppler gives the code of a glyph whose name it does not know, as 1 for Δ. HARE has a sign in that place."""
        own, line = ("".join(unicodedata.normalize("NFKC", text).split()) for text in (self.own[page], word.line))

        def beside(text: str) -> str:
            return "".join(f"(?:{sign}|{SIGN})" if sign.isdigit() else re.escape(sign) for sign in text)

        places = (found.span() for found in re.finditer(re.escape(number), line) if len(line) > len(number))
        return any(
            re.search(beside(line[:start][-CONTEXT:]) + SIGN * len(number) + beside(line[end:][:CONTEXT]), own)
            for start, end in places
        )

    def is_repeated(self, page: int, word: Word) -> bool:
        earlier = (near for other, near in self.margins_near(page) if other < page)
        return word.is_marginal and any(near.text == word.text and abs(near.top - word.top) < 9 for near in earlier)

    def is_parted_otherwise(self, page: int, number: str) -> bool:
        """As where Poppler reads 10⁹ as 109, or breaks 2031 in two."""
        text = unicodedata.normalize("NFKC", self.own[page])
        if re.search(r"[ /^_(]?".join(map(re.escape, number)), text) and number not in numbers(self.own[page]):
            return True
        extra = Counter(numbers(self.own[page])) - self.counts[page]
        parts = ((number[:at].strip("."), number[at:].strip(".")) for at in range(1, len(number)))
        return any(number in other for other in extra) or any(head in extra and tail in extra for head, tail in parts)

    def is_unseen(self, page: int, word: Word) -> bool:
        inset = (word.bottom - word.top) / 5
        rows = picture(self.path, page)[max(0, round(word.top + inset)) : max(0, round(word.bottom - inset))]
        shades = b"".join(row[max(0, round(word.left)) : max(0, round(word.right))] for row in rows)
        return max(shades, default=0) - min(shades, default=0) < 8

    def reason(self, page: int, word: Word, number: str) -> str | None:
        out_of = OUT_OF.fullmatch(word.line)
        if self.is_page_number(page, word, out_of[1] if out_of else number):
            return "Page number"
        if self.is_repeated(page, word):
            return "In a running line, which is given once"
        if self.is_line_number(page, word):
            return "Line number"
        return None

    def last_reason(self, page: int, word: Word, number: str) -> str:
        if self.is_sign(page, word, number):
            return MISREAD
        return "Not seen" if self.is_unseen(page, word) else UNEXPLAINED

    def page_losses(self, page: int, number: str, count: int) -> list[Loss]:
        """Which of a number's places on the page was lost is not known, so those that have a reason go first."""
        words = [word for word in self.theirs[page] for found in numbers(word.text) if found == number]
        reasons = [(self.reason(page, word, number), word) for word in words]
        losses = [Loss(reason, page, number, word.line) for reason, word in reasons if reason]
        rest = [word for reason, word in reasons if not reason] if len(losses) < count else []
        if rest and number == "0" and self.own[page].count(PRIME) >= count - len(losses):
            # TeX's prime has the code of 0, and Poppler often gives it a line of its own.
            losses += [Loss(MISREAD, page, number, word.line) for word in rest]
        elif rest and self.is_parted_otherwise(page, number):
            losses += [Loss("Its digits are there, parted otherwise", page, number, word.line) for word in rest]
        else:
            last = [Loss(self.last_reason(page, word, number), page, number, word.line) for word in rest]
            losses += sorted(last, key=lambda loss: loss.reason == UNEXPLAINED)
        return losses[:count]

    def losses(self) -> Iterable[Loss]:
        own = [Counter(numbers(text)) for text in self.own]
        spare = [ours - theirs for ours, theirs in zip(own, self.counts, strict=True)]
        for page, counts in enumerate(self.counts):
            # A running line can wait for the end of a paragraph, on a later page.
            later = sum(spare[page + 1 : page + 3], Counter[str]())
            for number, count in (counts - own[page] - later).items():
                yield from self.page_losses(page, number, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="they are searched for PDFs")
    parser.add_argument("--most", type=positive, default=60, help="files from a folder, evenly spread (default: 60)")
    parser.add_argument("--list", default=UNEXPLAINED, metavar="REASON", help="list the numbers lost for this reason")
    arguments = parser.parse_args()
    reasons: Counter[str] = Counter()
    files = total = 0
    for folder in arguments.folders:
        paths = sorted(folder.rglob("*.pdf"))
        for path in paths[:: max(1, -(-len(paths) // arguments.most))]:
            if (own := own_pages(path)) is None:
                print(f"{path}: refused, or only holds other files")
                continue
            comparison = Comparison(path, own)
            files += 1
            total += sum(counts.total() for counts in comparison.counts)
            for loss in comparison.losses():
                reasons[loss.reason] += 1
                if loss.reason == arguments.list:
                    print(f"{path}, page {loss.page + 1}: {loss.number} in {loss.line!r}")
            picture.cache_clear()
    print(f"\nPoppler finds {total:,} numbers in {files} files.\n")
    print_table(["Lost", "Numbers"], [(reason, f"{count:,}") for reason, count in reasons.most_common()])
    require({"at most one number in 1,000 is lost with no reason": reasons[UNEXPLAINED] <= MOST_UNEXPLAINED * total})


if __name__ == "__main__":
    main()
