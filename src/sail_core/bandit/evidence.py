"""A bandit's beliefs as columns that can be updated in place, and how they age."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sail_core.bandit.arguments import require_between
from sail_core.bandit.belief import Belief, Values, fade
from sail_core.bandit.policies import Terms
from sail_core.bandit.protocol import Policy, checked_pick, is_built_in


class Evidence:
    """Counts by position, with the terms that a built-in policy scores kept ready.

    The terms are always recomputed from prior plus counts, exactly as `Belief` does it, so a
    choice, its reported probability and a reloaded copy all see the same floats.
    """

    def __init__(
        self,
        beliefs: Sequence[Belief],
        policy: Policy,
        half_life: float | None,
        now: float | None = None,
    ) -> None:
        if half_life is not None:
            half_life = require_between("half_life", half_life, 1e-9, 1e30)
        self.policy, self.half_life, self.now = policy, half_life, now
        self.priors = [belief.prior for belief in beliefs]
        self.successes = [belief.successes for belief in beliefs]
        self.failures = [belief.failures for belief in beliefs]
        self._formula = policy if is_built_in(policy) else None
        self._uniform = self._formula._uniform() if self._formula else 0.0
        self._terms = self._table(range(len(beliefs)))
        backgrounds = [belief.background for belief in beliefs]
        self.background = backgrounds if any(backgrounds) else []
        self.steps = sum(self.successes) + sum(self.failures)

    def pick(self, rng: np.random.Generator, among: Sequence[int] | None = None) -> int:
        """The position that the policy chooses, from all of them or only from `among`."""
        if among is None and self._formula:
            return self._formula._pick(self._terms, self.background, self.steps, self._uniform, rng)
        among = range(len(self.priors)) if among is None else among
        if not self._formula:
            return among[checked_pick(self.policy, [*map(self.belief, among)], rng)]
        background = self.background and [self.background[i] for i in among]
        steps = sum(self.successes[i] + self.failures[i] for i in among)
        return among[self._formula._pick(self._table(among), background, steps, self._uniform, rng)]

    def learn(self, position: int, won: float, lost: float) -> None:
        self.successes[position] = successes = self.successes[position] + won
        self.failures[position] = failures = self.failures[position] + lost
        self.steps += won + lost
        if self._formula:
            prior, terms = self.priors[position], self._terms
            terms[0][position], terms[1][position] = self._formula._terms(
                prior.alpha + successes, prior.beta + failures
            )

    def age(self, now: float) -> None:
        """Move the clock on to `now`, if that is later. The counts shrink; the priors do not."""
        if self.half_life is None or (self.now is not None and now <= self.now):
            return
        then, self.now = self.now, now
        if then is not None:
            weight = self.weight(then)
            self.successes = [count * weight for count in self.successes]
            self.failures = [count * weight for count in self.failures]
            self.steps *= weight
            self._terms = self._table(range(len(self.priors)))

    def weight(self, at: Values) -> Values:
        """What is left by now of a reward earned at that time, however late it was reported."""
        assert self.now is not None
        return fade(self.now - at, self.half_life)

    def _table(self, positions: Sequence[int]) -> Terms:
        alpha = [self.priors[i].alpha + self.successes[i] for i in positions]
        beta = [self.priors[i].beta + self.failures[i] for i in positions]
        return self._formula._table(alpha, beta) if self._formula else None

    def belief(self, position: int) -> Belief:
        return Belief(
            successes=self.successes[position],
            failures=self.failures[position],
            prior=self.priors[position],
            background=self.background[position] if self.background else 0.0,
        )

    def beliefs(self) -> list[Belief]:
        return [self.belief(position) for position in range(len(self.priors))]

    def holding(self, beliefs: Sequence[Belief]) -> Evidence:
        """Other beliefs, on the same clock."""
        return Evidence(beliefs, self.policy, self.half_life, self.now)
