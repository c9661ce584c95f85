"""Speed beside other Python bandit libraries, and the accuracy of Thompson probabilities.

pip install river mabwiser bayesianbandits vowpalwabbit
python -m benchmarks.bandit_speed
"""

import time
from functools import partial

import bayesianbandits
import numpy as np
import vowpalwabbit
from mabwiser.mab import MAB, LearningPolicy
from river import bandit as river

from benchmarks.bandit_reference import awkward_beliefs, by_quadpack, by_sampling
from benchmarks.timing import race
from sail_core.bandit import UCB1, Bandit, Belief, EpsilonGreedy, Thompson, simulate
from sail_core.cli.output import console, table

STEPS = 1000


def play(choose, update, rewards):
    """One run, in which `rewards[step][arm]` is what the arm would pay."""
    for row in rewards:
        arm = choose()
        update(arm, row[arm])


def ours(arms, policy):
    bandit = Bandit(arms, policy=policy, seed=1)
    return bandit.choose, bandit.update


def with_river(arms, policy):
    return partial(policy.pull, arms), policy.update


def with_mabwiser(arms):
    bandit = MAB(arms, LearningPolicy.ThompsonSampling(), seed=1)
    bandit.fit([0], [1])
    return bandit.predict, lambda arm, reward: bandit.partial_fit([arm], [reward])


def with_bayesianbandits(arms):
    """A Dirichlet over two outcomes is a Beta."""
    agent = bayesianbandits.Agent(
        [
            bayesianbandits.Arm(
                arm,
                reward_function=lambda draws: draws[..., 1],
                learner=bayesianbandits.DirichletClassifier({0: 1.0, 1: 1.0}),
            )
            for arm in arms
        ],
        bayesianbandits.ThompsonSampling(),
        random_seed=1,
    )
    return lambda: agent.pull()[0], lambda _, reward: agent.update(np.array([int(reward)]))


def with_vowpal_wabbit(arms):
    """It has no Thompson sampling on Betas, so this is its cheapest policy, ε-greedy."""
    model = vowpalwabbit.Workspace(f"--cb_explore {len(arms)} --epsilon 0.1 --quiet")
    rng, chances = np.random.default_rng(1), []

    def choose():
        chances[:] = model.predict("| ")
        return min(int(np.searchsorted(np.cumsum(chances), rng.random())), len(arms) - 1)

    return choose, lambda arm, reward: model.learn(f"{arm + 1}:{-int(reward)}:{chances[arm]} | ")


def row(task, seconds, peer, unit):
    scale = {"µs": 1e6, "ms": 1e3}[unit]
    own, other = (f"{float(f'{seconds[name] * scale:.3g}'):,g} {unit}" for name in ("ours", peer))
    return task, peer, own, other, f"{seconds[peer] / seconds['ours']:.1f}×"


def steps(count, rng):
    arms, means = list(range(count)), rng.random((1000, count))
    rewards = (rng.random((STEPS, count)) < means[0]).tolist()

    def fresh(make, *args, steps=STEPS):
        return lambda: play(*make(arms, *(arg() for arg in args)), rewards[:steps])

    def per_step(contenders, rounds, steps=STEPS):
        return {
            name: s / steps
            for name, s in race(contenders, rounds=rounds, clock=time.process_time).items()
        }

    thompson = fresh(ours, Thompson)
    river_thompson = fresh(with_river, partial(river.ThompsonSampling, seed=1))
    seconds = per_step({"ours": thompson, "River": river_thompson}, 25)
    yield row(f"Thompson step, {count} arms", seconds, "River", "µs")
    peers = {
        "MABWiser": fresh(with_mabwiser, steps=300),
        "bayesianbandits": fresh(with_bayesianbandits, steps=300),
        "Vowpal Wabbit": fresh(with_vowpal_wabbit, steps=300),
    }
    seconds = per_step({"ours": fresh(ours, Thompson, steps=300), **peers}, 3, steps=300)
    yield from (row("", seconds, peer, "µs") for peer in peers)
    for name, policy, rival in (
        ("UCB1", UCB1, partial(river.UCB, delta=1, seed=1)),
        ("ε-greedy", EpsilonGreedy, partial(river.EpsilonGreedy, epsilon=0.1, seed=1)),
    ):
        seconds = per_step({"ours": fresh(ours, policy), "River": fresh(with_river, rival)}, 15)
        yield row(f"{name} step, {count} arms", seconds, "River", "µs")

    runs = partial(simulate, Thompson(), means, steps=STEPS, seed=1)
    seconds = per_step({"ours": runs, "River": river_thompson}, 3 if count > 10 else 15)
    seconds["ours"] /= len(means)
    yield row(f"simulated step, {count} arms", seconds, "River", "µs")


def fitting(count, rng):
    played, rewards = rng.integers(count, size=10**6), rng.integers(2, size=10**6)
    names = [f"arm-{arm}" for arm in range(count)]
    for kind, arms, log in (
        ("int array", list(range(count)), (played, rewards)),
        ("str array", names, (np.array(names)[played], rewards)),
        ("lists", names, ([names[arm] for arm in played], rewards.tolist())),
    ):
        peer = MAB(arms, LearningPolicy.ThompsonSampling())
        fits = {
            "ours": partial(Bandit(arms).update_many, *log),
            "MABWiser": partial(peer.fit, *log),
        }
        yield row(f"fit 10⁶, {count} arms, {kind}", race(fits), "MABWiser", "ms")


def probabilities(count, cases, rng):
    decisions = [awkward_beliefs(rng, count) for _ in range(cases)]
    timings = [
        race(
            {
                "ours": partial(Thompson().probabilities, beliefs),
                "10,000 draws": partial(by_sampling, beliefs, rng),
            },
            rounds=5,
        )
        for beliefs in decisions
    ]
    total = {name: np.mean([seconds[name] for seconds in timings]) for name in timings[0]}
    yield row(f"probabilities, {count} arms", total, "10,000 draws", "ms")
    worst = max(timings, key=lambda seconds: seconds["ours"] / seconds["10,000 draws"])
    yield row(f"(worst of {cases})", worst, "10,000 draws", "ms")


def audit(rng, size=100_000):
    plays, rates = 10 ** rng.uniform(0, 4, (size, 3)), rng.beta(4, 6, (size, 3))
    log = [
        [Belief(successes=n * p, failures=n * (1 - p), background=b) for n, p, b in arms]
        for arms in np.stack([plays, rates, rng.random((size, 3)) * 0.3], axis=2).tolist()
    ]
    return race({"batch": partial(Thompson().batch_probabilities, log)}, rounds=2)["batch"]


def main():
    rng = np.random.default_rng(2024)
    rows = [
        *(row for count in (3, 10, 50, 2) for row in steps(count, rng)),
        *fitting(3, rng),
        *fitting(50, rng),
        *probabilities(3, 300, rng),
        *probabilities(50, 20, rng),
    ]
    out = console()
    out.print(table(["Task", "Against", "Ours", "Theirs", "Ratio"], rows, labels=2))
    cases = [awkward_beliefs(rng, arms) for arms in [2, 3, 3, 5] * 250 + [20] * 5]
    error = max(np.abs(Thompson().probabilities(case) - by_quadpack(case)).max() for case in cases)
    out.print(f"Largest error against QUADPACK in {len(cases)} cases: {error:.1e}")
    out.print(f"Probabilities of 100,000 decisions of 3 arms in one batch: {audit(rng):.1f} s")


if __name__ == "__main__":
    main()
