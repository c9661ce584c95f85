"""An interval for a difference between means, which holds after every draw at once.

Each draw shows one side of the difference, with a known chance. Its estimate of the difference is
a guess from the past, plus the surprise in what it showed, divided by that chance. A poor guess
widens the interval and cannot bias it. The interval comes from bets on the surprises.

The target is a weighted average over the draws so far, so it may drift. A draw's weight is the
chance of its least likely side, which keeps a rare outcome from swamping the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sail_core.audit.sequential import ALPHA, Flags, Floats, Indices, carried, past_mean

# Shares of wealth to bet, and the part of the stake that follows each. The first two suit lifts
# near .3 and .15, and the timid ones go on narrowing the interval in a long log.
_SLOPES = 0.9 * 0.5 ** np.arange(11)
_STAKES = np.array([38, 39, 12, 4, 2, 1.5, 1, 1, 0.5, 0.5, 0.5]) / 100
_BLOCK = 4096
"""Draws that are solved together, so that a long log's arrays stay in the processor's cache."""


@dataclass(frozen=True, kw_only=True)
class Side:
    """One side of a difference: something that each draw had a known chance of showing."""

    sign: int
    chance: Floats
    value: Floats
    """From 0 to 1, and NaN where the draw did not show it."""
    lost: Flags | bool = False
    """The draws that fell to this side, and whose value is unknown."""
    guess: Floats | None = None
    """A prediction of the value, made without it. The default is the mean of earlier values."""


class Terms(NamedTuple):
    """Each draw's part in a difference. All are already multiplied by its weight."""

    weight: Floats
    guess: Floats
    surprise: Floats
    least: Floats
    most: Floats
    """The surprise, had a lost value been the worst or the best that it could be."""

    @classmethod
    def of(cls, *sides: Side, scale: Floats | float = 1.0) -> Self:
        """No chance may be 0. If a draw can show two sides at once, `scale` must be at most ½."""
        weight = scale * np.min([side.chance for side in sides], axis=0)
        guess, surprise, least, most = np.zeros((4, weight.size))
        for side in sides:
            expected = past_mean(side.value) if side.guess is None else side.guess
            share = side.sign * weight / side.chance
            guess += side.sign * weight * expected
            surprise += share * np.nan_to_num(side.value - expected)
            extremes = side.lost * share * np.array([-expected, 1 - expected])
            least += extremes.min(axis=0)
            most += extremes.max(axis=0)
        return cls(weight, guess, surprise, surprise + least, surprise + most)

    @classmethod
    def merged(cls, parts: Sequence["Terms"], order: Indices) -> Self:
        """Several sets of draws as one. `order` sorts them, laid end to end."""
        return cls(*np.hstack([np.array(part) for part in parts])[:, order])


@dataclass(frozen=True, kw_only=True)
class Band:
    """An estimate and its interval, after each draw."""

    estimate: Floats
    low: Floats
    high: Floats


def contrast(
    terms: Terms, *, risks: tuple[float, float] = (ALPHA / 2, ALPHA / 2), limit: float = 1.0
) -> Band:
    """A confidence sequence for a difference that lies within `limit` of zero.

    `risks` are the chances that the truth is ever below the interval, and ever above it.
    """
    total, guessed = terms.weight.cumsum(), terms.guess.cumsum()
    low, high = (
        np.clip((guessed + sign * _least_sum(sign * surprise, risk)) / total, -limit, limit)
        for sign, surprise, risk in ((1, terms.least, risks[0]), (-1, terms.most, risks[1]))
    )
    estimate = np.clip((guessed + terms.surprise.cumsum()) / total, low, high)
    return Band(estimate=estimate, low=low, high=high)


def _least_sum(surprises: Floats, risk: float) -> Floats:
    """A lower bound on the running sum of the surprises' expectations. None may be below −1.

    If that sum is m, then e^(−λm) ∏(1 + λ·surprise) is the wealth from a fair bet. The bound is
    the m for which a mixture over λ would have reached 1/risk.
    """
    seen = surprises.nonzero()[0]
    steps, start, bounds = np.append(0, surprises[seen]), np.log(_STAKES * risk), []
    for first in range(0, steps.size, _BLOCK):
        gains = start + np.log1p(np.outer(steps[first : first + _BLOCK], _SLOPES)).cumsum(axis=0)
        start, bound = gains[-1], (gains / _SLOPES).max(axis=1)
        # Newton's steps on this convex function stay below the root, so stopping early is safe.
        for _ in range(3):
            wealth = np.exp(gains - np.outer(bound, _SLOPES))
            bound += np.log(wealth.sum(axis=1)) * wealth.sum(axis=1) / (wealth @ _SLOPES)
        bounds.append(bound)
    bound = np.concatenate(bounds)
    return carried(bound[1:], seen, surprises.size, start=bound[0])
