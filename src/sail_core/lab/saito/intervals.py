"""Intervals over topics, the unit that is sampled."""

from collections.abc import Sequence

import msgspec
import numpy as np
from scipy import stats


class Interval(msgspec.Struct, frozen=True, kw_only=True):
    """A mean, with its 95% Student's t interval."""

    mean: float
    low: float
    high: float


def interval(scores: Sequence[float]) -> Interval:
    """The mean of one score a topic."""
    mean = float(np.mean(scores))
    reach = float(stats.t.ppf(0.975, len(scores) - 1) * np.std(scores, ddof=1) / len(scores) ** 0.5)
    return Interval(mean=mean, low=mean - reach, high=mean + reach)


def paired(first: Sequence[float], second: Sequence[float]) -> Interval:
    """The mean of `first - second`, topic by topic."""
    return interval([a - b for a, b in zip(first, second, strict=True)])
