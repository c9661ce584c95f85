"""One decision by a built-in policy, from terms that are kept ready between decisions."""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from sail_core.bandit.policies import Scoring

Terms: TypeAlias = Any
"""Every arm's first term, then every arm's second: two lists, or an array whose first axis is 2."""


def terms_of(policy: Scoring, alpha: Sequence[float], beta: Sequence[float]) -> Terms:
    """The arms' terms, as lists if they are few, since Python is then quicker than NumPy."""
    if len(alpha) > policy._few:
        return np.array(policy._terms(np.array(alpha), np.array(beta)))
    first, second = zip(*map(policy._terms, alpha, beta))  # noqa: B905 (they are pairs)
    return [[*first], [*second]]


class Scoreboard:
    """Some arms as a policy sees them."""

    __slots__ = ("background", "few", "policy", "steps", "terms", "uniform")

    def __init__(
        self, policy: Scoring, terms: Terms, background: Sequence[float], steps: float
    ) -> None:
        self.policy, self.uniform, self.few = policy, policy._uniform(), type(terms) is list
        self.terms, self.steps = terms, steps
        self.background = background if any(background) else ()

    def among(self, positions: Sequence[int], steps: float) -> Scoreboard:
        """These arms alone, which have had `steps` rewards between them."""
        if self.few:
            first, second = self.terms
            terms = [[first[i] for i in positions], [second[i] for i in positions]]
        else:
            terms = self.terms.take(positions, axis=1)
        background = self.background and [self.background[i] for i in positions]
        return Scoreboard(self.policy, terms, background, steps)

    def pick(self, rng: np.random.Generator) -> int:
        """The position of the chosen arm."""
        if self.uniform and rng.random() < self.uniform:
            return int(rng.random() * len(self.terms[0]))
        if self.few:
            scores = self.policy._score_few(self.terms, self.steps, rng)
            if self.background:
                scores = [*map(sub, scores, self.background)]
            top = max(scores)
            if scores.count(top) == 1:
                return scores.index(top)
            leaders: Any = [arm for arm, score in enumerate(scores) if score == top]
        else:
            many = self.policy._score(self.terms, self.steps, rng)
            if self.background:
                many = many - self.background
            (leaders,) = (many == many[many.argmax()]).nonzero()
        return int(leaders[int(rng.random() * len(leaders)) if len(leaders) > 1 else 0])
