"""Trains and runs the PyTorch network on the `fast` preset's schedule, after src/model/epoch.rs and training.rs."""

import copy
import random
from collections.abc import Iterator

import torch
from fast_features import BEGINS, GOES_ON, Corpus, Passage, batches
from fast_network import Network
from torch import Tensor

RATE, TABLE_RATE, WARM_UP_STEPS = 3e-3, 5 * 3e-3, 40
BATCH_TOKENS, LEAST_STEPS, EPOCH_TOKENS = 2048, 60, 300_000
AVERAGE_EVERY, AVERAGE_SHARE = 8, 0.06
PREDICTION_TOKENS = 4000


class Learner:
    def __init__(self, packed: bool) -> None:
        self.network, self.packed, self.steps = Network(), packed, 0
        self.average = copy.deepcopy(self.network).eval()
        dense = [parameter for name, parameter in self.network.named_parameters() if not name.startswith("subwords")]
        self.optimizers = [
            (torch.optim.Adam(dense, fused=True), RATE),
            (torch.optim.SparseAdam(list(self.network.subwords.parameters())), TABLE_RATE),
        ]

    def step(self, corpus: Corpus, batch: list[Passage]) -> None:
        self.steps += 1
        self.network.zero_grad()
        targets = torch.cat([passage.targets for passage in batch])
        torch.autograd.backward(torch.nn.functional.cross_entropy(self.network(corpus, batch, self.packed), targets))
        self._clip()
        for optimizer, rate in self.optimizers:
            optimizer.param_groups[0]["lr"] = rate * min(1, self.steps / WARM_UP_STEPS)
            optimizer.step()
        if self.steps % AVERAGE_EVERY == 0:
            share = max(AVERAGE_SHARE, 3 / (2 + self.steps // AVERAGE_EVERY))
            for average, current in zip(self.average.parameters(), self.network.parameters(), strict=True):
                average.detach().lerp_(current.detach(), share)

    def _clip(self) -> None:
        """To a norm of 1. clip_grad_norm_ refuses sparse gradients."""
        gradients = []
        for parameter in self.network.parameters():
            assert parameter.grad is not None
            if parameter.grad.is_sparse:
                parameter.grad = parameter.grad.coalesce()
            gradients.append(parameter.grad.values() if parameter.grad.is_sparse else parameter.grad)
        if (norm := torch.nn.utils.get_total_norm(gradients)) > 1:
            for gradient in gradients:
                gradient.div_(norm)


def draw_epoch(corpus: Corpus) -> Iterator[list[Passage]]:
    """Every passage with gold in it and a bounded sample of the rest, shuffled into batches."""
    relevant: list[Passage] = []
    others: list[Passage] = []
    for passage in random.sample(corpus.passages, len(corpus.passages)):
        (relevant if passage.targets.any() else others).append(passage)
    drawn = relevant + next(batches(others, max(EPOCH_TOKENS, sum(map(len, relevant))), len), [])
    random.shuffle(drawn)
    return batches(drawn, min(BATCH_TOKENS, sum(map(len, corpus.passages)) // LEAST_STEPS), len)


@torch.inference_mode()
def predict(network: Network, corpus: Corpus, packed: bool) -> list[Tensor]:
    """Each passage's probabilities, a row per token."""
    found: dict[int, Tensor] = {}
    # Passages of like length need little padding.
    by_length = sorted(enumerate(corpus.passages), key=lambda entry: len(entry[1]))
    for entries in batches(by_length, PREDICTION_TOKENS, lambda entry: len(entry[1])):
        indices, batch = zip(*entries, strict=True)
        probabilities = network(corpus, list(batch), packed).softmax(dim=1)
        found.update(zip(indices, probabilities.split([len(passage) for passage in batch]), strict=True))
    return [found[index] for index in range(len(found))]


def relevance(probabilities: Tensor) -> Tensor:
    return probabilities[:, BEGINS] + probabilities[:, GOES_ON]


def best_f2(corpus: Corpus, probabilities: list[Tensor]) -> float:
    targets = torch.cat([passage.targets for passage in corpus.passages])
    gold = (targets == BEGINS) | (targets == GOES_ON)
    right = gold[relevance(torch.cat(probabilities)).argsort(descending=True)].cumsum(0)
    return float((5 * right / (4 * gold.sum() + torch.arange(1, len(gold) + 1))).max())


def fit(learner: Learner, train: Corpus, dev: Corpus, epochs: int, predict_packed: bool) -> tuple[Network, float]:
    """The averaged weights of the epoch that did best on dev, and their F2."""
    best = (learner.average, -1.0)
    for _ in range(epochs):
        for batch in draw_epoch(train):
            learner.step(train, batch)
        figure = best_f2(dev, predict(learner.average, dev, predict_packed))
        if figure > best[1]:
            best = (copy.deepcopy(learner.average), figure)
    return best
