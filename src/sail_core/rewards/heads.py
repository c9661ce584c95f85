"""The small networks that judge a pair of readings. `python -m training` fits them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sail_core.chat.reading import Reading
from sail_core.rewards.comparison import measures
from sail_core.rewards.text.cues import CUES

Floats: TypeAlias = NDArray[np.float32]

TRAITS = 96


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
        return cls.from_bytes(files(__package__).joinpath(f"{name}.npz").read_bytes())

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        with np.load(BytesIO(saved)) as archive:
            return cls(**{key: array.astype(np.float32) for key, array in archive.items()})

    def chances(self, inputs: Floats) -> Floats:
        """The outputs for one row of inputs, or a row of them for each of several."""
        # A row at a time, since BLAS starts threads for more, and they cost more than they save.
        hidden = np.maximum((inputs[..., None, :] @ self.hidden)[..., 0, :] + self.hidden_bias, 0)
        scores = hidden @ self.output + self.output_bias
        return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def fitted_for(*readings: Reading) -> bool:
    """Whether they are all from the default reader, which the heads were fitted with."""
    return all(len(each.traits) == TRAITS for each in readings)


def surface(earlier: Reading, reply: Reading) -> Floats:
    """How the wordings of two texts compare, and the reply's stock phrases."""
    cues = {*reply.gist.cues}
    manner = [reply.confidence is not None, *(cue in cues for cue in CUES)]
    return np.array(measures(earlier, reply) + manner, np.float32)


def acts(earlier: Reading, reply: Reading) -> list[float]:
    """The head's output for each `Act`, given both texts' traits and their surface."""
    ours, theirs = (
        np.frombuffer(each.traits, np.uint8) / np.float32(127.5) - 1 for each in (earlier, reply)
    )
    inputs = np.concatenate([ours, theirs, ours * theirs, surface(earlier, reply)])
    chances: list[float] = Network.shipped("acts").chances(inputs).tolist()
    return chances
