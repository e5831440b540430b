"""Times `hare train --preset fast` and `hare predict` against the same network, batched in PyTorch.

hare's times are of whole commands. PyTorch's leave out imports, calibration, and saving or loading any result.
"""

import argparse
import random
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import torch
from fast_features import Corpus
from fast_network import Network
from fast_training import Learner, draw_epoch, fit, predict
from harness import hare, parse_arguments, positive, read_corpus, timed

TRIAL_STEPS, TRIAL_PASSAGES = 4, 64


def choose_forms(corpus: Corpus) -> tuple[bool, bool]:
    """Whether packing beats padding, in training and in prediction. It depends on the lengths and on the build."""
    trial = list(islice(draw_epoch(corpus), TRIAL_STEPS))
    corpus.passages = corpus.passages[:TRIAL_PASSAGES]
    training, prediction = {}, {}
    for packed in (False, True):
        learner = Learner(packed)
        # The first calls also load PyTorch's lazy modules, which the timed rounds should not pay for.
        learner.step(corpus, trial[0])
        training[packed] = sum(timed(learner.step, corpus, batch)[0] for batch in trial)
        prediction[packed] = min(timed(predict, learner.average, corpus, packed)[0] for _ in range(2))
    return training[True] < training[False], prediction[True] < prediction[False]


def torch_train(train: Path, dev: Path, epochs: int, packed: tuple[bool, bool]) -> tuple[Network, float]:
    random.seed(1)
    torch.manual_seed(1)
    return fit(Learner(packed[0]), Corpus(read_corpus(train)), Corpus(read_corpus(dev)), epochs, packed[1])


def torch_predict(network: Network, corpus: Path, packed: bool) -> int:
    """The number of tokens scored."""
    return sum(map(len, predict(network, Corpus(read_corpus(corpus)), packed)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.jsonl and dev.jsonl")
    parser.add_argument("--epochs", type=positive, default=3, help="neither side stops early (default: 3)")
    arguments = parse_arguments(parser)
    train, dev, epochs = arguments.corpus / "train.jsonl", arguments.corpus / "dev.jsonl", arguments.epochs
    recipe = ["--preset", "fast", "--epochs", epochs, "--patience", epochs, "--seeds", 1]

    packed = choose_forms(Corpus(read_corpus(train)))
    seconds: dict[str, list[tuple[float, float]]] = {"train": [], "predict": []}
    # Taking turns, and comparing within a round, cancels drift in the machine's speed.
    for _ in range(arguments.rounds):
        with tempfile.TemporaryDirectory() as scratch:
            model, scores = Path(scratch) / "model", Path(scratch) / "scores.json"
            own, _ = timed(hare, "train", train, "--dev", dev, *recipe, "-o", model)
            theirs, (network, f2) = timed(torch_train, train, dev, epochs, packed)
            seconds["train"].append((theirs, own))
            own, _ = timed(hare, "predict", model, train, "-o", scores)
            theirs, tokens = timed(torch_predict, network, train, packed[1])
            seconds["predict"].append((theirs, own))

    # The F2 shows that the baseline really learns.
    print(f"{tokens} tokens, epochs: {epochs}, PyTorch's dev F2: {f2:.3f}")
    for (task, pairs), is_packed in zip(seconds.items(), packed, strict=True):
        theirs, own = (median(side) for side in zip(*pairs, strict=True))
        ratio, form = median(pair[0] / pair[1] for pair in pairs), "packed" if is_packed else "padded"
        print(f"  {task:<8} PyTorch ({form}) {theirs:>7.2f} s   hare {own:>7.2f} s {ratio:>6.2f}x")


if __name__ == "__main__":
    main()
