"""What all of an audit's findings share."""

from enum import Enum

import numpy as np
from msgspec import Struct

from sail_core.audit.contrast import Band
from sail_core.audit.ledger import checkpoints
from sail_core.audit.sequential import Flags, Indices


class Verdict(Enum):
    """An answer. Each one but the last has to be earned with evidence."""

    ALARM = "alarm"
    CLEAR = "clear"
    LIFTS = "lifts"
    LOWERS = "lowers"
    FLAT = "no lift"
    STRONG = "strong"
    USABLE = "usable"
    WEAK = "weak"
    NOT_ENOUGH_DATA = "not enough data yet"


NEGLIGIBLE = 0.1
"""A difference on a scale from 0 to 1 that is too small to act on."""


class Interval(Struct, frozen=True, kw_only=True):
    """An estimate with a 95% interval that holds however often it is looked at."""

    estimate: float
    low: float
    high: float


class Trace(Struct, frozen=True, kw_only=True):
    """A figure over time, thinned for plotting, with its bounds if it has any."""

    turns: list[int]
    values: list[float]
    low: list[float] | None = None
    high: list[float] | None = None


def interval_at(band: Band, row: int = -1) -> Interval:
    return Interval(
        estimate=float(band.estimate[row]), low=float(band.low[row]), high=float(band.high[row])
    )


def conclude(band: Band, *, turns: Indices, waiting: Flags) -> tuple[Interval, Trace]:
    """The interval to report, and its history. `turns` numbers the draws for the chart.

    A draw that is `waiting` for its outcome counts as lost for now, which widens the interval. The
    band holds after every draw, so it may instead be read just before one of those.
    """
    ends = np.append(waiting[1:].nonzero()[0], waiting.size - 1)[::-1]
    end = int(ends[(band.high[ends] - band.low[ends]).argmin()])
    kept = checkpoints(end + 1)
    return interval_at(band, end), Trace(
        turns=turns[kept].tolist(),
        values=band.estimate[kept].tolist(),
        low=band.low[kept].tolist(),
        high=band.high[kept].tolist(),
    )


def verdict_on(lift: Interval | None) -> Verdict:
    """What an interval for a lift shows."""
    if lift is None:
        return Verdict.NOT_ENOUGH_DATA
    if lift.low > 0:
        return Verdict.LIFTS
    if lift.high < 0:
        return Verdict.LOWERS
    if max(-lift.low, lift.high) < NEGLIGIBLE:
        return Verdict.FLAT
    return Verdict.NOT_ENOUGH_DATA
