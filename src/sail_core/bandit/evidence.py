"""A bandit's beliefs as columns that can be updated in place, and how they age."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sail_core.bandit.arguments import require_between
from sail_core.bandit.belief import Belief, Values, fade
from sail_core.bandit.policies import Posteriors
from sail_core.bandit.protocol import Policy, is_built_in


class Evidence:
    """Counts by position, with each posterior's parameters kept ready for a policy to read.

    The parameters are always recomputed as prior plus counts, exactly as `Belief` does it, so a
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
        posteriors = np.array([[b.alpha for b in beliefs], [b.beta for b in beliefs]])
        # Two views of the same memory: one quick to write a float to, one for the policy.
        self._alpha, self._beta = posteriors[0].data, posteriors[1].data
        self.posteriors = policy._view(posteriors) if is_built_in(policy) else posteriors
        backgrounds = [belief.background for belief in beliefs]
        self.background = backgrounds if any(backgrounds) else []
        self.steps = sum(self.successes) + sum(self.failures)

    def learn(self, position: int, won: float, lost: float) -> None:
        prior = self.priors[position]
        self.successes[position] = successes = self.successes[position] + won
        self.failures[position] = failures = self.failures[position] + lost
        self._alpha[position] = prior.alpha + successes
        self._beta[position] = prior.beta + failures
        self.steps += won + lost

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
            for position, prior in enumerate(self.priors):
                self._alpha[position] = prior.alpha + self.successes[position]
                self._beta[position] = prior.beta + self.failures[position]

    def weight(self, at: Values) -> Values:
        """What is left by now of a reward earned at that time, however late it was reported."""
        assert self.now is not None
        return fade(self.now - at, self.half_life)

    def subset(self, positions: Sequence[int]) -> tuple[Posteriors, list[float], float]:
        """The alphas, betas, backgrounds and steps of these arms alone."""
        alpha, beta, steps = [], [], 0.0
        for position in positions:
            alpha.append(self._alpha[position])
            beta.append(self._beta[position])
            steps += self.successes[position] + self.failures[position]
        return (alpha, beta), self.background and [self.background[i] for i in positions], steps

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
