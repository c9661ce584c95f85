"""What the default reader has learned: a tuning of its encoder, and the heads that read it.

`python -m training` fits both, and writes them to one file in this package.
"""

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
HEADS = (*HARMS, *ACTS, "claim", "position", "question", "substance")
FILE = "weights.npz"

LEVELS = 64
"""The encoder's weights are whole numbers up to this size. Larger ones overflow on some CPUs."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Weights:
    digest: str
    changes: dict[int, tuple[Floats, Floats]]
    """For each matrix of the encoder, by its place in the file, two thin factors of its change."""
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def shipped(cls) -> Self:
        """The weights that come with the package."""
        return cls.from_bytes(files(__package__).joinpath(FILE).read_bytes())

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        with np.load(BytesIO(saved)) as archive:
            places = archive["places"].tolist()
            arrays = {name: array.astype(np.float32) for name, array in archive.items()}
        del arrays["places"]
        changes = {at: (arrays.pop(f"down{at}"), arrays.pop(f"up{at}")) for at in places}
        return cls(digest=sha256(saved).hexdigest(), changes=changes, **arrays)

    def tune(self, model: bytes) -> bytes:
        """The published model with our changes added. Its size and its speed stay the same.

        The model is pinned by its digest, so each matrix is always at the same place in it.
        """
        tuned = bytearray(model)
        for at, (down, up) in self.changes.items():
            change = np.rint(down @ up)
            matrix = np.frombuffer(tuned, np.int8, change.size, at).reshape(change.shape)
            matrix[:] = np.clip(matrix + change, -LEVELS, LEVELS)
        return bytes(tuned)

    def outputs(self, passage: Passage, tokens: Floats) -> Floats:
        """A row for each sentence: a probability for each of `HEADS`, and then its traits.

        Pooling takes the maximum as well as the mean, so a few harmful words count however much
        harmless text surrounds them.
        """
        starts, sizes = passage.starts, np.array(passage.sizes, np.float32)[:, None]
        means, peaks = np.add.reduceat(tokens, starts) / sizes, np.maximum.reduceat(tokens, starts)
        pooled = np.concatenate([means, peaks, passage.cues], axis=1)
        # A row at a time, since BLAS starts threads for more, and they cost more than they save.
        hidden = np.maximum((pooled[:, None] @ self.hidden)[:, 0] + self.hidden_bias, 0)
        chances: Floats = 0.5 + 0.5 * np.tanh((hidden @ self.output + self.output_bias) / 2)
        return chances
