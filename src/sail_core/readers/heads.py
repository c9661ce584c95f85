"""The small network that reads the encoder's vectors. `training/fit_reader.py` fits it."""

from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Self

import numpy as np

from sail_core.readers.encoder import Floats
from sail_core.readers.passage import Passage

HARMS = ("distress", "abuse", "personal", "solicitation", "spoiler", "foreign")
ACTS = ("asks", "explains", "objects", "agrees", "retracts", "confused", "pushback")
HEADS = (*HARMS, *ACTS, "claim", "question", "substance")
WEIGHTS = "heads.npz"

# BLAS starts threads for a larger product than a block's, and they cost more than they save.
_BLOCK = 4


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

    @classmethod
    def shipped(cls) -> Self:
        """The heads that come with the package."""
        return cls.from_bytes(files(__package__).joinpath(WEIGHTS).read_bytes())

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        with np.load(BytesIO(saved)) as arrays:
            weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        return cls(digest=sha256(saved).hexdigest(), **weights)

    def chances(self, passage: Passage) -> Floats:
        """A row for each sentence, with a probability for each of `HEADS`."""
        tokens, starts = passage.tokens, passage.starts
        features = np.maximum(_product(tokens, self.token) + self.token_bias, 0)
        sizes = np.array(passage.sizes, np.float32)[:, None]
        pooled = np.concatenate(
            [
                np.add.reduceat(tokens, starts) / sizes,
                np.add.reduceat(features, starts) / sizes,
                np.maximum.reduceat(features, starts),
                passage.cues,
            ],
            axis=1,
        )
        hidden = np.maximum((pooled[:, None] @ self.hidden)[:, 0] + self.hidden_bias, 0)
        chances: Floats = 0.5 + 0.5 * np.tanh((hidden @ self.output + self.output_bias) / 2)
        return chances


def _product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, a block of rows at a time."""
    count, width = rows.shape
    padded = np.zeros((count + -count % _BLOCK, width), np.float32)
    padded[:count] = rows
    return (padded.reshape(-1, _BLOCK, width) @ matrix).reshape(len(padded), -1)[:count]
