"""Prints typed PDFs as scans, and counts the words of their running text that `hare convert --ocr` recovers.

Each page is printed at 200 dpi, skewed by up to 3 degrees, blurred, speckled and saved as JPEG. Of every four pages,
one is also fed sideways and one upside down. Running text is each paragraph of 25 words or more that HARE reads from
the typed file. A word counts only if it is spelled exactly so, and in order within its paragraph. Needs Poppler,
Tesseract, NumPy and Pillow.
"""

import argparse
import re
import subprocess
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from harness import hare, metered, print_table, read_corpus, require
from PIL import Image, ImageFilter

DOTS_PER_INCH = 200
LEAST_WORDS = 25
QUARTER_TURNS = (0, 1, 0, 2)


def scanned(page: Path, position: int, random: np.random.Generator) -> Image.Image:
    picture = Image.open(page).rotate(random.uniform(-3, 3), Image.Resampling.BICUBIC, fillcolor=255)
    picture = picture.rotate(90 * QUARTER_TURNS[position % 4], expand=True).filter(ImageFilter.GaussianBlur(0.5))
    greys = 20 + 0.85 * np.asarray(picture) + random.normal(0, 10, (picture.height, picture.width))
    greys[random.random(greys.shape) < 0.0002] = 40
    return Image.fromarray(greys.clip(0, 255).astype(np.uint8))


def print_as_scan(typed: Path, folder: Path) -> int:
    """Writes `scan.pdf`, and gives its number of pages."""
    subprocess.run(["pdftoppm", "-r", str(DOTS_PER_INCH), "-gray", typed, folder / "page"], check=True)
    random = np.random.default_rng(0)
    pages = [scanned(page, position, random) for position, page in enumerate(sorted(folder.glob("page*.pgm")))]
    pages[0].save(folder / "scan.pdf", save_all=True, append_images=pages[1:], resolution=DOTS_PER_INCH, quality=60)
    return len(pages)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def count_recovered(typed: str, recognised: str) -> tuple[int, int]:
    """The words of running text that were recovered, and all of them."""
    matcher = SequenceMatcher(b=words(recognised), autojunk=False)
    recovered = total = 0
    for paragraph in typed.split("\n"):
        if len(words(paragraph)) >= LEAST_WORDS and "\t" not in paragraph:
            matcher.set_seq1(words(paragraph))
            # One word by itself could be from anywhere.
            recovered += sum(block.size for block in matcher.get_matching_blocks() if block.size > 1)
            total += len(words(paragraph))
    return recovered, total


def measure(typed: Path, folder: Path) -> tuple[int, int, int, float]:
    pages = print_as_scan(typed, folder)
    hare("convert", typed, "--to", "jsonl", "-o", folder / "typed.jsonl")
    cost, _ = metered("convert", folder / "scan.pdf", "--ocr", "--to", "jsonl", "-o", folder / "scan.jsonl")
    texts = [read_corpus(folder / name)[0]["text"] for name in ("typed.jsonl", "scan.jsonl")]
    recovered, total = count_recovered(*texts)
    return pages, recovered, total, cost.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", nargs="+", type=Path, help="typed ones, in English")
    results = {}
    for typed in parser.parse_args().pdfs:
        with tempfile.TemporaryDirectory() as folder:
            results[typed.name] = measure(typed, Path(folder))
    pages, recovered, total, seconds = (sum(column) for column in zip(*results.values(), strict=True))
    rows = [
        [name, f"{own[0]:,}", f"{own[2]:,}", f"{own[1] / max(own[2], 1):.1%}", f"{own[3] / own[0]:.1f}"]
        for name, own in [*results.items(), ("All", (pages, recovered, total, seconds))]
    ]
    print_table(["File", "Pages", "Words", "Recovered", "Processor seconds a page"], rows)
    require({"98% of the words are recovered": recovered >= 0.98 * total})


if __name__ == "__main__":
    main()
