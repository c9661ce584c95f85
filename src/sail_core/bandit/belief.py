"""What is known of one arm: a Beta posterior, and the rate that it has to beat."""

import math
from typing import TypeAlias, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sail_core.bandit.arguments import settle
from sail_core.errors import UsageError

Floats: TypeAlias = NDArray[np.float64]
Values = TypeVar("Values", float, Floats)

# Below this a Beta has so much mass within rounding of 0 and 1 that draws tie, and the chance
# of each arm's draw being the largest would depend on the floating-point format.
LEAST_SHAPE = 0.3
MOST_COUNT = 1e10


class Prior(Struct, frozen=True, kw_only=True):
    """A Beta distribution over an arm's mean reward, before any evidence. The default is flat."""

    alpha: float = 1.0
    beta: float = 1.0

    def __post_init__(self) -> None:
        settle(self, "alpha", LEAST_SHAPE, MOST_COUNT)
        settle(self, "beta", LEAST_SHAPE, MOST_COUNT)

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)


class Belief(Struct, frozen=True, kw_only=True):
    """One arm's evidence, kept apart from its prior so that forgetting cannot wear that away.

    A reward r adds r to `successes` and 1 − r to `failures`. `background` is what the arm would
    have scored had it not been played; a policy ranks arms by their score minus that.
    """

    successes: float = 0.0
    failures: float = 0.0
    prior: Prior = Prior()
    background: float = 0.0

    def __post_init__(self) -> None:
        settle(self, "successes", 0.0, MOST_COUNT)
        settle(self, "failures", 0.0, MOST_COUNT)
        settle(self, "background", 0.0, 1.0)
        if not isinstance(self.prior, Prior):
            raise UsageError(f"prior must be a Prior, not {self.prior!r}")

    @property
    def alpha(self) -> float:
        return self.prior.alpha + self.successes

    @property
    def beta(self) -> float:
        return self.prior.beta + self.failures

    @property
    def mean(self) -> float:
        """The posterior mean of the arm's reward, with the background still in it."""
        return self.alpha / (self.alpha + self.beta)


def fade(elapsed: Values, half_life: float | None) -> Values:
    """The weight that evidence keeps after `elapsed` time. With no half-life it keeps all of it.

    The weight is never above 1, so evidence that is dated in the future does not grow.

    >>> fade(7200.0, half_life=3600)
    0.25
    """
    halvings = elapsed / (math.inf if half_life is None else half_life)
    weight: Values = 0.5 ** (halvings * (halvings > 0))
    return weight
