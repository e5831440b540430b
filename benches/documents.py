"""Times `hare convert` against pypdf on PDFs and against pandas on a workbook, and on ten times the files.

The files are made from a corpus's texts: PDFs of two columns with an embedded font, unless `--pdfs` names a folder of
real ones. Times are processor seconds. HARE's include starting and writing JSON Lines, and the others' leave out both.
Needs pandas, openpyxl, pypdf and reportlab.
"""

import argparse
import logging
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from harness import metered, positive, print_table, read_corpus, require
from pypdf import PdfReader
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

PDFS = 40
TEXTS_PER_PDF = 15
LINES_PER_COLUMN = 60
ROWS = 10_000


def write_pdf(path: Path, texts: list[str]) -> None:
    lines = [line for text in texts for line in [*simpleSplit(" ".join(text.split()), "Vera", 9, 240), ""]]
    canvas = Canvas(str(path))
    for start in range(0, len(lines), 2 * LINES_PER_COLUMN):
        canvas.setFont("Vera", 9)
        for index, line in enumerate(lines[start : start + 2 * LINES_PER_COLUMN]):
            column, row = divmod(index, LINES_PER_COLUMN)
            canvas.drawString(50 + 260 * column, 780 - 12 * row, line)
        canvas.showPage()
    canvas.save()


def write_pdfs(folder: Path, texts: list[str]) -> Path:
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    folder.mkdir()
    for number in range(PDFS):
        own = [texts[(number * TEXTS_PER_PDF + index) % len(texts)] for index in range(TEXTS_PER_PDF)]
        write_pdf(folder / f"{number}.pdf", own)
    return folder


def write_workbook(path: Path, texts: list[str]) -> Path:
    rows = [(row, f"Record {row}", f"{row}. {texts[row % len(texts)]}", 2000 + row % 25) for row in range(ROWS)]
    pd.DataFrame(rows, columns=["id", "title", "text", "year"]).to_excel(path, index=False)
    return path


def copies(source: Path, folder: Path, count: int) -> Path:
    for number in range(count):
        shutil.copytree(source, folder / str(number))
    return folder


def with_pypdf(folder: Path) -> int:
    return sum(len(page.extract_text()) for path in sorted(folder.glob("*.pdf")) for page in PdfReader(path).pages)


def own_seconds(path: Path, output: Path, rounds: int) -> float:
    return statistics.median(metered("convert", path, "--to", "jsonl", "-o", output)[0].cpu for _ in range(rounds))


def their_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with texts of about a paragraph")
    parser.add_argument("--pdfs", type=Path, help="a folder of PDFs to use")
    parser.add_argument("--rounds", type=positive, default=3, help="HARE's times are medians over these (default: 3)")
    arguments = parser.parse_args()
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    texts = [record["text"] for record in read_corpus(arguments.corpus)]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        output = scratch / "out.jsonl"
        pdfs = arguments.pdfs or write_pdfs(scratch / "pdfs", texts)
        workbook = write_workbook(scratch / "rows.xlsx", texts)
        pdf = own_seconds(pdfs, output, arguments.rounds)
        documents = len(read_corpus(output))
        tenfold = own_seconds(copies(pdfs, scratch / "tenfold", 10), output, arguments.rounds)
        require({"ten times the files give ten times the documents": len(read_corpus(output)) == 10 * documents > 0})
        excel = own_seconds(workbook, output, arguments.rounds)
        require({"the workbook gives every row": len(read_corpus(output)) == ROWS})
        pypdf = their_seconds(lambda: with_pypdf(pdfs))
        pandas = their_seconds(lambda: pd.read_excel(workbook))
    rows = [
        [f"{documents} PDFs, against pypdf", f"{pdf:.2f}", f"{pypdf:.2f}", f"{pypdf / pdf:.1f}x as fast"],
        [f"{ROWS:,} rows of Excel, against pandas", f"{excel:.2f}", f"{pandas:.2f}", f"{pandas / excel:.1f}x as fast"],
        ["Ten times the PDFs", f"{tenfold:.2f}", "", f"{tenfold / pdf:.1f}x as long"],
    ]
    print_table(["Input", "HARE (s)", "Other (s)", "Ratio"], rows)
    require(
        {
            "PDF text comes 5 times as fast as with pypdf": pypdf >= 5 * pdf,
            "Excel is read as fast as with pandas": pandas >= excel,
            "ten times the files take at most 12 times as long": tenfold <= 12 * pdf,
        }
    )


if __name__ == "__main__":
    main()
