"""Do judges agree? Krippendorff's α and the intraclass correlations, in closed form.

α is 1 − (disagreement within items) / (disagreement among all scores). The textbook route builds
a table of every pair of distinct values, which continuous scores make enormous. Each level here
sums over the pairs without listing them.
"""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail_core.audit.sequential import Floats
from sail_core.errors import UsageError

Level: TypeAlias = Literal["nominal", "ordinal", "interval", "ratio"]
Form: TypeAlias = Literal["1,1", "2,1", "3,1", "1,k", "2,k", "3,k"]

LEVELS: tuple[Level, ...] = get_args(Level)
FORMS: tuple[Form, ...] = get_args(Form)

_SHORT_SCALE = 32


def krippendorff_alpha(scores: ArrayLike, level: Level = "interval") -> float:
    """Krippendorff's α for an (items, judges) table with NaN where a score is missing.

    It is NaN if all the scores are the same, since there is then no disagreement to expect.

    >>> round(krippendorff_alpha([[1, 1, 2], [3, 3, math.nan], [4, 5, 4]]), 3)
    0.882
    """
    if level not in LEVELS:
        raise UsageError(f"level must be one of {', '.join(LEVELS)}, not {level!r}")
    table, copies = _distinct_items(_table(scores))
    # With a row for each judge, sums over a few judges run along memory.
    table = np.ascontiguousarray(table.T)
    given = ~np.isnan(table)
    sizes = given.sum(axis=0)
    table, given, sizes, copies = (
        part.compress(sizes >= 2, axis=-1) for part in (table, given, sizes, copies)
    )
    if not sizes.size:
        raise UsageError("α needs at least one item that two judges scored")
    values, codes = np.unique(table[given], return_inverse=True)
    counts = np.bincount(codes, np.broadcast_to(copies, table.shape)[given]).astype(np.float64)
    if level == "ratio" and values[0] < 0:
        raise UsageError(f"the ratio level needs scores of 0 or more, not {values[0]:g}")
    if values.size == 1:
        return math.nan

    total = counts.sum()
    if level == "ordinal":
        # The ordinal distance between two values is the distance between their mid-ranks.
        values = counts.cumsum() - counts / 2
        table[given] = values[codes]
    if level == "nominal":
        within = _over_pairs(table, sizes, lambda a, b: np.sign(a - b))
        among = total**2 - counts @ counts
    elif level == "ratio":
        within = _over_pairs(table, sizes, lambda a, b: (a - b) / (a + b))
        among = _ratio_distances(values, counts)
    else:
        # Over the ordered pairs of m numbers, Σ (a − b)² is 2m² times their variance.
        within = 2 * sizes**2 * np.nanvar(table, axis=0)
        among = 2 * total * (counts @ np.square(values - counts @ values / total))
    return float(1 - (total - 1) * (copies @ (within / (sizes - 1))) / among)


def icc(scores: ArrayLike, form: Form = "2,k") -> float:
    """One of Shrout and Fleiss's (1979) six intraclass correlations, for (items, judges).

    Model 1 has different judges for each item, 2 measures absolute agreement, and 3 consistency.
    "1" is the reliability of one judge, and "k" of the judges' mean. It is NaN if nothing varies.
    """
    if form not in FORMS:
        raise UsageError(f"form must be one of {' '.join(FORMS)}, not {form!r}")
    table = _table(scores).T
    k, n = table.shape
    if np.isnan(table).any():
        raise UsageError("an ICC needs every score: drop incomplete items, or use Krippendorff's α")
    if n < 2:
        raise UsageError("an ICC needs at least two items")
    if table.min() == table.max():
        return math.nan
    table = table - table.mean()
    by_item, by_judge = table.mean(axis=0), table.mean(axis=1, keepdims=True)
    items = k * np.square(by_item).sum() / (n - 1)
    judges = n * np.square(by_judge).sum() / (k - 1)
    if form[0] == "1":
        error = np.square(table - by_item).sum() / (n * (k - 1))
    else:
        error = np.square(table - by_item - by_judge).sum() / ((n - 1) * (k - 1))
    noise = error + ((judges - error) / n if form[0] == "2" else 0)
    signal = (items - error) / k
    total = signal + (noise if form[2] == "1" else noise / k)
    return float(signal / total) if total else math.nan


def _table(scores: ArrayLike) -> Floats:
    try:
        table = np.asarray(scores, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise UsageError("scores must be a table of numbers, with NaN where missing") from error
    if table.ndim != 2 or table.shape[1] < 2:
        raise UsageError(f"scores must be (items, judges) with two judges or more: {table.shape}")
    if np.isinf(table).any():
        raise UsageError("scores must be finite, or NaN where missing")
    return table


def _distinct_items(table: Floats) -> tuple[Floats, Floats]:
    """Items, and how many copies each stands for. A short scale has few distinct ones."""
    items, judges = table.shape
    marks = [math.nan]
    left = ~np.isnan(table)
    digits = left.astype(np.uint8)
    while left.any() or len(marks) == 1:
        if len(marks) > _SHORT_SCALE or (len(marks) + 1) ** judges > items:
            return table, np.ones(items)
        marks.append(table.flat[left.argmax()])
        left ^= table == marks[-1]
        digits += left  # A cell's digit stops rising at its own mark's place in the list.
    shape = (len(marks),) * judges
    copies = np.bincount(np.ravel_multi_index(tuple(digits.T), shape))
    seen = copies.nonzero()[0]
    return np.take(marks, np.unravel_index(seen, shape)).T, copies[seen].astype(np.float64)


def _over_pairs(
    table: Floats, sizes: NDArray[np.int_], distance: Callable[[Floats, Floats], Floats]
) -> Floats:
    """Σ distance² over the ordered pairs in each item."""
    if sizes.max() < len(table):
        # In a crowd each item has a few of many judges. Sorting puts their scores first.
        table = np.sort(table, axis=0)[: sizes.max()]
    total = np.zeros(table.shape[1])
    with np.errstate(invalid="ignore"):
        for judge in range(1, len(table)):
            # fmax turns the NaN of a missing score, or of 0/0, into no distance.
            total += np.fmax(np.square(distance(table[:judge], table[judge])), 0).sum(axis=0)
    return 2 * total


def _ratio_distances(values: Floats, counts: Floats) -> float:
    """Σ ((a − b) / (a + b))² over all ordered pairs, in time linear in the distinct values.

    The summand is ∫ (ta − tb)² e^(−ta) e^(−tb) d(ln t), and at each t the sum over pairs is a
    weighted variance. The trapezoid rule at this step is exact to about 1e-13.
    """
    step = 0.25
    with np.errstate(divide="ignore"):
        logs = np.log(values)
    total = 0.0
    for log_t in np.arange(-logs[-1] - 17, 4 - logs[values > 0][0], step):
        scaled = np.exp(np.minimum(logs + log_t, 5))
        weights = counts * np.exp(-scaled)
        mass = weights.sum()
        total += 2 * mass * (weights @ np.square(scaled - weights @ scaled / mass))
    return float(total * step)
