"""A bandit's beliefs as rows that can be updated in place, and how they age."""

from __future__ import annotations

from collections.abc import Sequence

from sail_core.bandit.arguments import require_between
from sail_core.bandit.belief import Belief, Values, fade
from sail_core.bandit.dice import Dice
from sail_core.bandit.protocol import Policy, checked_pick, is_built_in
from sail_core.bandit.scoreboard import Scoreboard, rows_of, terms_of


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
        self.rows = rows = rows_of(beliefs)
        self.board: Scoreboard | None = None
        """There is none for a user's own policy, which is given `Belief`s."""
        if is_built_in(policy):
            steps = sum(row.successes for row in rows) + sum(row.failures for row in rows)
            self.board = Scoreboard(policy, rows, terms_of(policy, rows), steps)

    def pick(self, among: Sequence[int], dice: Dice) -> int:
        """The position that the policy chooses from these."""
        if self.board:
            return self.board.among(among).pick(dice.rng, dice.roll)
        return among[checked_pick(self.policy, [self.rows[i].belief() for i in among], dice.rng)]

    def learn(self, position: int, won: float, lost: float) -> None:
        row = self.rows[position]
        row.successes += won
        row.failures += lost
        if self.board is not None:
            self.board.revise(row, won + lost)

    def age(self, now: float) -> None:
        """Move the clock on to `now`, if that is later. The counts shrink; the priors do not."""
        if self.half_life is None or (self.now is not None and now <= self.now):
            return
        then, self.now = self.now, now
        if then is not None:
            weight = self.weight(then)
            for row in self.rows:
                row.successes *= weight
                row.failures *= weight
            if self.board:
                self.board.age(weight)

    def weight(self, at: Values) -> Values:
        """What is left by now of a reward earned at that time, however late it was reported."""
        assert self.now is not None
        return fade(self.now - at, self.half_life)

    def beliefs(self) -> list[Belief]:
        return [row.belief() for row in self.rows]

    def holding(self, beliefs: Sequence[Belief]) -> Evidence:
        """Other beliefs, on the same clock."""
        return Evidence(beliefs, self.policy, self.half_life, self.now)
