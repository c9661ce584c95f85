"""Lays examples out as tensors. Short texts share a row, so little of the work is padding."""

from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor

from sail_core.chat.reading import Reading, pack
from sail_core.readers.default import default_encoder
from sail_core.readers.passage import Passage, encode, prepare
from sail_core.readers.spans import sentences
from sail_core.readers.weights import HEADS
from sail_core.rewards import stated_confidence
from sail_core.rewards.acts import Act
from sail_core.rewards.comparison import joined, sketch
from sail_core.rewards.heads import surface
from training.reader.examples import Example
from training.replies.examples import Pair

ROW = 96
"""The tokens in a row, and so the most in a text that is learned from."""
_START, _END = 101, 102
_STRESS = {"abuse": 2.0, "distress": 2.0, "mistaken": 2.0}
"""The heads that are hardest to learn count for more."""


@cache
def passage(text: str) -> Passage:
    return prepare(default_encoder(), text)


@cache
def untuned(*texts: str) -> Reading:
    """What is known of a text before the fit: its wording, and the published model's vector."""
    if len(texts) > 1:
        return reduce(joined, map(untuned, texts))
    [text] = texts
    vector = pack(encode(default_encoder(), passage(text)).sum(axis=0))
    return replace(sketch(text), vector=vector, confidence=stated_confidence(text))


def fits(text: str) -> bool:
    return passage(text).complete and len(passage(text).ids) <= ROW - 2


def lines_up(example: Example) -> bool:
    """Whether each sentence of the passage can be traced to one part of the example."""
    return sum(_sentence_counts(example)) == len(passage(example.text).sizes)


def _sentence_counts(example: Example) -> list[int]:
    return [len(sentences(text)) for text, _ in example.parts]


@dataclass(frozen=True)
class Targets:
    values: Tensor
    weights: Tensor

    def loss(self, scores: Tensor, favoured: Tensor | None = None) -> Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(
            scores, self.values, self.weights, reduction="sum", pos_weight=favoured
        )


class Batch:
    """Some examples and pairs. Each of their texts is encoded once."""

    def __init__(self, examples: list[Example], pairs: list[Pair]) -> None:
        said = [e.text for e in examples] + [t for p in pairs for t in (*p.earlier, *p.reply)]
        self.texts = sorted(dict.fromkeys(said), key=lambda text: -len(passage(text).ids))
        self._number = {text: n for n, text in enumerate(self.texts)}
        self._lay_out()
        self._label(examples)
        self._pair(pairs)

    def _lay_out(self) -> None:
        """Sets each token's id, position and text, and the sentence of those that are words."""
        rows: list[list[tuple[int, int, int, int]]] = []
        self._first, self.sizes, owners = [], [], []
        for n, each in enumerate(map(passage, self.texts)):
            self._first.append(len(self.sizes))
            within = np.repeat(np.arange(len(each.sizes)) + len(self.sizes), each.sizes).tolist()
            tokens = [*zip([_START, *each.ids, _END], [-1, *within, -1], strict=True)]
            row = next((row for row in rows if len(row) + len(tokens) <= ROW), None)
            if row is None:
                rows.append(row := [])
            row += [(id, at, n, sentence) for at, (id, sentence) in enumerate(tokens)]
            self.sizes += each.sizes
            owners += [n] * len(each.sizes)
        laid = torch.tensor([row + [(0, 0, -1, -1)] * (ROW - len(row)) for row in rows])
        self.ids, self.positions, self.text, self.sentence = laid.unbind(2)
        self.cues = torch.from_numpy(np.concatenate([passage(text).cues for text in self.texts]))
        self.shares = torch.zeros(len(self.texts), len(owners))
        """How much of each text each sentence is."""
        self.shares[owners, range(len(owners))] = torch.tensor(self.sizes).float()
        self.shares /= self.shares.sum(1, keepdim=True)
        self.meanings = torch.from_numpy(np.array([untuned(t).direction for t in self.texts]))

    def _label(self, examples: list[Example]) -> None:
        members, values, weights = [], [], []
        for example in examples:
            at = self._first[self._number[example.text]]
            for count, (_, labels) in zip(_sentence_counts(example), example.parts, strict=True):
                members += [(sentence, len(values)) for sentence in range(at, at + count)]
                values.append([labels.get(head, 0.0) for head in HEADS])
                weights.append([_STRESS.get(head, 1.0) * (head in labels) for head in HEADS])
                at += count
        self.members, self.parts = torch.tensor(members).unbind(1)
        """Each labelled sentence, and the row of `heads` that it answers to."""
        self.heads = Targets(torch.tensor(values), torch.tensor(weights))

    def _pair(self, pairs: list[Pair]) -> None:
        self.sides = torch.zeros(2, len(pairs), len(self.texts))
        """How much of each side of a pair each text is, as `joined` weighs them."""
        for n, pair in enumerate(pairs):
            for side, texts in enumerate((pair.earlier, pair.reply)):
                for text in texts:
                    self.sides[side, n, self._number[text]] += untuned(text).gist.words + 1
        self.sides /= self.sides.sum(2, keepdim=True)
        self.surface = torch.from_numpy(np.array([_surface(p.earlier, p.reply) for p in pairs]))
        self.acts = Targets(
            torch.tensor([[float(pair.labels.get(act, 0)) for act in Act] for pair in pairs]),
            torch.tensor([[pair.weight * (act in pair.labels) for act in Act] for pair in pairs]),
        )


@cache
def _surface(earlier: tuple[str, ...], reply: tuple[str, ...]) -> np.ndarray:
    return surface(untuned(*earlier), untuned(*reply))
