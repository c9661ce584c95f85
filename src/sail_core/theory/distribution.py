"""The finite distribution monad: `Dist.certain` is its unit, and `Dist.bind` its extension."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import fsum, inf
from typing import TypeVar

from sail_core.errors import UsageError

T = TypeVar("T")
U = TypeVar("U")


class Dist(Mapping[T, float]):
    """Outcomes and their probabilities, from weights. An outcome of no weight is left out.

    >>> die = Dist.uniform(range(1, 5))
    >>> die.map(lambda face: face == 4)
    Dist({False: 0.75, True: 0.25})
    """

    def __init__(self, weights: Mapping[T, float]) -> None:
        for outcome, weight in weights.items():
            if not 0 <= weight < inf:
                raise UsageError(f"{outcome!r} needs a finite weight of 0 or more, not {weight}")
        if not any(weights.values()):
            raise UsageError("a distribution needs an outcome with some weight")
        # Scaling first keeps the sum of huge weights finite.
        largest = max(weights.values())
        total = fsum(weight / largest for weight in weights.values())
        chances = {outcome: float(weight / largest / total) for outcome, weight in weights.items()}
        self._chances = {outcome: chance for outcome, chance in chances.items() if chance}

    @staticmethod
    def certain(outcome: U) -> Dist[U]:
        return Dist({outcome: 1})

    @staticmethod
    def uniform(outcomes: Iterable[U]) -> Dist[U]:
        """Equal chances for the distinct outcomes."""
        return Dist(dict.fromkeys(outcomes, 1))

    def bind(self, then: Callable[[T], Mapping[U, float]]) -> Dist[U]:
        """Draw an outcome, and then draw from the distribution that it leads to."""
        weights: dict[U, float] = {}
        for outcome, chance in self.items():
            for result, conditional in Dist(then(outcome)).items():
                weights[result] = weights.get(result, 0) + chance * conditional
        return Dist(weights)

    def map(self, function: Callable[[T], U]) -> Dist[U]:
        """The distribution of a derived random variable."""
        return self.bind(lambda outcome: Dist.certain(function(outcome)))

    def sample(self, uniform: float) -> T:
        """The outcome at this point of [0, 1). The caller supplies the randomness."""
        if not 0 <= uniform < 1:
            raise UsageError(f"a sample needs a number in [0, 1), not {uniform}")
        # The last outcome takes whatever rounding leaves over.
        *others, last = self
        for outcome in others:
            uniform -= self[outcome]
            if uniform < 0:
                return outcome
        return last

    def __getitem__(self, outcome: T) -> float:
        return self._chances[outcome]

    def __iter__(self) -> Iterator[T]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __repr__(self) -> str:
        return f"Dist({self._chances})"
