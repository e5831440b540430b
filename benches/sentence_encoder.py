"""Times the sentence encoder against ONNX Runtime in int8, natively and in the page, and checks its vectors."""

import argparse
import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import TypeAlias

import numpy as np
import torch
from harness import hare, parse_arguments, positive, print_table, read_corpus, require, write_corpus
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerBase

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ONNX = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
WEB_FILES = ("ort.wasm.min.js", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm")
QUERY = "either side can walk away without a reason"
WINDOW = 256
WORD = re.compile("[A-Za-z]+")
HERE = Path(__file__).resolve().parent

Floats: TypeAlias = NDArray[np.float32]

# In a process of its own, whose processor can be masked. It is given the pieces, and its quickest way counts.
ONNX_RUNTIME = """
import json, sys, time
from concurrent.futures import ThreadPoolExecutor
import numpy as np, onnxruntime
folder, threads = sys.argv[1], int(sys.argv[2])
pieces = sorted(json.load(open(folder + "/job.json"))["pieces"], key=len)
def batch(rows):
    ids = np.array([row + [0] * (len(rows[-1]) - len(row)) for row in rows])
    return {"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64), "token_type_ids": 0 * ids}
def seconds(size, callers):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads // callers
    session = onnxruntime.InferenceSession(folder + "/model.onnx", options)
    batches = [batch(pieces[start : start + size]) for start in range(0, len(pieces), size)]
    session.run(None, batches[-1])
    start = time.perf_counter()
    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(lambda inputs: session.run(None, inputs), batches))
    return time.perf_counter() - start
print(min(seconds(size, callers) for size, callers in {(1, threads), (4, threads), (4, 1)}))
"""


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def passages(corpus: Path, count: int, tokenizer: PreTrainedTokenizerBase) -> list[str]:
    """Paragraphs from all through the corpus, which are one passage to HARE and one window to the model."""
    lines = (" ".join(line.split()) for record in read_corpus(corpus) for line in record["text"].splitlines())
    texts = list(dict.fromkeys(line for line in lines if len(WORD.findall(line)) >= 12 and len(line.encode()) <= 1100))
    spread = texts[:: max(1, len(texts) // (2 * count))]
    return [text for text in spread if len(tokenizer(text)["input_ids"]) <= WINDOW][:count]


@torch.inference_mode()
def reference_vectors(pieces: list[list[int]]) -> Floats:
    model = AutoModel.from_pretrained(ENCODER, dtype=torch.float32).eval()
    return np.stack([model(torch.tensor([ids])).last_hidden_state[0].mean(0).numpy() for ids in pieces])


def cosines(found: Floats, expected: Floats) -> Floats:
    return (found * expected).sum(1) / np.linalg.norm(found, axis=1) / np.linalg.norm(expected, axis=1)


def race_natively(
    folder: Path, threads: int, rounds: int, through: list[str]
) -> tuple[list[tuple[float, float]], Floats]:
    """Each round's seconds for HARE and for ONNX Runtime, and HARE's vectors."""
    saved, times = folder / "vectors.safetensors", []
    for _ in range(rounds):
        options = ["--encoder", ENCODER, "--pooled", "--json", "-o", str(saved)]
        own = json.loads(hare("encode", folder / "passages.jsonl", *options, through=through))["seconds"]
        times.append((own, float(output_of(*through, sys.executable, "-c", ONNX_RUNTIME, folder, threads))))
    vectors = load_file(saved)
    return times, np.concatenate([vectors[str(index)] for index in range(len(vectors))])


def page_vectors(lines: list[str], texts: list[str]) -> Floats:
    by_digest = {}
    for line in lines:
        _, _, width, rows = base64.b64decode(json.loads(line)["vectors"]).split(b"\n", 3)
        for row in np.frombuffer(rows, np.int8).reshape(-1, 8 + int(width)):
            by_digest[row[:8].tobytes()] = row[8:].astype(np.float32)
    return np.stack([by_digest[hashlib.sha256(text.encode()).digest()[8:16]] for text in texts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines, in English")
    parser.add_argument("--web", type=Path, help="the package onnxruntime-web, to time the page too")
    parser.add_argument("--avx2", action="store_true", help="also hide all newer instructions from both programs")
    parser.add_argument("--passages", type=positive, default=300, help="the most to use (default: 300)")
    arguments = parse_arguments(parser)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    texts = passages(arguments.corpus, arguments.passages, tokenizer)
    pieces = tokenizer(texts)["input_ids"]
    expected, total = reference_vectors(pieces), sum(map(len, pieces))
    print(f"{len(texts)} passages, {total} pieces")

    races, targets = {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_corpus(folder / "passages.jsonl", ({"text": text} for text in texts))
        (folder / "job.json").write_text(json.dumps({"pieces": pieces, "query": QUERY}))
        shutil.copy(hf_hub_download(*ONNX), folder / "model.onnx")
        races["Native"] = race_natively(folder, arguments.threads, arguments.rounds, [])
        if arguments.avx2:
            output_of(os.environ.get("CC", "cc"), "-shared", "-fPIC", HERE / "avx2_only.c", "-o", folder / "mask.so")
            masked = ["env", f"LD_PRELOAD={folder / 'mask.so'}"]
            races["Native, AVX2 alone"] = race_natively(folder, arguments.threads, arguments.rounds, masked)
        if arguments.web:
            for name in WEB_FILES:
                shutil.copy(arguments.web / "dist" / name, folder)
            (folder / "blank.html").write_text("<!doctype html>")
            hare("export", "--encoder", ENCODER, "-o", folder / "hare.html")
            script = HERE / "sentence_encoder.js"
            rounds = json.loads(output_of("node", script, folder, arguments.threads, arguments.rounds))
            races["Page"] = [(own["seconds"], own["onnx"]) for own in rounds], page_vectors(rounds[0]["lines"], texts)
            longest, loading = max(own["longest"] for own in rounds), median(own["loading"] for own in rounds)
            print(f"The page loads the model in {loading:.1f} s. Its main thread is held for at most {longest:.0f} ms.")
            targets["no task over 100 ms"] = longest <= 100

    rows = []
    for where, (times, vectors) in races.items():
        ratio, agreement = median(theirs / own for own, theirs in times), cosines(vectors, expected)
        speeds = [f"{total / median(side):,.0f}" for side in zip(*times, strict=True)]
        rows.append([where, *speeds, f"{ratio:.2f}", f"{agreement.mean():.4f}", f"{agreement.min():.4f}"])
        targets |= {f"{where}: as fast": ratio >= 1, f"{where}: a cosine of 0.99": agreement.min() >= 0.99}
    print_table(["Where", "HARE, pieces a second", "ONNX Runtime", "Ratio", "Mean cosine", "Least"], rows)
    require(targets)


if __name__ == "__main__":
    main()
