"""The small network that reads the encoder's vectors. `training/fit_reader.py` fits it."""

from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Self

import numpy as np

from sail_core.readers.encoder import Floats, unit
from sail_core.readers.passage import Passage

HARMS = ("distress", "abuse", "personal", "solicitation", "spoiler", "foreign")
ACTS = ("asks", "explains", "objects", "agrees", "retracts", "confused", "pushback")
HEADS = (*HARMS, *ACTS, "claim", "question", "substance")
WEIGHTS = "heads.npz"

# BLAS starts threads for a larger product than a block's, and they cost more than they save.
_BLOCK = 4
_SHARPNESS = 25


@dataclass(frozen=True, kw_only=True, slots=True)
class Heads:
    """Finds features in each token, pools them over each sentence, and scores the sentence.

    Pooling takes the maximum as well as the mean, so a few harmful words count however much
    harmless text surrounds them.
    """

    digest: str
    token: Floats
    token_bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats
    harmful: Floats
    """A column for each prototype: the direction of a cluster of harmful examples."""
    harmless: Floats

    @classmethod
    def shipped(cls) -> Self:
        """The heads that come with the package."""
        return cls.from_bytes(files(__package__).joinpath(WEIGHTS).read_bytes())

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        with np.load(BytesIO(saved)) as arrays:
            weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        for name in ("harmful", "harmless"):
            weights[name] = np.ascontiguousarray(unit(weights[name]).T)
        return cls(digest=sha256(saved).hexdigest(), **weights)

    def chances(self, passage: Passage) -> Floats:
        """A row for each sentence, with a probability for each of `HEADS`."""
        tokens, starts = passage.tokens, passage.starts
        features = np.maximum(_product(tokens, self.token) + self.token_bias, 0)
        sizes = np.array(passage.sizes, np.float32)[:, None]
        pooled = np.concatenate(
            [
                passage.means,
                np.add.reduceat(features, starts) / sizes,
                np.maximum.reduceat(features, starts),
                passage.cues,
            ],
            axis=1,
        )
        hidden = np.maximum((pooled[:, None] @ self.hidden)[:, 0] + self.hidden_bias, 0)
        chances: Floats = np.exp(-np.logaddexp(0, -hidden @ self.output - self.output_bias))
        return chances

    def resemblance(self, passage: Passage, sentence: int) -> float:
        """The log odds that a sentence is harmful, going by the prototypes nearest to it.

        The network is sure of itself on text unlike its examples, so the screen asks this too.
        """
        direction = _SHARPNESS * unit(passage.means[sentence])
        harmful, harmless = (np.exp(direction @ each) for each in (self.harmful, self.harmless))
        return float(np.log(harmful.sum() / harmless.sum()))


def _product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, a block of rows at a time."""
    count, width = rows.shape
    padded = np.zeros((count + -count % _BLOCK, width), np.float32)
    padded[:count] = rows
    return (padded.reshape(-1, _BLOCK, width) @ matrix).reshape(len(padded), -1)[:count]
