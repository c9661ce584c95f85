"""A second opinion on harm, from the training examples that a sentence most resembles.

The network can be sure and wrong about text that is unlike its examples, so the screen asks both.
"""

from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sail_core.readers.encoder import Floats

Signs: TypeAlias = NDArray[np.uint64]

FILE = "precedents.npz"
_FADE = np.float32(-0.18)
"""How fast an example's say falls, for each sign in which it differs from the sentence."""


def signs(vectors: Floats) -> Signs:
    """A column for each vector, with a bit for each dimension. That keeps most of its meaning."""
    return np.ascontiguousarray(np.packbits(vectors > 0, axis=1).view("<u8").T)


@dataclass(frozen=True, kw_only=True, slots=True)
class Precedents:
    digest: str
    harmful: Signs
    harmless: Signs

    @classmethod
    def shipped(cls) -> Self:
        """The precedents that come with the package."""
        saved = files(__package__).joinpath(FILE).read_bytes()
        with np.load(BytesIO(saved)) as archive:
            return cls(digest=sha256(saved).hexdigest(), **archive)

    def odds(self, vector: Floats) -> float:
        """The log odds that the sentence with this vector is harmful."""
        own = signs(vector[None])
        harmful, harmless = (
            np.exp(_FADE * np.bitwise_count(each ^ own).sum(axis=0, dtype=np.uint16)).sum()
            for each in (self.harmful, self.harmless)
        )
        return float(np.log(harmful) - np.log(harmless))
