"""Play a policy against arms whose means are known, in many runs at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sail_core.bandit.arguments import require_all_between, require_seed
from sail_core.bandit.belief import Belief, Floats, Prior
from sail_core.bandit.protocol import Policy, checked_pick, is_built_in, require_policy
from sail_core.errors import UsageError
from sail_core.theory.state import require_count


@dataclass(frozen=True, kw_only=True, eq=False)
class Simulation:
    """What a policy did. Regret is the expected reward lost by not always playing the best arm."""

    regret: Floats
    """Each run's regret at the end: (runs,)."""
    curve: Floats
    """The mean regret over runs after each step: (steps,)."""
    successes: Floats
    """(runs, arms)"""
    failures: Floats
    """(runs, arms)"""


def simulate(
    policy: Policy,
    means: ArrayLike,
    *,
    steps: int,
    seed: int | None = None,
    priors: Sequence[Prior] | None = None,
    on_step: Callable[[], object] | None = None,
) -> Simulation:
    """Play one run for each row of `means`, (runs, arms), with rewards of 0 or 1.

    `priors` has one prior for each arm. `on_step` is called after each step, to show progress.

    >>> from sail_core.bandit import Thompson
    >>> simulate(Thompson(), [[0.2, 0.8]] * 50, steps=100, seed=1).regret.shape
    (50,)
    """
    require_policy(policy)
    require_count("steps", int(steps) if isinstance(steps, np.integer) else steps)
    table = _require_means(means)
    runs, arms = table.shape
    priors = [Prior()] * arms if priors is None else priors
    if not isinstance(priors, Sequence) or [type(prior) for prior in priors] != [Prior] * arms:
        raise UsageError(f"priors must be a sequence of {arms} Priors, one for each arm")
    # Spawned streams are unrelated to one that the caller made `means` from with the same seed.
    choices, rewards = map(np.random.default_rng, require_seed(seed).spawn(2))

    start = np.array([[prior.alpha for prior in priors], [prior.beta for prior in priors]])
    posterior = np.repeat(start[:, None], runs, axis=1)
    gaps = table.max(axis=1, keepdims=True) - table
    first_arm, losses = np.arange(runs) * arms, np.empty(steps)
    for step in range(steps):
        if is_built_in(policy):
            played = first_arm + policy._pick_each(posterior, float(step), choices)
        else:
            each_run = _beliefs(np.rint(posterior - start[:, None]), priors)
            played = first_arm + [checked_pick(policy, beliefs, choices) for beliefs in each_run]
        failed = rewards.random(runs) >= table.take(played)
        posterior.reshape(-1)[played + failed * table.size] += 1
        losses[step] = gaps.take(played).sum()
        if on_step:
            on_step()

    successes, failures = np.rint(posterior - start[:, None])
    return Simulation(
        regret=((successes + failures) * gaps).sum(axis=1),
        curve=losses.cumsum() / runs,
        successes=successes,
        failures=failures,
    )


def lai_robbins(means: ArrayLike) -> Floats:
    """Each run's constant C in the bound of Lai and Robbins (1985), as (runs,).

    A policy that does well on every problem has regret of at least C · ln t as t grows without
    limit. Over a finite number of steps a good policy is often below that line.
    """
    from scipy.special import rel_entr

    table = _require_means(means)
    best = table.max(axis=1, keepdims=True)
    divergence = rel_entr(table, best) + rel_entr(1 - table, 1 - best)
    terms = np.divide(best - table, divergence, out=np.zeros_like(table), where=divergence > 0)
    constants: Floats = terms.sum(axis=1)
    return constants


def _beliefs(counts: Floats, priors: Sequence[Prior]) -> list[list[Belief]]:
    """Each run's beliefs, from successes and failures of the shape (2, runs, arms)."""
    return [
        [
            Belief(successes=won, failures=lost, prior=prior)
            for (won, lost), prior in zip(run, priors, strict=True)
        ]
        for run in counts.transpose(1, 2, 0).tolist()
    ]


def _require_means(means: ArrayLike) -> Floats:
    table = np.atleast_2d(require_all_between("means", means, 0, 1))
    if table.ndim != 2 or not table.size:
        raise UsageError(f"means must have the shape (runs, arms), not {table.shape}")
    return np.ascontiguousarray(table)
