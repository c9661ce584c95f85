"""The checks that every policy must pass, by itself and inside a `Bandit`."""

import copy
from collections import Counter

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from sail_core.bandit import Bandit, Belief, PolicyRecord, Prior, simulate
from sail_core.errors import UsageError

BELIEFS = [
    Belief(successes=6, failures=4, background=0.3),
    Belief(successes=3.5, failures=4.25),
    Belief(successes=3.5, failures=4.25),
    Belief(successes=1, failures=9, prior=Prior(alpha=2, beta=0.5)),
]
# Few arms are scored one float at a time, and many as an array.
sizes = pytest.mark.parametrize("size", [3, 16])

counts = st.floats(0, 1e10) | st.floats(0, 3) | st.integers(0, 50)
shapes = st.floats(0.3, 100)
beliefs = st.builds(
    Belief,
    successes=counts,
    failures=counts,
    prior=st.builds(Prior, alpha=shapes, beta=shapes),
    background=st.floats(0, 1),
)


def assert_frequencies(picks, chances):
    seen = Counter(picks)
    for arm, chance in chances:
        assert binomtest(seen[arm], len(picks), chance).pvalue > 1e-4, (arm, seen, chance)


def play(bandit, steps):
    chosen = []
    for step in range(steps):
        chosen.append(bandit.choose())
        bandit.update(chosen[-1], (step % 7) / 10, at=step)
    return chosen


@pytest.mark.parametrize("copies", [1, 4])
def test_picks_follow_the_probabilities(kind, copies):
    policy, rng, offered = kind(floor=0.2), np.random.default_rng(1), BELIEFS * copies
    picks = [policy.pick(offered, rng) for _ in range(800)]
    assert_frequencies(picks, enumerate(policy.probabilities(offered)))


def test_choices_among_some_arms_follow_the_probabilities(kind):
    bandit = Bandit(["x"], policy=kind(floor=0.2), seed=2)
    for arm, belief in enumerate(BELIEFS):
        bandit.add(arm, belief)
    chances = bandit.probabilities(among={3, 0, 1})
    assert list(chances) == [0, 1, 3]
    picks = [bandit.choose(among={3, 0, 1}) for _ in range(600)]
    assert set(picks) == {0, 1, 3}
    assert_frequencies(picks, chances.items())


def test_simulated_choices_follow_the_probabilities(kind):
    policy, priors = kind(floor=0.2), [Prior(alpha=5, beta=4)] * 2 + [Prior(alpha=3, beta=5)]
    run = simulate(policy, np.zeros((20_000, 3)), steps=1, seed=3, priors=priors)
    chances = policy.probabilities([Belief(prior=prior) for prior in priors])
    assert_frequencies(run.failures.argmax(axis=1).tolist(), enumerate(chances))


@pytest.mark.filterwarnings("error")
def test_probabilities_are_a_distribution_above_the_floor(kind):
    @settings(max_examples=40)
    @given(st.lists(beliefs, min_size=1, max_size=5), st.floats(0, 1))
    def check(offered, floor):
        policy = kind(floor=floor)
        chances = policy.probabilities(offered)
        assert min(chances) >= floor / len(offered)
        assert sum(chances) == pytest.approx(1, abs=1e-12)
        assert chances[policy.pick(offered, np.random.default_rng(0))] > 0

    check()


def test_a_batch_agrees_with_its_decisions_one_by_one(kind):
    policy = kind(floor=0.05)
    decisions = [BELIEFS, BELIEFS[:1], BELIEFS[::-1], BELIEFS[1:], BELIEFS[:2]]
    batch = policy.batch_probabilities(iter(decisions * 100))
    for decision, chances in zip(decisions, batch[-5:], strict=True):
        assert chances == pytest.approx(policy.probabilities(decision), abs=1e-12)
    assert policy.batch_probabilities([]) == []


@sizes
def test_ties_are_broken_evenly(kind, size):
    bandit = Bandit(range(size), policy=kind(), seed=4)
    assert list(bandit.probabilities().values()) == pytest.approx([1 / size] * size)
    assert_frequencies([bandit.choose() for _ in range(400)], bandit.probabilities().items())


def test_a_background_counts_against_its_arm(kind):
    loose = Belief(successes=600, failures=400, background=0.5)
    strict = Belief(successes=400, failures=600, background=0.1)
    assert kind().probabilities([loose, strict])[1] > 0.94


def test_it_learns(kind):
    run = simulate(kind(), [[0.2, 0.8, 0.5]] * 30, steps=300, seed=5)
    assert run.regret.mean() < 90 / 3, "choosing uniformly would lose 90"


@sizes
def test_it_learns_online(kind, size):
    bandit = Bandit(range(size), policy=kind(), seed=6)
    for _ in range(200):
        arm = bandit.choose()
        bandit.update(arm, arm == 1)
    assert bandit.counts()[1][0] > 2 * 200 / size


def test_only_a_seed_repeats_a_sequence(kind):
    def sequence(seed):
        return play(Bandit(range(30), policy=kind(), seed=seed), 20)

    assert sequence(0) == sequence(0) != sequence(1)
    assert sequence(None) != sequence(None)


@sizes
@pytest.mark.parametrize("half_life", [None, 5])
def test_a_reloaded_or_copied_bandit_goes_on_alike(kind, size, half_life):
    bandit = Bandit(
        range(size),
        policy=kind(floor=0.1),
        priors={1: Prior(alpha=0.7, beta=2)},
        backgrounds={2: 0.1},
        half_life=half_life,
        seed=7,
    )
    play(bandit, 15)
    reloaded, copied = Bandit.from_json(bandit.to_json()), copy.deepcopy(bandit)
    assert play(reloaded, 30) == play(copied, 30) == play(bandit, 30)
    assert reloaded.to_json() == bandit.to_json()


def test_looking_changes_nothing(kind):
    watched, alone = (Bandit("abc", policy=kind(floor=0.3), seed=8) for _ in range(2))
    for _ in range(10):
        watched.probabilities(), watched.beliefs(), watched.counts(), watched.to_json()
        assert play(watched, 2) == play(alone, 2)


def test_it_is_a_value_that_survives_json(kind):
    policy = kind(floor=np.float64(0.25))
    assert msgspec.json.decode(msgspec.json.encode(policy), type=PolicyRecord) == policy != kind()
    assert hash(policy) == hash(kind(floor=0.25))


@pytest.mark.parametrize("floor", [-0.1, 1.1, float("nan"), "0.1", None])
def test_a_bad_floor_is_refused(kind, floor):
    with pytest.raises(UsageError, match="floor"):
        kind(floor=floor)


@pytest.mark.parametrize("offered", [[], [(1, 2)]])
def test_it_needs_beliefs_to_choose_from(kind, offered):
    with pytest.raises(UsageError):
        kind().pick(offered, np.random.default_rng(0))
    with pytest.raises(UsageError):
        kind().probabilities(offered)
