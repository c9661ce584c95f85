"""Two gates: the guards as they are, and one that is learned online."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from sail_core.bandit.arguments import require_between
from sail_core.errors import UsageError
from sail_core.growth.vectors import Floats, require_vectors
from sail_core.theory import AnyMove, Dist, RoomState, Theory, Thresholds

C = TypeVar("C")
K = TypeVar("K")

# In units of the reward's noise variance, this makes each weight's prior N(0, 0.25²).
_RIDGE = 4.0
_OPTIMISM = 0.5
# Experts improve as they play, so old rewards understate them. Forgetting gives one that began
# badly another try.
_DISCOUNT = 0.999


def guard_gate(theory: Theory[AnyMove], limits: Thresholds) -> Callable[[RoomState], Dist[object]]:
    """A gate certain of the role that fires, or of its scheduled move if one is due."""

    def gate(state: RoomState) -> Dist[object]:
        fiber = theory.firing(state, limits)
        if fiber is None:
            return Dist.certain(None)
        return Dist.certain(fiber.schedule(state, limits) or fiber.role)

    return gate


class LinearGate(Generic[C, K]):
    """A softmax over optimistic estimates of each expert's reward in this context.

    Each estimate is a discounted ridge regression on `features(context)`, which should be numbers
    of about unit size, plus its standard error (Li et al. 2010; Russac et al. 2019).
    `temperature` is in units of reward, and at 0 the best estimate takes all.
    """

    def __init__(
        self,
        experts: Iterable[K],
        *,
        features: Callable[[C], ArrayLike],
        temperature: float = 0.02,
    ) -> None:
        self._experts = list(dict.fromkeys(experts))
        if not self._experts or not callable(features):
            raise UsageError("a gate needs at least one expert, and features must be a function")
        self._features = features
        self._temperature = require_between("temperature", temperature, 0, np.inf)
        self._width: int | None = None
        self._gram: Floats | float = 0.0
        self._moments: Floats | float = 0.0

    def __call__(self, context: C) -> Dist[K]:
        row = self._row(context)
        ridge = np.tile(_RIDGE * np.eye(len(row)), (len(self._experts), 1, 1))
        leverage = np.linalg.solve(ridge + self._gram, row)
        scores = (leverage * self._moments).sum(axis=1) + _OPTIMISM * np.sqrt(leverage @ row)
        gaps = scores - scores.max()
        with np.errstate(over="ignore"):
            weights = np.exp(gaps / self._temperature) if self._temperature else gaps == 0
        return Dist(dict(zip(self._experts, weights.tolist(), strict=True)))

    def update(self, context: C, expert: K, reward: float) -> None:
        if expert not in self._experts:
            raise UsageError(f"{expert!r} is not one of the experts, {self._experts}")
        surplus = require_between("reward", reward, 0, 1) - 0.5
        row = self._row(context)
        played = np.outer([name == expert for name in self._experts], row)
        self._width = len(row) - 1
        self._gram = _DISCOUNT * self._gram + played[:, :, None] * row
        self._moments = _DISCOUNT * self._moments + played * surplus

    def _row(self, context: C) -> Floats:
        (features,) = require_vectors("features", [self._features(context)], self._width)
        return np.concatenate(([1.0], features))
