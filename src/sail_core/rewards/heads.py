"""The small networks that judge a pair of readings. `training/fit_rewards.py` fits them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sail_core.chat.reading import Reading
from sail_core.rewards.comparison import measures
from sail_core.rewards.text.cues import CUES

Floats: TypeAlias = NDArray[np.float32]

WIDTH = 384
_UNUSED = (127, 223, 319)
"""MiniLM leaves these dimensions at zero, which tells its vectors from any others as wide."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Network:
    """One hidden layer, and a probability for each output."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    @cache
    def shipped(cls, name: str) -> Self:
        with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as saved:
            return cls(**{key: array.astype(np.float32) for key, array in saved.items()})

    def chances(self, inputs: Floats) -> list[float]:
        hidden = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        scores = hidden @ self.output + self.output_bias
        chances: list[float] = (0.5 + 0.5 * np.tanh(scores / 2)).tolist()
        return chances


def fitted_for(*readings: Reading) -> bool:
    """Whether they all have vectors from the encoder that the heads were fitted on."""
    return all(
        len(each.vector) == WIDTH and not any(each.vector[at] for at in _UNUSED)
        for each in readings
    )


def manner(reply: Reading) -> list[float]:
    """What a reply does, whatever it follows: the reader's findings, and its stock phrases."""
    cues = set(reply.gist.cues)
    return [
        reply.asks,
        reply.explains,
        reply.objects,
        reply.agrees,
        reply.confused,
        reply.substance,
        reply.clarity,
        reply.confidence is not None,
        *(cue in cues for cue in CUES),
    ]


def inputs(earlier: Reading, reply: Reading) -> Floats:
    """The reply's vector, less what it shares with the earlier text's, and then the rest."""
    point, said = earlier.direction, reply.direction
    rest = np.array(measures(earlier, reply) + manner(reply), np.float32)
    return np.concatenate([said - (said @ point) * point, rest])
