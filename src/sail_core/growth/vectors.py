"""Callers' coordinates, checked."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail_core.errors import UsageError

Floats: TypeAlias = NDArray[np.float64]


def require_vectors(name: str, vectors: Iterable[ArrayLike], length: int | None = None) -> Floats:
    """One row for each vector, if they are finite, of one length, and there is at least one."""
    try:
        rows = np.array(list(vectors), dtype=np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or not rows.size or not np.isfinite(rows).all():
        raise UsageError(f"{name} must be one or more vectors of finite numbers, of one length")
    if length not in (None, rows.shape[1]):
        raise UsageError(f"{name} must have {length} coordinates, not {rows.shape[1]}")
    return rows
