"""What all of an audit's findings share."""

from enum import Enum

from msgspec import Struct

from sail_core.audit.sequential import Band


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


def latest(band: Band) -> Interval:
    return Interval(
        estimate=float(band.estimate[-1]), low=float(band.low[-1]), high=float(band.high[-1])
    )


class Trace(Struct, frozen=True, kw_only=True):
    """A figure over time, thinned for plotting, with its bounds if it has any."""

    turns: list[int]
    values: list[float]
    low: list[float] | None = None
    high: list[float] | None = None
