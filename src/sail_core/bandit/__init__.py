"""Beta posteriors, policies with exact probabilities, fitted priors, and simulation."""

from sail_core.bandit.belief import Belief, Prior, fade
from sail_core.bandit.online import Bandit
from sail_core.bandit.policies import (
    KLUCB,
    UCB1,
    EpsilonGreedy,
    OptimisticGittins,
    Thompson,
)
from sail_core.bandit.priors import fit_priors
from sail_core.bandit.protocol import (
    CustomPolicy,
    Policy,
    PolicyRecord,
    batch_chances,
    checked_chances,
    checked_pick,
    record_of,
    require_policy,
)
from sail_core.bandit.simulation import Simulation, lai_robbins, simulate

__all__ = [
    "KLUCB",
    "UCB1",
    "Bandit",
    "Belief",
    "CustomPolicy",
    "EpsilonGreedy",
    "OptimisticGittins",
    "Policy",
    "PolicyRecord",
    "Prior",
    "Simulation",
    "Thompson",
    "batch_chances",
    "checked_chances",
    "checked_pick",
    "fade",
    "fit_priors",
    "lai_robbins",
    "record_of",
    "require_policy",
    "simulate",
]
