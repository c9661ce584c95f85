"""A bandit's beliefs as columns that can be updated in place, and how they age."""

from __future__ import annotations

from collections.abc import Sequence
from operator import add

import numpy as np

from sail_core.bandit.arguments import require_between
from sail_core.bandit.belief import Belief, Values, fade
from sail_core.bandit.policies import Scoring
from sail_core.bandit.protocol import Policy, checked_pick, is_built_in
from sail_core.bandit.scoreboard import Scoreboard, Terms, terms_of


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
        self.backgrounds = [belief.background for belief in beliefs]
        self._alpha = [prior.alpha for prior in self.priors]
        self._beta = [prior.beta for prior in self.priors]
        self.board: Scoreboard | None = None
        """There is none for a user's own policy, which is given `Belief`s."""
        if is_built_in(policy):
            steps = sum(self.successes) + sum(self.failures)
            self.board = Scoreboard(policy, self._terms(policy), self.backgrounds, steps)

    def pick(self, among: Sequence[int], rng: np.random.Generator) -> int:
        """The position that the policy chooses from these."""
        if self.board:
            steps = 0.0
            for position in among:
                steps += self.successes[position] + self.failures[position]
            return among[self.board.among(among, steps).pick(rng)]
        return among[checked_pick(self.policy, [*map(self.belief, among)], rng)]

    def learn(self, position: int, won: float, lost: float) -> None:
        self.successes[position] = successes = self.successes[position] + won
        self.failures[position] = failures = self.failures[position] + lost
        if board := self.board:
            terms = board.terms
            board.steps += won + lost
            terms[0][position], terms[1][position] = board.policy._terms(
                self._alpha[position] + successes, self._beta[position] + failures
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
            if board := self.board:
                board.terms, board.steps = self._terms(board.policy), board.steps * weight

    def weight(self, at: Values) -> Values:
        """What is left by now of a reward earned at that time, however late it was reported."""
        assert self.now is not None
        return fade(self.now - at, self.half_life)

    def _terms(self, policy: Scoring) -> Terms:
        alpha, beta = (
            [*map(add, self._alpha, self.successes)],
            [*map(add, self._beta, self.failures)],
        )
        return terms_of(policy, alpha, beta)

    def belief(self, position: int) -> Belief:
        return Belief(
            successes=self.successes[position],
            failures=self.failures[position],
            prior=self.priors[position],
            background=self.backgrounds[position],
        )

    def beliefs(self) -> list[Belief]:
        return [self.belief(position) for position in range(len(self.priors))]

    def holding(self, beliefs: Sequence[Belief]) -> Evidence:
        """Other beliefs, on the same clock."""
        return Evidence(beliefs, self.policy, self.half_life, self.now)
