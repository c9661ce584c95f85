"""Which turns get an outside score.

A bandit starves the arms that it has turned against, and those are the ones that an outside judge
has to see. So a turn is sampled in inverse proportion to its arm's chance of being drawn.
"""

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np

from sail_core.audit.log import Log
from sail_core.audit.sequential import Floats


def joint_chances(chances: Floats, rate: Floats | float) -> Floats:
    """Each arm's chance of being both drawn and sampled: min(p, τ), with τ to spend `rate`."""
    ordered = np.sort(chances, axis=1)
    left = np.reshape(rate, (-1, 1)) - (ordered.cumsum(axis=1) - ordered)
    level = (left / np.arange(chances.shape[1], 0, -1)).max(axis=1, keepdims=True)
    joint: Floats = np.minimum(chances, level)
    return joint


def sample(log: Log, *, rate: float, seed: int) -> Iterator[tuple[str, float]]:
    """The spoken turns to score, oldest first, each with the chance that it had of being picked.

    A turn's fate depends only on the seed and the turn, so a longer log extends the same sample.
    """
    inclusion: dict[str, float] = {}
    for ledger in log.ledgers:
        played = np.arange(ledger.drawn.size), ledger.drawn
        drawn, joint = ledger.chances[played], joint_chances(ledger.chances, rate)[played]
        shares = np.divide(joint, drawn, out=np.ones_like(drawn), where=drawn > 0)
        inclusion.update(zip((d.fired.turn for d in ledger.draws), shares.tolist(), strict=True))
    for turn, draw in log.draws.items():
        if draw.heard and lot("sample", seed, turn) < inclusion[turn]:
            yield turn, inclusion[turn]


def lot(*key: object) -> float:
    """A number between 0 and 1, exclusive, that is the same for this key on any machine."""
    digest = blake2b("\0".join(map(str, key)).encode(), digest_size=6).digest()
    return (int.from_bytes(digest) + 0.5) / 2**48
