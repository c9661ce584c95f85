"""Checks on the numbers that callers pass in."""

from numbers import Real

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr
from numpy.typing import ArrayLike, NDArray

from sail_core.errors import UsageError


def require_between(name: str, value: object, least: float, most: float) -> float:
    """`value` as a float, if it is a number in that range. NaN is in no range."""
    if isinstance(value, float | Real | np.bool_) and least <= float(value) <= most:
        return float(value)
    raise UsageError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")


def settle(record: Struct, field: str, least: float, most: float) -> None:
    """Check a new record's field and make it a plain float, which any encoder can write."""
    value = getattr(record, field)
    if type(value) is not float or not least <= value <= most:
        force_setattr(record, field, require_between(field, value, least, most))


def require_seed(seed: int | None) -> "np.random.SeedSequence":
    """Entropy from `seed`, or from the operating system if there is none."""
    if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
        raise UsageError(f"seed must be a whole number of at least 0, not {seed!r}")
    return np.random.SeedSequence(seed)


def require_unit(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """`values` as an array, if every one is a number from 0 to 1."""
    try:
        array = np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise UsageError(f"{name} must be an array of numbers from 0 to 1") from None
    if array.size and not (array.min() >= 0 and array.max() <= 1):
        stray = array[~((array >= 0) & (array <= 1))][0]
        raise UsageError(f"{name} must be numbers from 0 to 1, not {stray}")
    return array
