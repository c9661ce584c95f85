"""Beta posteriors, policies, their exact probabilities, and simulation."""

from sail_core.bandit.belief import Belief, Prior
from sail_core.bandit.policies import (
    KLUCB,
    UCB1,
    EpsilonGreedy,
    OptimisticGittins,
    Policy,
    Thompson,
)

__all__ = [
    "KLUCB",
    "UCB1",
    "Belief",
    "EpsilonGreedy",
    "OptimisticGittins",
    "Policy",
    "Prior",
    "Thompson",
]
