"""The network of `sail_core.readers.heads`, in PyTorch, and how it is fitted."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import AveragedModel

from sail_core.readers.heads import HEADS
from sail_core.readers.passage import Passage
from sail_core.readers.spans import sentences
from training.reader.examples import Example

FEATURES = 192
HIDDEN = 192
EPOCHS = 5
BATCH = 96
# The heads whose misses cost more than their false alarms, or that have few examples.
_FAVOURED = torch.tensor(
    [2.0 if head in {"claim", "objects", "retracts", "pushback"} else 1.0 for head in HEADS]
)


@dataclass(frozen=True)
class Batch:
    tokens: Tensor
    """A padded block of vectors for each sentence."""
    sizes: Tensor
    cues: Tensor
    part: Tensor
    """For each sentence, the row of `targets` that it answers to."""
    targets: Tensor
    weights: Tensor


class Network(nn.Module):
    def __init__(self, width: int, cues: int) -> None:
        super().__init__()
        self.token = nn.Linear(width, FEATURES)
        self.hidden = nn.Linear(width + 2 * FEATURES + cues, HIDDEN)
        self.output = nn.Linear(HIDDEN, len(HEADS))
        nn.init.constant_(self.output.bias, -3)

    def forward(self, batch: Batch) -> Tensor:
        """A part's score is that of its highest sentence, just as the reader takes it."""
        tokens, sizes = batch.tokens.float(), batch.sizes[:, None]
        tokens *= self._drop(torch.ones(len(tokens), 1, tokens.shape[2]), 0.15)
        present = (torch.arange(tokens.shape[1]) < sizes)[..., None]
        features = self.token(tokens).relu() * present
        pooled = torch.cat([tokens.sum(1) / sizes, features.sum(1) / sizes, features.max(1)[0]], 1)
        hidden = self.hidden(torch.cat([self._drop(pooled, 0.2), batch.cues], 1)).relu()
        scores = self.output(self._drop(hidden, 0.2))
        part = batch.part[:, None].expand_as(scores)
        return torch.zeros_like(batch.targets).scatter_reduce(
            0, part, scores, "amax", include_self=False
        )

    def _drop(self, values: Tensor, share: float) -> Tensor:
        return nn.functional.dropout(values, share, self.training)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {}
        for name, layer in self.named_children():
            arrays[name] = layer.weight.detach().numpy().T.astype(np.float16, order="C")
            arrays[f"{name}_bias"] = layer.bias.detach().numpy().astype(np.float16)
        return arrays


def fit(read: list[tuple[Example, Passage]], seed: int = 0) -> dict[str, np.ndarray]:
    """The network's weights, averaged over the later epochs. More epochs generalise worse."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    read = sorted(read, key=lambda pair: max(pair[1].sizes) * rng.uniform(0.7, 1.3))
    batches = [_batch(read[at : at + BATCH]) for at in range(0, len(read), BATCH)]
    network = Network(batches[0].tokens.shape[2], batches[0].cues.shape[1])
    mean = AveragedModel(network)
    optimiser = torch.optim.AdamW(network.parameters(), lr=2e-3, weight_decay=0.1, fused=True)
    for epoch in range(EPOCHS):
        for step, batch in enumerate(rng.sample(batches, len(batches))):
            loss = nn.functional.binary_cross_entropy_with_logits(
                network(batch), batch.targets, batch.weights, reduction="sum", pos_weight=_FAVOURED
            )
            optimiser.zero_grad()
            (loss / BATCH).backward()
            optimiser.step()
            if epoch >= EPOCHS // 2 and step % 10 == 0:
                mean.update_parameters(network)
    return mean.module.arrays()


def _batch(read: list[tuple[Example, Passage]]) -> Batch:
    blocks, part, targets, weights = [], [], [], []
    for example, passage in read:
        counts = [len(sentences(text)) for text, _ in example.parts]
        if len(counts) == 1:
            counts = [len(passage.sizes)]
        blocks += torch.from_numpy(passage.tokens).split(passage.sizes)
        for count, (_, labels) in zip(counts, example.parts, strict=True):
            part += [len(targets)] * count
            targets.append([labels.get(head, 0.0) for head in HEADS])
            weights.append([example.weight * (head in labels) for head in HEADS])
    return Batch(
        tokens=pad_sequence(blocks, batch_first=True),
        sizes=torch.tensor([*map(len, blocks)]),
        cues=torch.from_numpy(np.concatenate([passage.cues for _, passage in read])),
        part=torch.tensor(part),
        targets=torch.tensor(targets),
        weights=torch.tensor(weights),
    )


def lines_up(example: Example, passage: Passage) -> bool:
    """Whether each sentence of the passage can be traced to one part of the example."""
    expected = sum(len(sentences(text)) for text, _ in example.parts)
    return passage.complete and expected == len(passage.sizes)
