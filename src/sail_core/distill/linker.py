"""The fast signal itself: a logistic score of a pair, as plain numbers and readable rules."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

from sail_core.distill.features import FACTS, MEASURES, Features
from sail_core.readers.encoder import Floats

Method: TypeAlias = Literal["embedding", "rules", "hybrid"]
METHODS: tuple[Method, ...] = ("embedding", "rules", "hybrid")


class Rule(Struct, frozen=True, kw_only=True):
    """When these one or two facts hold of a pair, its log-odds move by `weight`."""

    when: tuple[str, ...]
    type: str | None
    """The link type that it marks, or `None` if it was found in links as a whole."""
    weight: float

    def __post_init__(self) -> None:
        if not (1 <= len(self.when) <= 2 and set(self.when) <= set(FACTS)):
            raise ValueError(f"a rule tests one or two known facts, not {self.when}")


class Linker(Struct, frozen=True, kw_only=True):
    """A method leaves empty the parts that it does not use."""

    method: Method
    bias: float
    measures: dict[str, float]
    rules: tuple[Rule, ...]
    vectors: tuple[float, ...]

    def __post_init__(self) -> None:
        if unknown := self.measures.keys() - set(MEASURES):
            raise ValueError(f"there is no measure named {min(unknown)!r}")

    def compile(self) -> Callable[[Features], Floats]:
        """The function from pairs to their scores, each between 0 and 1."""
        measures = np.array([self.measures.get(name, 0) for name in MEASURES], np.float32)
        vectors = np.array(self.vectors, np.float32)
        # Facts are 0 or 1, so all the rules together are one quadratic form.
        rules = np.zeros((len(FACTS), len(FACTS)), np.float32)
        for rule in self.rules:
            rules[FACTS.index(rule.when[0]), FACTS.index(rule.when[-1])] += rule.weight

        def score(pairs: Features) -> Floats:
            odds = pairs.measures @ measures + (pairs.facts @ rules * pairs.facts).sum(axis=1)
            if len(vectors):
                odds += pairs.vectors @ vectors
            return logistic(odds + self.bias)

        return score


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance
