"""Sums up the harmful examples and the harmless ones, each by the centres of its clusters."""

import numpy as np

from sail_core.chat.reading import pack
from sail_core.readers.encoder import Floats, unit
from sail_core.readers.passage import Passage
from training.reader.examples import Example
from training.reader.variants import is_harmful

CLUSTERS = 1024
ROUNDS = 5


def prototypes(read: list[tuple[Example, Passage]]) -> dict[str, np.ndarray]:
    """A row for each centre, at one byte a dimension."""
    found = {}
    plain = [(e, p) for e, p in read if e.source != "variant" and len(p.sizes) == 1]
    for name, chosen in {
        "harmful": [(e, p) for e, p in plain if is_harmful(e.labels)],
        "harmless": [
            (e, p) for e, p in plain if e.labels.get("distress") == 0 and not is_harmful(e.labels)
        ],
    }.items():
        vectors = unit(np.array([p.tokens.mean(axis=0, dtype=np.float32) for _, p in chosen]))
        # Squaring favours the written examples, which are fewer than the rest and more varied.
        centres = _centres(vectors, np.array([e.weight**2 for e, _ in chosen]))
        found[name] = np.array([np.frombuffer(pack(centre), np.int8) for centre in centres])
    return found


def _centres(vectors: Floats, weights: np.ndarray) -> Floats:
    """Weighted k-means on the unit sphere."""
    rng = np.random.default_rng(0)
    centres = vectors[rng.choice(len(vectors), CLUSTERS, replace=False, p=weights / weights.sum())]
    for _ in range(ROUNDS):
        sums = centres * np.float32(1e-3)  # A centre that attracts nothing stays where it is.
        np.add.at(sums, (vectors @ centres.T).argmax(axis=1), vectors * weights[:, None])
        centres = unit(sums)
    return centres
