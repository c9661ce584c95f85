"""Intervals over topics or cases, which are the units that an experiment samples."""

from collections.abc import Sequence

import msgspec
import numpy as np
from scipy import stats


class Interval(msgspec.Struct, frozen=True, kw_only=True):
    """A mean, with its 95% Student's t interval."""

    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ({self.low:{spec}}, {self.high:{spec}})"


def interval(scores: Sequence[float]) -> Interval:
    """The mean of two or more scores, one a unit."""
    mean = float(np.mean(scores))
    reach = float(stats.t.ppf(0.975, len(scores) - 1) * np.std(scores, ddof=1) / len(scores) ** 0.5)
    return Interval(mean=mean, low=mean - reach, high=mean + reach)


def paired(first: Sequence[float], second: Sequence[float]) -> Interval:
    """The mean of `first - second`, unit by unit."""
    return interval([a - b for a, b in zip(first, second, strict=True)])
