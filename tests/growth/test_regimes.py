"""The merged bandit's posterior, the gates, and what each refuses."""

import doctest
from collections import Counter
from math import nan

import numpy as np
import pytest

from sail_core.bandit import Bandit
from sail_core.errors import UsageError
from sail_core.growth import Choice, LinearGate, Merged, Soft, merged
from sail_core.theory import Dist

POINTS = {"quiz": (1, 0), "hint": (0.8, 0.1), "recap": (0, 1), "steer": (0.1, 0.7)}
ANCHORS = {"asker": (1, 0), "driver": (0, 1)}


def taught(points=POINTS, anchors=ANCHORS):
    bandit = Merged(points, anchors=anchors, seed=1)
    for arm, reward in [("quiz", 1), ("quiz", 0.5), ("recap", 0), ("hint", 0)] * 5:
        bandit.update(arm, reward)
    return bandit


def test_the_docstring_runs():
    failed, attempted = doctest.testmod(merged)
    assert attempted > 0 == failed


def test_the_role_is_the_nearest_anchors():
    assert [taught().role(arm) for arm in POINTS] == ["asker", "asker", "driver", "driver"]


def test_the_chances_are_those_of_the_gaussian_posterior_worked_out_directly():
    places = np.array(list(POINTS.values()))
    places -= places.mean(axis=0)
    prior = 0.25**2 + 0.2**2 * places @ places.T / (places**2).sum(1).mean() + 0.05**2 * np.eye(4)
    plays, surplus = np.array([10, 5, 5, 0]), np.array([2.5, -2.5, -2.5, 0])
    covariance = np.linalg.inv(np.linalg.inv(prior) + np.diag(plays / 0.25))
    draws = np.random.default_rng(0).multivariate_normal(
        covariance @ surplus / 0.25, covariance, 100_000
    )
    expected = dict(zip(POINTS, np.bincount(draws.argmax(axis=1)) / len(draws), strict=True))
    assert taught().probabilities() == pytest.approx(expected, abs=0.015)


def test_the_origin_the_unit_and_idle_dimensions_do_not_matter():
    moved = {arm: [1000 * x + 7, 1000 * y, *[3] * 300] for arm, (x, y) in POINTS.items()}
    chances = taught(moved, {"any": [0] * 302}).probabilities()
    assert chances == pytest.approx(dict(taught().probabilities()), abs=0.025)


def test_evidence_separates_arms_at_the_same_point():
    bandit = Merged({"good": [0], "bad": [0]}, anchors={"any": [0]})
    for _ in range(300):
        bandit.update("good", 0.6)
        bandit.update("bad", 0.4)
    assert bandit.probabilities()["good"] > 0.99


def test_draws_follow_the_stated_chances_and_looking_changes_nothing():
    def mixture():
        experts = {"near": taught(), "far": Bandit(["recap", "steer"], seed=1)}
        gate = {0: Dist({"near": 2, "far": 1, None: 1})}.get
        return Soft(experts, gate=gate, role=taught().role, seed=1)

    watched, alone = mixture(), mixture()
    roles = watched.roles(0)
    choices = [watched.choose(0) for _ in range(2_000)]
    assert choices[:50] == [alone.choose(0) for _ in range(50)]
    shares = Dist(Counter(choice and choice.role for choice in choices))
    assert shares == pytest.approx(dict(roles), abs=0.03)


def test_a_gate_gives_an_expert_that_began_badly_another_try():
    gate = LinearGate("ab", features=lambda context: [context])
    for _ in range(200):
        gate.update(0, "a", 0.2)
    for _ in range(200):
        gate.update(0, "b", 0.6)
    assert gate(0)["a"] < 0.001
    for _ in range(6_000):
        gate.update(0, "b", 0.6)
    assert gate(0)["a"] > 0.5


def test_a_refused_update_teaches_nobody():
    expert, gate = Bandit("xy"), LinearGate("ab", features=lambda context: context)
    policy = Soft({"a": expert, "b": Bandit("xy")}, gate=gate, role=str)
    policy.update(Choice(context=[1], expert="a", arm="x", role="x"), 1)
    before = gate([1]), expert.probabilities()
    for context, arm, reward in [([1], "x", 2), ([1], "z", 1), ([nan], "x", 1)]:
        with pytest.raises(UsageError):
            policy.update(Choice(context=context, expert="a", arm=arm, role=arm), reward)
    assert (gate([1]), expert.probabilities()) == before


def mixture_with(gate):
    return Soft({"a": Bandit("xy")}, gate=gate, role=str)


def trained_gate():
    gate = LinearGate("ab", features=lambda context: context)
    gate.update([1, 2], "a", 1)
    return gate


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Merged({}, anchors=ANCHORS), "points must be one or more vectors"),
        (lambda: Merged({"a": [1], "b": [1, 2]}, anchors=ANCHORS), "of one length"),
        (lambda: Merged({"a": [nan, 1]}, anchors=ANCHORS), "finite"),
        (lambda: Merged(POINTS, anchors={"asker": [1]}), "anchors must have 2 coordinates"),
        (lambda: taught().update("shout", 1), "'shout' is not one of the points"),
        (lambda: taught().update("quiz", 1.5), "reward must be"),
        (lambda: Soft({}, gate=Dist.certain, role=str), "needs an expert"),
        (lambda: mixture_with(Dist.certain("a")), "must be functions"),
        (lambda: mixture_with(lambda context: "a").choose(0), "must return a Dist"),
        (lambda: mixture_with(lambda context: Dist.uniform("ab")).choose(0), "'b' is not one"),
        (lambda: LinearGate([], features=list), "at least one expert"),
        (lambda: LinearGate("a", features=list, temperature=-1), "temperature must be"),
        (lambda: trained_gate()([1]), "features must have 2 coordinates, not 1"),
        (lambda: trained_gate().update([1, 2], "c", 1), "'c' is not one"),
    ],
)
def test_mistakes_are_named(build, message):
    with pytest.raises(UsageError, match=message):
        build()
