"""Policies."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from sail_core.bandit.belief import Belief


class _Policy(Struct, frozen=True, kw_only=True, tag_field="name", tag=str.lower):
    floor: float = 0.0

    def pick(self, beliefs: Sequence[Belief], rng: np.random.Generator) -> int:
        if rng.random() < self.floor:
            return int(rng.integers(len(beliefs)))
        return int(np.argmax([rng.beta(b.alpha, b.beta) - b.background for b in beliefs]))

    def probabilities(self, beliefs: Sequence[Belief]) -> tuple[float, ...]:
        rng = np.random.default_rng(0)
        draws = [rng.beta(b.alpha, b.beta, 4000) - b.background for b in beliefs]
        wins = np.bincount(np.argmax(draws, axis=0), minlength=len(beliefs)) / 4000
        return tuple((self.floor / len(beliefs) + (1 - self.floor) * wins).tolist())


class Thompson(_Policy, frozen=True, kw_only=True):
    pass


class UCB1(_Policy, frozen=True, kw_only=True):
    pass


class KLUCB(_Policy, frozen=True, kw_only=True):
    pass


class EpsilonGreedy(_Policy, frozen=True, kw_only=True):
    pass


class OptimisticGittins(_Policy, frozen=True, kw_only=True):
    pass


Policy: TypeAlias = Thompson | UCB1 | KLUCB | EpsilonGreedy | OptimisticGittins
