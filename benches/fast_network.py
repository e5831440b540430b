"""The `fast` preset's network in PyTorch, after src/model/sequence.rs and subwords.rs."""

import torch
from fast_features import FORM_ROWS, SPELLING_ROWS, Corpus, Passage
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

SPELLING_WIDTH, FORM_WIDTH = 48, 32
HIDDEN, CLASSES = 96, 4
DROPOUT, HIDE_WORD, HIDE_SPELLING = 0.4, 0.25, 0.1


class Subwords(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.spelling = nn.Parameter(torch.zeros(SPELLING_ROWS, SPELLING_WIDTH))
        self.form = nn.Parameter(torch.zeros(FORM_ROWS, FORM_WIDTH))

    def forward(self, corpus: Corpus, batch: list[Passage]) -> Tensor:
        distinct, rows = torch.unique(torch.cat([passage.words for passage in batch]), return_inverse=True)
        word = functional.embedding(corpus.whole[distinct], self.spelling, sparse=True).index_select(0, rows)
        gram = self._grams(corpus, distinct).index_select(0, rows)
        if self.training:
            spelled = torch.rand(len(rows), 1) >= HIDE_SPELLING
            word, gram = word * (spelled & (torch.rand(len(rows), 1) >= HIDE_WORD)), gram * spelled
        shape = self._form(corpus.shapes[distinct]).index_select(0, rows)
        place = self._form(torch.cat([passage.places for passage in batch]))
        return torch.cat([word, gram, shape + place], dim=1)

    def _grams(self, corpus: Corpus, words: Tensor) -> Tensor:
        counts = corpus.gram_counts[words]
        offsets = counts.cumsum(0) - counts
        shifts = (corpus.gram_starts[words] - offsets).repeat_interleave(counts)
        grams = corpus.grams[shifts + torch.arange(len(shifts))]
        sums = functional.embedding_bag(grams, self.spelling, offsets, mode="sum", sparse=True)
        return sums * counts.rsqrt()[:, None]

    def _form(self, bags: Tensor) -> Tensor:
        return functional.embedding_bag(bags, self.form, mode="sum", sparse=True).div(bags.shape[1] ** 0.5)


class BiLstm(nn.Module):
    """One LSTM per direction, so that padding always trails and the padded form gives the packed form's states."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(inputs, size) for _ in range(2))
        for name, parameter in self.named_parameters():
            if "bias" in name:
                nn.init.zeros_(parameter)
            if "bias_ih" in name:
                nn.init.ones_(parameter[size : 2 * size])  # forget gates start open

    def forward(self, x: Tensor, lengths: Tensor, packed: bool) -> Tensor:
        """`x` holds the sequences end to end, and so does the result."""
        sorted_lengths, order = lengths.sort(descending=True)
        ends = lengths.cumsum(0)[order]
        times = torch.arange(int(sorted_lengths[0]))[:, None]
        running = times < sorted_lengths
        sides = []
        for lstm, grid in zip(self.directions, (ends - sorted_lengths + times, ends - 1 - times), strict=True):
            rows = grid[running]
            if packed:
                states = lstm(PackedSequence(x.index_select(0, rows), running.sum(dim=1)))[0].data
                sources = rows.argsort()
            else:
                padded = x.index_select(0, (grid * running).flatten()).view(*grid.shape, -1)
                states = lstm(padded)[0].flatten(0, 1)
                sources = running.flatten().nonzero()[rows.argsort(), 0]
            sides.append(states.index_select(0, sources))
        return torch.cat(sides, dim=1)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.subwords = Subwords()
        self.tokens = BiLstm(2 * SPELLING_WIDTH + FORM_WIDTH, HIDDEN)
        self.sentences = BiLstm(2 * HIDDEN, HIDDEN // 2)
        self.from_token = nn.Linear(2 * HIDDEN, CLASSES)
        self.from_sentence = nn.Linear(HIDDEN, CLASSES)

    def forward(self, corpus: Corpus, batch: list[Passage], packed: bool) -> Tensor:
        """One row of logits per token."""
        x = self._drop(self.subwords(corpus, batch))
        states = self._drop(self.tokens(x, torch.tensor([len(passage) for passage in batch]), packed))

        lengths = torch.tensor([length for passage in batch for length in passage.sentences])
        sentence_of = torch.repeat_interleave(lengths)
        means = torch.zeros(len(lengths), 2 * HIDDEN).index_add(0, sentence_of, states) / lengths[:, None]
        context = self._drop(self.sentences(means, torch.tensor([len(passage.sentences) for passage in batch]), packed))
        logits: Tensor = self.from_token(states) + self.from_sentence(context).index_select(0, sentence_of)
        return logits

    def _drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, DROPOUT, self.training)
