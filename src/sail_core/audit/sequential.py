"""Tests that stay valid on a bandit's log, however often somebody looks.

A bandit chooses its own sample, so the textbook tests do not hold their level on its log. These
rely on one thing only: each draw was made with the stated chances. A test is the wealth of a
gambler who starts with 1 and makes bets that are fair, or worse, if nothing is wrong. By Ville's
inequality that wealth ever reaches 1/α with probability at most α.

Every function takes arrays in the order of the draws, and gives its result after each one.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

ALPHA = 0.05
"""The chance of a false alarm, or of an interval that misses, over the whole life of a log."""

# Shares of wealth to bet, and the part of the first stake that follows each. Bold bets find a
# wide gap soonest, and only timid ones grow on a narrow gap.
_BETS = np.array([0.05, 0.2, 0.5, 0.95])
_BET_STAKES = np.array([0.1, 0.15, 0.15, 0.6])
_COPY_RATES = np.array([0.03, 0.1, 0.3])
_TILTS = np.array([-1.0, 0.5, 1.5, 3.0])
_KEPT_BACK = 0.1
"""The part of the stake that waits to join later, for trouble that starts long into a log."""


def preference(rival: Flags, chance: Floats, scores: Floats) -> Floats:
    """Log evidence that a rival arm scores higher than the other arm of a pair.

    Each score, from 0 to 1, is for the rival with the stated `chance`, and else for the other.
    """
    centre = chance * past_mean(np.where(rival, scores, np.nan))
    centre += (1 - chance) * past_mean(np.where(rival, np.nan, scores))
    worst_loss = np.maximum((1 - chance) * centre, chance * (1 - centre))
    payoff = (rival - chance) * (scores - centre) / worst_loss
    return _wealth(np.log1p(np.outer(payoff, _BETS)), _BET_STAKES)


def dependence(cues: Indices, drawn: Indices, chances: Floats) -> Floats:
    """Log evidence that draws follow a cue, when they should follow only their own `chances`.

    Cues and draws are positions in their lists of arms; a cue of -1 is none. A third of the stake
    bets that a draw sometimes copies the cue's position, a third that it is pulled toward it or
    pushed away, and a third that each cue has some favourite arm.
    """
    draws, arms = np.arange(drawn.size), chances.shape[1]
    # Paid on a bet that this arm is drawn. An arm that could not be drawn returns the stake.
    odds = (chances <= 0).astype(np.float64)
    odds[draws, drawn] = 1 / np.maximum(chances[draws, drawn], 1e-12)
    matched = (cues >= 0) & (cues < arms)
    same = np.where(matched, cues, 0)

    copying = np.log1p(np.outer(matched * (odds[draws, same] - 1), _COPY_RATES))
    pulling = np.outer(cues == drawn, _TILTS)
    pulling -= np.log1p(np.outer(matched * chances[draws, same], np.expm1(_TILTS)))
    # Mixing over every map from cues to arms is a product, over cues, of a mixture over arms.
    following = np.zeros((drawn.size, _COPY_RATES.size))
    for cue in np.unique(cues[cues >= 0]):
        rows = cues == cue
        bets = np.log1p((odds[rows, :, None] - 1) * _COPY_RATES).cumsum(axis=0)
        mixed = np.logaddexp.reduce(bets, axis=1) - np.log(arms)
        following[rows] = np.diff(mixed, axis=0, prepend=0)

    families = copying, pulling, following
    stakes = [np.full(bets.shape[1], 1 / 3 / bets.shape[1]) for bets in families]
    return _wealth(np.hstack(families), np.concatenate(stakes))


def past_mean(values: Floats) -> Floats:
    """The mean of the values before each draw, skipping NaN, with one imagined value of a half."""
    seen = ~np.isnan(values)
    filled = np.where(seen, values, 0.0)
    means: Floats = (filled.cumsum(axis=0) - filled + 0.5) / (seen.cumsum(axis=0) - seen + 1)
    return means


def carried(values: Floats, at: Indices, size: int, *, start: float = 0.0) -> Floats:
    """A series of `size` that takes each value from its position `at` until the next."""
    return np.append(start, values)[at.searchsorted(np.arange(size), side="right")]


def _wealth(gains: Floats, stakes: Floats) -> Floats:
    """Log wealth from the (draws, bets) log gains, with stakes that join at every draw."""
    draw = np.arange(1.0, len(gains) + 1)
    joining = _KEPT_BACK / (draw * (draw + 1))
    joining[:1] += 1 - _KEPT_BACK
    totals = gains.cumsum(axis=0)
    joined = np.logaddexp.accumulate(np.log(joining)[:, None] - (totals - gains), axis=0)
    playing = np.logaddexp.reduce(totals + joined + np.log(stakes), axis=1)
    wealth: Floats = np.logaddexp(playing, np.log(_KEPT_BACK / (draw + 1)))
    return wealth
