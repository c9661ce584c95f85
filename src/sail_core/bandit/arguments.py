"""Checks on the numbers that callers pass in."""

import struct
from numbers import Real

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr
from numpy.typing import NDArray

from sail_core.errors import UsageError

_NUMBERS = (float, int, np.bool_, np.integer, Real)


def require_between(name: str, value: object, least: float, most: float) -> float:
    """`value` as a float, if it is a number in that range. NaN is in no range."""
    try:
        if isinstance(value, _NUMBERS) and least <= (number := float(value)) <= most:
            return number
    except OverflowError:
        pass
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


def require_all_between(
    name: str, values: object, least: float, most: float
) -> NDArray[np.float64]:
    """`values` as an array of floats, if every one is a number in that range."""
    try:
        if isinstance(values, list) and values and isinstance(values[0], int | float):
            # Twice as fast as NumPy, which goes through a list once just to learn its type.
            values = np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values))
        array = np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError, struct.error):
        raise UsageError(f"{name} must be an array of numbers from {least:g} to {most:g}") from None
    if array.size:
        require_between(f"each of {name}", float(array.min()), least, most)
        require_between(f"each of {name}", float(array.max()), least, most)
    return array
