"""Which turns get an outside score.

A bandit starves the arms that it has turned against, and those are the ones that an outside judge
has to see. So a turn is sampled in inverse proportion to its arm's chance of being drawn.
"""

from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from sail_core.audit.ledger import Draw
from sail_core.audit.log import Log
from sail_core.audit.sequential import Floats


def joint_chances(chances: Floats, rate: Floats | float) -> Floats:
    """Each arm's chance of being both drawn and sampled: min(p, τ), with τ to spend `rate`."""
    ordered = np.sort(chances, axis=1)
    left = np.reshape(rate, (-1, 1)) - (ordered.cumsum(axis=1) - ordered)
    level = (left / np.arange(chances.shape[1], 0, -1)).max(axis=1, keepdims=True)
    joint: Floats = np.minimum(chances, level)
    return joint


class Inclusion(NamedTuple):
    """A turn's chance of being sampled."""

    chance: float
    least: float
    """The least that the chance could have been, had another arm been drawn."""


def inclusions(log: Log, *, rate: float, seed: int) -> Iterator[tuple[Draw, Inclusion]]:
    """The turns that the lot picks, oldest first, whether or not they can be scored.

    A turn's fate depends only on the seed, its id and its arm. So it is the same held or spoken,
    and a longer log extends the same sample.
    """
    own, least = np.zeros((2, len(log.events)))  # By the place of each turn's fire in the log.
    for ledger in log.ledgers:
        chances, joint = ledger.chances, joint_chances(ledger.chances, rate)
        shares = np.divide(joint, chances, out=np.ones_like(joint), where=chances > 0)
        own[ledger.opened] = shares[np.arange(ledger.drawn.size), ledger.drawn]
        least[ledger.opened] = shares.min(axis=1)
    for turn, draw in log.draws.items():
        if lot("sample", seed, turn) < (chance := own.item(draw.opened)):
            yield draw, Inclusion(chance, least.item(draw.opened))


def sample(log: Log, *, rate: float, seed: int) -> Iterator[tuple[str, float]]:
    """The turns to score, oldest first, each with the chance that it had of being picked."""
    for draw, inclusion in inclusions(log, rate=rate, seed=seed):
        if draw.heard or (draw.randomised and draw.rewards):
            yield draw.fired.turn, inclusion.chance


def lot(*key: object) -> float:
    """A number between 0 and 1, exclusive, that is the same for this key on any machine."""
    digest = blake2b("\0".join(map(str, key)).encode(), digest_size=6).digest()
    return (int.from_bytes(digest) + 0.5) / 2**48
