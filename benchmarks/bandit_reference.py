"""Slow, independent ways to get Thompson probabilities, and awkward beliefs to try them on."""

import warnings
from itertools import pairwise

import numpy as np
from scipy import integrate, special

from sail_core.bandit import Belief, Prior

_LEVELS = np.array([1e-9, 1e-5, 0.01, 0.5, 0.99, 1 - 1e-5, 1 - 1e-9])


def by_quadpack(beliefs):
    """Adaptive quadrature over each arm's own quantiles, where the integrand is bounded."""
    alpha, beta, background = np.array([[b.alpha, b.beta, b.background] for b in beliefs]).T
    landmarks = special.betaincinv(alpha, beta, _LEVELS[:, None]) - background

    def chance(arm):
        rivals = np.arange(len(beliefs)) != arm
        a, b, shift = alpha[rivals], beta[rivals], background[rivals] - background[arm]

        def beats_rivals(level):
            draw = special.betaincinv(alpha[arm], beta[arm], level)
            return special.betainc(a, b, np.clip(draw + shift, 0, 1)).prod()

        # Without these breaks QUADPACK, too, steps over a narrow rival.
        marks = np.clip(landmarks[:, rivals].ravel() + background[arm], 0, 1)
        breaks = np.unique([0, 1, *special.betainc(alpha[arm], beta[arm], marks)])
        return sum(
            integrate.quad(beats_rivals, start, end, epsabs=1e-10, limit=200)[0]
            for start, end in pairwise(breaks)
            if end - start > 1e-11
        )

    with warnings.catch_warnings(action="ignore", category=integrate.IntegrationWarning):
        return np.array([chance(arm) for arm in range(len(beliefs))])


def by_sampling(beliefs, rng, draws=10_000):
    """The share of draws that each arm wins."""
    lifts = np.array([rng.beta(b.alpha, b.beta, draws) - b.background for b in beliefs])
    return np.bincount(lifts.argmax(axis=0), minlength=len(beliefs)) / draws


def awkward_beliefs(rng, arms):
    """Counts from 0 to 10⁶, whole or not, with backgrounds that often make the race close."""
    prior = Prior(alpha=0.5, beta=0.5) if rng.random() < 0.25 else Prior()
    shared = rng.choice([0.0, 1.0, rng.random(), rng.random()])
    scale, whole, style = 10 ** rng.uniform(-1, 6), rng.random() < 0.4, rng.integers(3)
    beliefs = []
    for _ in range(arms):
        plays = rng.choice([0, scale, scale, 10 ** rng.uniform(-1, 6), 1e6])
        rate = shared if rng.random() < 0.7 else rng.random()
        rate = np.clip(rate + rng.normal() / (plays + 1) ** rng.choice([0.5, 1]), 0, 1)
        counts = np.array([rate, 1 - rate]) * plays
        successes, failures = np.round(counts) if whole else counts
        background = [0.0, rng.random(), rate][style]
        beliefs.append(
            Belief(successes=successes, failures=failures, prior=prior, background=background)
        )
    return beliefs
