"""Regret of the three ways to grow, against the number of turns: `python -m benchmarks.growth`.

Every regime meets the same simulated worlds, contexts and reward noise. Regret is the expected
reward lost against the best of all arms for each turn's context.
"""

from dataclasses import dataclass

import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table

from sail_core.bandit import Bandit, Thompson
from sail_core.growth import LinearGate, Merged, Soft
from sail_core.theory import Dist

DIMENSIONS, RUNS = 4, 20
CHECKPOINTS = (100, 300, 1_000, 3_000)
# The first coordinate runs from driver to asker. Of the context's two signs, the guards read the
# first and cannot see the second.
ANCHORS = {"asker": np.eye(DIMENSIONS)[0], "driver": -np.eye(DIMENSIONS)[0]}


@dataclass(frozen=True)
class World:
    name: str
    trend: float
    """The spread of the arms' means that their positions explain, in log odds."""
    quirk: float
    """The spread that they do not."""
    effect: tuple[float, float]
    """How far each sign of the context favours one role over the other, in log odds."""
    arms: int = 100


WORLDS = (
    World("No effect of context", trend=0.6, quirk=0.1, effect=(0, 0)),
    World("Context matters, and the guards read it", trend=0.6, quirk=0.1, effect=(0.8, 0)),
    World("Context matters, and the guards miss it", trend=0.6, quirk=0.1, effect=(0, 0.8)),
    World("No effect of context; positions mislead", trend=0, quirk=0.6, effect=(0, 0)),
    World(
        "The guards read the context; 3 arms a role", trend=0.6, quirk=0.1, effect=(0.8, 0), arms=6
    ),
)


def preserving(points, seed):
    def role(arm):
        return "asker" if points[arm][0] > 0 else "driver"

    bandits = {
        name: Bandit([a for a in points if role(a) == name], policy=Thompson(), seed=seed + i)
        for i, name in enumerate(ANCHORS)
    }
    return Soft(bandits, gate=lambda c: Dist.certain("asker" if c[0] > 0 else "driver"), role=role)


def merging(points, seed):
    bandit = Merged(points, anchors=ANCHORS, seed=seed)
    return Soft({0: bandit}, gate=lambda context: Dist.certain(0), role=bandit.role)


def soft(points, seed):
    experts = {i: Merged(points, anchors=ANCHORS, seed=seed + i) for i in range(2)}
    gate = LinearGate(experts, features=lambda context: context)
    return Soft(experts, gate=gate, role=experts[0].role, seed=seed)


REGIMES = {"preserving": preserving, "merging": merging, "soft": soft}


def run(world, seed):
    """Cumulative regret at each checkpoint, for each regime and then for uniform play."""
    rng = np.random.default_rng(seed)
    steps = CHECKPOINTS[-1]
    # The fibers mirror each other, so that neither role is better unless the context says so.
    half = rng.uniform([0.2] + [-1] * (DIMENSIONS - 1), 1, (world.arms // 2, DIMENSIONS))
    places = np.vstack([half, half * ([-1] + [1] * (DIMENSIONS - 1))])
    trend = places[:, 1:] @ rng.standard_normal(DIMENSIONS - 1)
    odds = -0.5 + world.trend * trend / trend.std() + world.quirk * rng.standard_normal(world.arms)
    contexts = rng.choice([-1.0, 1.0], (steps, 2))
    means = 1 / (1 + np.exp(-odds - np.outer(contexts @ world.effect, places[:, 0])))
    luck = rng.random(steps)

    earned = []
    for build in REGIMES.values():
        policy, chosen = build(dict(enumerate(places)), 10 * seed), []
        for context, chances, threshold in zip(contexts, means, luck, strict=True):
            choice = policy.choose(context)
            policy.update(choice, float(threshold < chances[choice.arm]))
            chosen.append(chances[choice.arm])
        earned.append(chosen)
    regret = np.cumsum(means.max(axis=1) - [*earned, means.mean(axis=1)], axis=1)
    return regret[:, np.array(CHECKPOINTS) - 1]


def main():
    console = Console()
    for world in WORLDS:
        seeds = track(range(RUNS), world.name, console=console, transient=True)
        runs = np.array([run(world, seed) for seed in seeds])
        mean, error = runs.mean(axis=0), runs.std(axis=0, ddof=1) / np.sqrt(RUNS)
        table = Table("regret ± s.e.", *(f"{n:,} turns" for n in CHECKPOINTS), title=world.name)
        for name, row, errors in zip([*REGIMES, "uniform (baseline)"], mean, error, strict=True):
            table.add_row(name, *(f"{m:.1f} ± {e:.1f}" for m, e in zip(row, errors, strict=True)))
        console.print(table)


if __name__ == "__main__":
    main()
