"""What is known of one arm: a Beta posterior, and the rate that it has to beat."""

from msgspec import Struct


class Prior(Struct, frozen=True, kw_only=True):
    """A Beta distribution over an arm's mean reward, before any evidence."""

    alpha: float = 1.0
    beta: float = 1.0


class Belief(Struct, frozen=True, kw_only=True):
    """An arm's evidence and prior. A policy ranks arms by their score minus `background`."""

    successes: float = 0.0
    failures: float = 0.0
    prior: Prior = Prior()
    background: float = 0.0

    @property
    def alpha(self) -> float:
        return self.prior.alpha + self.successes

    @property
    def beta(self) -> float:
        return self.prior.beta + self.failures

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)
