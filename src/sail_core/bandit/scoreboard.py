"""One decision by a built-in policy, from terms that are kept ready between decisions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from sail_core.bandit.belief import Belief, Floats, Prior

if TYPE_CHECKING:
    from sail_core.bandit.policies import Scoring


@dataclass(slots=True, eq=False)
class Row:
    """One arm's belief in a form that can be updated in place, with room for a policy's working."""

    position: int
    successes: float
    failures: float
    prior: Prior
    background: float
    first: float = 0.0
    second: float = 0.0
    """The policy's two terms for this arm."""
    score: float = 0.0
    """Its score at the latest decision, before the background is subtracted."""

    def belief(self) -> Belief:
        return Belief(
            successes=self.successes,
            failures=self.failures,
            prior=self.prior,
            background=self.background,
        )


def rows_of(beliefs: Sequence[Belief]) -> list[Row]:
    return [Row(i, b.successes, b.failures, b.prior, b.background) for i, b in enumerate(beliefs)]


def rewards_in(rows: Sequence[Row]) -> float:
    """The number of rewards that these arms have had between them."""
    steps = 0.0
    for row in rows:
        steps += row.successes + row.failures
    return steps


def terms_of(policy: Scoring, rows: Sequence[Row]) -> Floats | None:
    """Work out the arms' terms: as a (2, arms) table if they are many, or else in their rows.

    On a few arms, a loop in Python is quicker than a call to NumPy.
    """
    if len(rows) > policy._few:
        alpha = np.array([row.prior.alpha + row.successes for row in rows])
        beta = np.array([row.prior.beta + row.failures for row in rows])
        return np.array(policy._terms(alpha, beta))
    for row in rows:
        row.first, row.second = policy._terms(
            row.prior.alpha + row.successes, row.prior.beta + row.failures
        )
    return None


class Scoreboard:
    """Some arms as a policy sees them, after `steps` rewards in all.

    Under a steady policy a score moves only when its own arm is rewarded. The `leader` then keeps
    its place, with no need to look at the others, for as long as it stays above the `runner_up`.
    """

    __slots__ = (
        "backgrounds",
        "leader",
        "policy",
        "rows",
        "runner_up",
        "steady",
        "steps",
        "table",
        "uniform",
    )

    def __init__(
        self, policy: Scoring, rows: Sequence[Row], table: Floats | None, steps: float
    ) -> None:
        self.policy, self.uniform = policy, policy._uniform()
        self.steady = policy._steady
        self.rows, self.table, self.steps = rows, table, steps
        backgrounds = () if table is None else [row.background for row in rows]
        self.backgrounds = np.array(backgrounds) if any(backgrounds) else None
        self.leader: Row | None = None
        self.runner_up = -inf

    def among(self, positions: Sequence[int]) -> Scoreboard:
        """These arms alone."""
        rows = [self.rows[position] for position in positions]
        table = None if self.table is None else self.table.take(positions, axis=1)
        return Scoreboard(self.policy, rows, table, rewards_in(rows))

    def revise(self, row: Row, rewards: float) -> None:
        """Catch up with a row whose counts have grown by this many rewards."""
        self.steps += rewards
        row.first, row.second = self.policy._terms(
            row.prior.alpha + row.successes, row.prior.beta + row.failures
        )
        if self.table is not None:
            self.table[0, row.position], self.table[1, row.position] = row.first, row.second
        if row is not self.leader or row.first - row.background <= self.runner_up:
            self.leader = None

    def age(self, weight: float) -> None:
        """Catch up after every count was multiplied by `weight`."""
        self.steps *= weight
        self.table, self.leader = terms_of(self.policy, self.rows), None

    def pick(self, rng: np.random.Generator, roll: Callable[[], float]) -> int:
        """The position of the chosen arm. `roll` gives what `rng.random()` would."""
        rows = self.rows
        if self.uniform > 0.0 and roll() < self.uniform:
            return rows[int(roll() * len(rows))].position
        if self.leader is not None:
            return self.leader.position
        if self.table is None:
            self.policy._score_few(rows, self.steps, rng)
            top = runner_up = -inf
            for row in rows:
                score = row.score - row.background
                if score > top:
                    leader, top, runner_up = row, score, top
                elif score > runner_up:
                    runner_up = score
            if top > runner_up:
                if self.steady:
                    self.leader, self.runner_up = leader, runner_up
                return leader.position
            leaders: Any = [i for i, row in enumerate(rows) if row.score - row.background == top]
        else:
            scores = self.policy._score(self.table, self.steps, rng)
            if self.backgrounds is not None:
                scores = scores - self.backgrounds
            (leaders,) = (scores == scores[scores.argmax()]).nonzero()
        return rows[int(leaders[int(roll() * len(leaders)) if len(leaders) > 1 else 0])].position
