"""Beta posteriors, policies with exact probabilities, fitted priors, and simulation."""

from sail_core.bandit.belief import Belief, Prior
from sail_core.bandit.online import Bandit
from sail_core.bandit.policies import (
    KLUCB,
    UCB1,
    EpsilonGreedy,
    OptimisticGittins,
    Policy,
    Thompson,
)
from sail_core.bandit.priors import fit_priors
from sail_core.bandit.simulation import Simulation, lai_robbins, simulate

__all__ = [
    "KLUCB",
    "UCB1",
    "Bandit",
    "Belief",
    "EpsilonGreedy",
    "OptimisticGittins",
    "Policy",
    "Prior",
    "Simulation",
    "Thompson",
    "fit_priors",
    "lai_robbins",
    "simulate",
]
