"""What each turn was expected to score, spoken and held, going by what was known when it fired.

Only windows that had closed by then are used. A window that closes late therefore changes no
earlier guess, which is what lets a log be audited while some windows are still open.
"""

from typing import NamedTuple

import numpy as np

from sail_core.audit.sequential import Flags, Floats, Indices


class Guesses(NamedTuple):
    """Two tables with a row for each turn and a column for each arm."""

    spoken: Floats
    held: Floats


def guess(values: Floats, *, held: Flags, opened: Indices, closed: Indices) -> Guesses:
    """`values` has NaN where there is no score. `opened` and `closed` are places in the log.

    An arm's spoken score starts from its held score plus the lift that all the arms have shown.
    """
    order = closed.argsort(kind="stable")
    known = closed[order].searchsorted(opened)

    def mean(table: Floats, *, start: Floats | float, weight: int) -> Floats:
        """The mean of the known values, with `weight` imagined ones that equal `start`."""
        parts = np.nan_to_num(table), np.isfinite(table)
        total, count = (np.pad(p[order].cumsum(axis=0), ((1, 0), (0, 0)))[known] for p in parts)
        means: Floats = (total + weight * start) / (count + weight)
        return means

    silent = mean(np.where(held[:, None], values, np.nan), start=0.5, weight=2)
    said = np.where(held[:, None], np.nan, values)
    lift = mean(np.fmax.reduce(said - silent, axis=1, keepdims=True), start=0, weight=6)
    return Guesses(spoken=mean(said, start=(silent + lift).clip(0, 1), weight=12), held=silent)
