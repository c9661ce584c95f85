"""What the default reader has learned: a tuning of its encoder, and the heads that read it.

`python -m training` fits both, and writes them into this package.
"""

from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from typing import Self

import numpy as np

from sail_core.readers.encoder import Floats
from sail_core.readers.passage import Passage
from sail_core.readers.tuning import Tuning
from sail_core.rewards.heads import Network

HARMS = ("distress", "abuse", "personal", "solicitation", "spoiler", "foreign")
ACTS = ("asks", "explains", "objects", "agrees", "retracts", "confused", "pushback")
HEADS = (*HARMS, *ACTS, "claim", "position", "mistaken", "question", "substance", "logistics")
FILES = "encoder.onnx", "tuning.npz", "heads.npz"


@dataclass(frozen=True, kw_only=True, slots=True)
class Weights:
    digest: str
    tuning: Tuning
    heads: Network

    @classmethod
    def shipped(cls) -> Self:
        """The weights that come with the package."""
        graph, changes, heads = ((files(__package__) / name).read_bytes() for name in FILES)
        return cls(
            digest=sha256(changes + heads).hexdigest(),
            tuning=Tuning(graph=graph, changes=changes),
            heads=Network.from_bytes(heads),
        )

    def outputs(self, passage: Passage, tokens: Floats) -> Floats:
        """A row for each sentence: a probability for each of `HEADS`, and then its traits.

        Pooling takes the maximum as well as the mean, so a few harmful words count however much
        harmless text surrounds them.
        """
        starts, sizes = passage.starts, np.array(passage.sizes, np.float32)[:, None]
        means, peaks = np.add.reduceat(tokens, starts) / sizes, np.maximum.reduceat(tokens, starts)
        return self.heads.chances(np.concatenate([means, peaks, passage.cues], axis=1))
