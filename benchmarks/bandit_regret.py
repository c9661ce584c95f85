"""Each policy's regret, and what a prior fitted on other rooms saves.

python -m benchmarks.bandit_regret
"""

from collections import defaultdict

import numpy as np

from sail_core.bandit import (
    KLUCB,
    UCB1,
    EpsilonGreedy,
    OptimisticGittins,
    Thompson,
    fit_priors,
    simulate,
)
from sail_core.cli.output import console, table

HORIZONS = (100, 500, 2000)
NAMES = ("Thompson", "UCB1", "KL-UCB", "ε-greedy", "Optimistic Gittins", "the same, horizon known")


def policies(steps):
    known = OptimisticGittins(horizon=steps)
    each = (Thompson(), UCB1(), KLUCB(), EpsilonGreedy(), OptimisticGittins(), known)
    return dict(zip(NAMES, each, strict=True))


def estimate(values):
    return f"{np.mean(values):.1f} ± {np.std(values, ddof=1) / np.sqrt(len(values)):.1f}"


def flat_priors(rng, runs=2000):
    three, ten = rng.beta(4, 6, (runs, 3)), rng.random((runs, 10))
    problems = [*((three, steps) for steps in HORIZONS), (ten, 1000)]
    rows = []
    for name in NAMES:
        cells = [name]
        for means, steps in problems:
            regret = simulate(policies(steps)[name], means, steps=steps, seed=1).regret
            cells.append(estimate(regret))
        rows.append(cells)
    header = ["Regret", *(f"3 arms, {steps}" for steps in HORIZONS), "10 arms, 1000"]
    return table(header, rows)


def rooms_like(centre, concentration, count, rng):
    """Rooms whose arms vary about `centre`, or have nothing in common without a concentration."""
    if concentration is None:
        return rng.beta(4, 6, (count, 3))
    return rng.beta(concentration * centre, concentration * (1 - centre), (count, 3))


def fitted_priors(rng, worlds=100):
    """Each world has its own arms, 20 earlier rooms of 100 steps, and 20 new rooms of 500."""
    rows = []
    for label, earlier, new in (
        ("similar, sd .07", 45, 45),
        ("loosely similar, sd .14", 10, 10),
        ("unrelated", None, None),
        ("similar, but the new room is not", 45, None),
    ):
        regret = defaultdict(list)
        for world in range(worlds):
            centre = rng.beta(4, 6, 3)
            past = simulate(Thompson(), rooms_like(centre, earlier, 20, rng), steps=100, seed=world)
            counts = np.stack([past.successes, past.failures], axis=2)
            fitted = list(fit_priors(dict(enumerate(room)) for room in counts).values())
            means = rooms_like(centre, new, 20, rng)
            for name, policy, priors in (
                ("plain", Thompson(), None),
                ("thompson", Thompson(), fitted),
                ("gittins", OptimisticGittins(), fitted),
            ):
                run = simulate(policy, means, steps=500, seed=worlds + world, priors=priors)
                regret[name].append(run.regret.mean())
        plain = regret.pop("plain")
        cells = (f"{estimate(r)} ({np.mean(r) / np.mean(plain):.2f})" for r in regret.values())
        rows.append([label, estimate(plain), *cells])
    header = ["Earlier rooms", "Plain Thompson", "Thompson, fitted", "Gittins, fitted"]
    return table(header, rows)


if __name__ == "__main__":
    rng = np.random.default_rng(2024)
    console().print(flat_priors(rng))
    console().print(fitted_priors(rng))
