"""A bandit's history as arrays, with a row for each draw and a column for each arm and proxy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter

import numpy as np
from msgspec import Struct

from sail_core.audit.contrast import Side
from sail_core.audit.guesses import Guesses, guess
from sail_core.audit.sequential import Flags, Floats, Indices
from sail_core.judge.engine.events import Fired, Option

_RECENT = 200
"""An arm that was not on offer in this many draws has left the playbook, or as good as left."""

_LEAST_CHANCE = 1e-9
_TRACE_POINTS = 120
_COLUMN = attrgetter("arm", "proxy")


class Draw(Struct, frozen=True, kw_only=True, gc=False):
    """One turn, from its fire to its rewards. Untracked, since a long log has so many."""

    fired: Fired
    chances: tuple[float, ...]
    """Each option's chance of being drawn."""
    rewards: Mapping[str, float]
    """By arm, whether or not the turn was retracted. It is empty unless the window was scored."""
    retracted: bool
    open: bool
    """Whether its window is still collecting replies."""
    opened: int
    closed: int
    """The places in the log of its fire and its score. With no score, `closed` is past the end."""

    @property
    def heard(self) -> bool:
        """Whether it was spoken, and stands with its reward."""
        return not (self.fired.held or self.retracted) and self.fired.arm in self.rewards

    @property
    def randomised(self) -> bool:
        """Whether a coin made it held or spoken, unlike a backlog, shadow mode or an invitation."""
        return self.fired.hold > _LEAST_CHANCE and 1 - self.fired.hold > _LEAST_CHANCE


@dataclass(frozen=True, kw_only=True)
class Ledger:
    """All the draws of one role in one scope, in the order in which they fired."""

    scope: str
    role: str
    draws: Sequence[Draw]

    @cached_property
    def turns(self) -> list[str]:
        return [draw.fired.turn for draw in self.draws]

    @cached_property
    def _options(self) -> list[Option]:
        """Every option of every draw."""
        return [option for draw in self.draws for option in draw.fired.options]

    @cached_property
    def columns(self) -> list[tuple[str, str]]:
        """Each arm with its proxy. Two versions of a proxy never share a column."""
        return list(dict.fromkeys(map(_COLUMN, self._options)))

    @cached_property
    def _cells(self) -> tuple[Indices, Indices]:
        """The row and the column of every option of every draw."""
        place = {column: index for index, column in enumerate(self.columns)}
        sizes = [len(draw.chances) for draw in self.draws]
        columns = [place[column] for column in map(_COLUMN, self._options)]
        return np.repeat(np.arange(len(sizes)), sizes), np.array(columns)

    def spread(self, values: Iterable[float], *, absent: float = 0.0) -> Floats:
        """Lay out a value for every option of every draw."""
        table = np.full((len(self.draws), len(self.columns)), absent)
        table[self._cells] = np.fromiter(values, dtype=np.float64)
        return table

    @cached_property
    def offered(self) -> Flags:
        return self.spread(repeat(1.0, len(self._options))) > 0

    @cached_property
    def chances(self) -> Floats:
        return self.spread(chain.from_iterable([draw.chances for draw in self.draws]))

    @cached_property
    def drawn(self) -> Indices:
        played = np.array([draw.fired.arm for draw in self.draws], dtype=object)
        arms = np.array([arm for arm, _ in self.columns], dtype=object)
        drawn: Indices = (self.offered & (played[:, None] == arms)).argmax(axis=1)
        return drawn

    @cached_property
    def _rewards(self) -> Floats:
        paid = (d.rewards.get(each.arm, np.nan) for d in self.draws for each in d.fired.options)
        return self.spread(paid, absent=np.nan)

    @cached_property
    def hold(self) -> Floats:
        return np.array([draw.fired.hold for draw in self.draws])

    @cached_property
    def held(self) -> Flags:
        return np.array([draw.fired.held for draw in self.draws])

    @cached_property
    def heard(self) -> Flags:
        return np.array([draw.heard for draw in self.draws])

    @cached_property
    def open(self) -> Flags:
        return np.array([draw.open for draw in self.draws])

    @cached_property
    def opened(self) -> Indices:
        return np.array([draw.opened for draw in self.draws])

    @cached_property
    def randomised(self) -> Flags:
        return np.array([draw.randomised for draw in self.draws])

    @cached_property
    def guesses(self) -> Guesses:
        closed = np.array([draw.closed for draw in self.draws])
        return guess(self._rewards, held=self.held, opened=self.opened, closed=closed)

    @cached_property
    def scheduled(self) -> Flags:
        """The columns that only a schedule plays."""
        rows = [draw.fired.scheduled for draw in self.draws]
        scheduled: Flags = ~np.logical_or.reduce(self.offered[~np.array(rows)], axis=0)
        return scheduled

    @cached_property
    def spoken_rewards(self) -> Floats:
        """NaN but for the arm that was spoken."""
        return np.where(self.held[:, None], np.nan, self._rewards)

    @cached_property
    def held_rewards(self) -> Floats:
        """NaN but for the arms that were on offer in a held turn."""
        return np.where(self.held[:, None], self._rewards, np.nan)

    @cached_property
    def _last_offered(self) -> Indices:
        rows = np.where(self.offered, np.arange(len(self.draws))[:, None], -1)
        return np.maximum.accumulate(rows, axis=0)

    @cached_property
    def beliefs(self) -> tuple[Floats, Floats, Floats]:
        """Each posterior's α and β and its background, as of the column's last offer."""
        latest = np.maximum(self._last_offered, 0)
        logged = [option.belief for option in self._options]
        alpha, beta, background = (
            np.take_along_axis(self.spread(map(attrgetter(part), logged), absent=np.nan), latest, 0)
            for part in ("alpha", "beta", "background")
        )
        return alpha, beta, background

    @cached_property
    def current(self) -> Flags:
        """Whether a column was in use: offered lately, and with its arm's newest proxy."""
        last = self._last_offered
        current = last >= np.maximum(np.arange(len(last))[:, None] - _RECENT, 0)
        arms = np.array([arm for arm, _ in self.columns])
        for column, arm in enumerate(arms):
            current[:, column] &= last[:, column] == last[:, arms == arm].max(axis=1)
        return current

    @cached_property
    def checkpoints(self) -> Indices:
        """The rows at which a history is kept for plotting. The last row is one of them."""
        return checkpoints(len(self.draws))

    def spoken(self, column: int, rows: Flags, *, sign: int) -> Side:
        """An arm's reward when it is spoken, as a side of a difference."""
        value = self.spoken_rewards[rows, column]
        return Side(
            sign=sign,
            chance=(1 - self.hold[rows]) * self.chances[rows, column],
            value=value,
            lost=~self.held[rows] & (self.drawn[rows] == column) & np.isnan(value),
            guess=self.guesses.spoken[rows, column],
        )

    def background(self, column: int, rows: Flags, *, sign: int) -> Side:
        """An arm's reward when the turn is held, as a side of a difference."""
        value = self.held_rewards[rows, column]
        return Side(
            sign=sign,
            chance=self.hold[rows],
            value=value,
            lost=self.held[rows] & np.isnan(value),
            guess=self.guesses.held[rows, column],
        )


def checkpoints(size: int) -> Indices:
    return np.unique(np.linspace(0, size - 1, min(size, _TRACE_POINTS)).round().astype(np.intp))
