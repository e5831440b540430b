"""Compares hare's encoder with transformers on PyTorch: its speed, or with --check its token states."""

import argparse
import json
import re
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import torch
from harness import hare, parse_arguments, positive, read_corpus, timed
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

ENCODERS = ["sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"]
WINDOW = 512
BATCH_SIZES = (1, 2, 4, 8, 16)
TOLERANCE = 1e-3
TOKEN = re.compile(r"\w+|[^\w\s]")


class Baseline:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModel.from_pretrained(name, attn_implementation="sdpa", dtype=torch.float32).eval()
        # hare does not compute it.
        self.model.pooler = None

    def pieces(self, text: str) -> int:
        return len(self.tokenizer(text)["input_ids"])

    def reads_whole(self, text: str) -> bool:
        """Otherwise hare splits the text, and the two sides would do different work."""
        return len(text.splitlines()) == 1 and bool(text.strip()) and self.pieces(text) <= WINDOW

    @torch.inference_mode()
    def encode(self, texts: list[str], batch_size: int) -> None:
        pieces = sorted(self.tokenizer(texts)["input_ids"], key=len)
        for batch in (pieces[start : start + batch_size] for start in range(0, len(pieces), batch_size)):
            self.model(**self.tokenizer.pad({"input_ids": list(batch)}, return_tensors="pt"))

    def best_batch_size(self, texts: list[str]) -> int:
        # Neighbours in length need as little padding as the sorted batches of a whole run.
        start = max(0, len(texts) - BATCH_SIZES[-1]) // 2
        sample = sorted(texts, key=self.pieces)[start : start + BATCH_SIZES[-1]]
        self.encode(sample[:2], 2)
        return min(BATCH_SIZES, key=lambda size: timed(self.encode, sample, size)[0])

    @torch.inference_mode()
    def token_states(self, text: str) -> torch.Tensor:
        """The mean of the pieces that overlap each token. NaN for a token that the tokeniser drops."""
        encoding = self.tokenizer(text, return_offsets_mapping=True, return_tensors="pt")
        starts, ends = encoding.pop("offset_mapping")[0].T
        tokens = torch.tensor([token.span() for token in TOKEN.finditer(text)])
        overlaps = ((starts < tokens[:, 1:]) & (ends > tokens[:, :1])).float()
        return torch.div(overlaps @ self.model(**encoding).last_hidden_state[0], overlaps.sum(dim=1, keepdim=True))


def hare_encode(corpus: Path, name: str, precision: str, *options: str | Path) -> tuple[int, float]:
    """The pieces read, and the seconds taken."""
    printed = hare("encode", corpus, "--encoder", name, "--layers", 1, "--precision", precision, *options, "--json")
    report = json.loads(printed)
    return report["pieces"], report["seconds"]


def check(name: str, baseline: Baseline, texts: list[str], corpus: Path) -> bool:
    saved = corpus.with_name("states.safetensors")
    hare_encode(corpus, name, "f32", "-o", saved)
    states, differences = load_file(saved), []
    for index, text in enumerate(texts):
        found, expected = states[str(index)], baseline.token_states(text)
        if found.shape != expected.shape:
            print(f"{name}: shape {list(found.shape)}, not {list(expected.shape)}, for {text[:40]!r}")
            return False
        differences.append((found - expected)[~expected.isnan()].abs())
    # Unlike Python's max, this one keeps a NaN from hare, which then fails.
    largest = torch.cat(differences).max().item()
    print(f"{name}: largest difference {largest:.1e} over {len(texts)} documents")
    return largest <= TOLERANCE


def race(name: str, baseline: Baseline, texts: list[str], corpus: Path, rounds: int) -> None:
    pieces, batch_size = sum(map(baseline.pieces, texts)), baseline.best_batch_size(texts)
    seconds: dict[str, list[float]] = {"PyTorch f32": [], "hare f32": [], "hare int8": []}
    # Taking turns, and comparing within a round, cancels drift in the machine's speed.
    for _ in range(rounds):
        seconds["PyTorch f32"].append(timed(baseline.encode, texts, batch_size)[0])
        for precision in ("f32", "int8"):
            read, taken = hare_encode(corpus, name, precision)
            if read != pieces:
                sys.exit(f"{name}: hare read {read} pieces and PyTorch {pieces}, so their times do not compare")
            seconds[f"hare {precision}"].append(taken)

    print(f"{name}: {len(texts)} documents, {pieces} pieces, PyTorch in batches of {batch_size}")
    for side, times in seconds.items():
        ratio = median(theirs / own for theirs, own in zip(seconds["PyTorch f32"], times, strict=True))
        print(f"  {side:<12}{pieces / median(times):>9.0f} pieces/s {ratio:>6.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines")
    parser.add_argument("--encoders", nargs="+", default=ENCODERS, help="hub names or folders")
    parser.add_argument("--documents", type=positive, default=40, help="the most to use (default: 40)")
    parser.add_argument("--check", action="store_true", help=f"compare states, and fail above {TOLERANCE}")
    arguments = parse_arguments(parser)
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]

    candidates, agrees = [record["text"] for record in read_corpus(arguments.corpus)], True
    for name in arguments.encoders:
        baseline = Baseline(name)
        texts = list(islice(filter(baseline.reads_whole, candidates), arguments.documents))
        if not texts:
            sys.exit(f"no document in {arguments.corpus} is a single line of at most {WINDOW} pieces")
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Path(scratch) / "corpus.jsonl"
            corpus.write_text("".join(json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts)))
            if arguments.check:
                agrees &= check(name, baseline, texts, corpus)
            else:
                race(name, baseline, texts, corpus, arguments.rounds)
    sys.exit(0 if agrees else 1)


if __name__ == "__main__":
    main()
