"""The published encoder with our changes added, laid out to run one text at a time."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

LEVELS = 64
"""The encoder's weights are whole numbers up to this size. Larger ones overflow on some CPUs."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Tuning:
    graph: bytes
    """An ONNX graph that lacks its large tensors."""
    changes: bytes
    """A NumPy archive: where each tensor is in the model's file, and two factors of its change."""

    def tensors(self, model: bytes) -> dict[str, NDArray[np.int8 | np.uint8]]:
        """What the graph lacks. The model is pinned by its digest, so its tensors never move."""
        with np.load(BytesIO(self.changes)) as saved:
            at, rows, columns = saved["words"].tolist()
            words = np.frombuffer(model, np.uint8, rows * columns, at).reshape(rows, columns)
            found: dict[str, NDArray[np.int8 | np.uint8]] = {str(at): words}
            for at in saved["places"].tolist():
                down, up = (saved[f"{side}{at}"].astype(np.float32) for side in ("down", "up"))
                change = np.rint(down @ up)
                matrix = np.frombuffer(model, np.int8, change.size, at).reshape(change.shape)
                found[str(at)] = np.clip(matrix + change, -LEVELS, LEVELS).astype(np.int8)
        return found
