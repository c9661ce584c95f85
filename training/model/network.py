"""The reader's network in PyTorch, with the head that judges a pair by its traits."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sail_core.readers.weights import HEADS
from sail_core.rewards.acts import Act
from sail_core.rewards.heads import TRAITS
from training.model.batches import Batch
from training.model.encoder import Encoder, half

HIDDEN = 256
PAIR_HIDDEN = 128
_ANCHOR = 3.0
"""What it costs to move a text's vector, by which topics are matched, from the published one."""
# The heads whose misses cost more than their false alarms, or that have few examples.
_FAVOURED = torch.tensor(
    [2.0 if head in {"claim", "objects", "retracts", "pushback"} else 1.0 for head in HEADS]
)


class Network(nn.Module):
    def __init__(self, model: Path, sample: Batch) -> None:
        super().__init__()
        self.encoder = Encoder(model)
        width = 2 * sample.meanings.shape[1] + sample.cues.shape[1]
        self.reader = Head(width, HIDDEN, len(HEADS) + TRAITS)
        self.pair = Head(3 * TRAITS + sample.surface.shape[1], PAIR_HIDDEN, len(Act))
        nn.init.constant_(self.reader.output.bias[: len(HEADS)], -3)

    def losses(self, batch: Batch) -> Tensor:
        """Those of the reader's heads, of the pairs, and of the vectors' drift."""
        tokens = self.encoder(batch.ids, batch.positions, batch.text)
        pooled = [_pool(tokens, batch.sentence.flatten(), how) for how in ("mean", "amax")]
        outputs = self.reader(torch.cat([self._drop(torch.cat(pooled, 1)), batch.cues], 1))
        scores, traits = outputs.split([len(HEADS), TRAITS], 1)
        # A part's score is that of its highest sentence, just as the reader takes it.
        heads = batch.heads.loss(_pool(scores[batch.members], batch.parts, "amax"), _FAVOURED)
        earlier, reply = batch.sides @ (batch.shares @ (traits / 2).tanh())
        compared = self._drop(torch.cat([earlier, reply, earlier * reply], 1))
        acts = batch.acts.loss(self.pair(torch.cat([compared, batch.surface], 1)))
        meanings = _pool(tokens, batch.text.flatten(), "mean")
        drift = (1 - functional.cosine_similarity(meanings, batch.meanings)).sum()
        return torch.stack([heads, acts, _ANCHOR * drift]) / len(batch.texts)

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, 0.1, self.training)


class Head(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.output(functional.dropout(self.hidden(inputs).relu(), 0.1, self.training))

    def arrays(self) -> dict[str, np.ndarray]:
        layers = dict(self.named_children())
        weights = {name: half(layer.weight.T) for name, layer in layers.items()}
        return weights | {f"{name}_bias": half(layer.bias) for name, layer in layers.items()}


def _pool(rows: Tensor, groups: Tensor, how: str) -> Tensor:
    """A row for each group. Rows in the group -1 are left out."""
    pooled = torch.zeros(int(groups.max()) + 2, rows.shape[1])
    places = (groups + 1)[:, None].expand_as(rows)
    return pooled.scatter_reduce(0, places, rows, how, include_self=False)[1:]
