"""Find where each arm is kept, one at a time or a million at once."""

from collections.abc import Hashable, Sequence
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from sail_core.errors import UsageError

Arm = TypeVar("Arm", bound=Hashable)


class Positions(dict[Arm, int]):
    """Each arm's position. Asking for an unknown arm is a `UsageError`."""

    def __missing__(self, arm: Arm) -> NoReturn:
        raise UsageError(f"{arm!r} is not one of this bandit's {len(self)} arms")

    def of_log(self, log: Sequence[Arm] | NDArray[Any]) -> NDArray[np.intp]:
        """The position of every arm in a log. Arrays of numbers or names stay inside NumPy."""
        if isinstance(log, np.ndarray) and log.ndim == 1 and log.size:
            found = self._of_numbers(log) if log.dtype.kind in "iu" else self._of_names(log)
            if found is not None:
                return found
        # The general way is also the one that names an unknown arm.
        try:
            each = map(self.__getitem__, log.tolist() if isinstance(log, np.ndarray) else log)
            if len(self) <= 256:
                return np.frombuffer(bytearray(each), np.uint8).astype(np.intp)
            return np.fromiter(each, np.intp)
        except TypeError as error:
            raise UsageError(f"a log must be a sequence of hashable arms: {error}") from None

    def _of_numbers(self, log: NDArray[Any]) -> NDArray[np.intp] | None:
        size = int(log.max()) + 1
        if log.min() < 0 or size > log.size // 8:
            return None
        table: dict[Any, int] = self
        found = np.array([table.get(number, -1) for number in range(size)])[log]
        return found if found.min() >= 0 else None

    def _of_names(self, log: NDArray[Any]) -> NDArray[np.intp] | None:
        if log.dtype.kind != "U":
            return None
        table: dict[Any, int] = self
        # An array would cut a longer name short, and drop a final NUL.
        names = np.sort(np.array([arm for arm in self if isinstance(arm, str)], dtype=log.dtype))
        positions = np.array([table.get(name, -1) for name in names.tolist()])
        if not names.size or positions.min() < 0:
            return None
        nearest = names[:-1].searchsorted(log)
        return positions[nearest] if np.array_equal(names[nearest], log) else None
