"""A bandit's stream of random numbers, and its exact place in that stream."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

import numpy as np

from sail_core.bandit.arguments import require_seed

_BLOCK = 128


class Dice:
    """A seeded generator, and `roll`, which gives what its `random()` would.

    NumPy makes a block of uniform numbers in the time of a few single ones, so `roll` can read
    ahead. That gives the same numbers in the same order, provided that nothing else uses `rng`.
    """

    __slots__ = ("_unused", "rng", "roll")

    def __init__(self, seed: int | None, *, read_ahead: bool) -> None:
        self.rng = np.random.Generator(np.random.PCG64(require_seed(seed)))
        self.roll: Callable[[], float] = self._from_block if read_ahead else self.rng.random
        self._unused: list[float] = []

    def place(self) -> tuple[str, str]:
        """PCG64's state and increment in hexadecimal, as if nothing had been read ahead."""
        bits = self.rng.bit_generator
        assert isinstance(bits, np.random.PCG64)
        state = copy(bits).advance(-len(self._unused)).state["state"]
        return hex(state["state"]), hex(state["inc"])

    def resume(self, place: tuple[str, str]) -> None:
        """Go on from what `place` returned."""
        state, increment = (int(number, 16) for number in place)
        bits = self.rng.bit_generator
        bits.state = {**bits.state, "state": {"state": state, "inc": increment | 1}}
        self._unused = []

    def _from_block(self) -> float:
        if not self._unused:
            self._unused = self.rng.random(_BLOCK)[::-1].tolist()
        return self._unused.pop()
