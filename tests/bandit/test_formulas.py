"""Each policy's arithmetic, against closed forms and independent solvers."""

import doctest
import math
from importlib import import_module
from itertools import product

import numpy as np
import pytest
from scipy import optimize, special, stats

from benchmarks.bandit_reference import awkward_beliefs, by_quadpack
from sail_core.bandit import UCB1, Belief, EpsilonGreedy, OptimisticGittins, Prior, Thompson
from sail_core.bandit.indices import gittins_bound, kl_bound
from sail_core.bandit.surface import fitted_gittins
from sail_core.errors import UsageError

COUNTS = [0, 0.3, 1, 7, 300, 1e6]


def test_thompson_is_within_a_millionth_of_adaptive_quadrature():
    rng = np.random.default_rng(1)
    cases = [awkward_beliefs(rng, arms) for arms in [2, 3, 3, 5] * 10]
    for case, chances in zip(cases, Thompson().batch_probabilities(cases), strict=True):
        assert chances == pytest.approx(by_quadpack(case), abs=1e-6), case


@pytest.mark.parametrize("counts", [(0, 0, 0.5), (1e6, 30, 30), (1e6, 1e6 + 1e3, 0.2), range(60)])
def test_thompson_on_arms_that_never_failed(counts):
    """Under Beta(a, 1) a draw's logarithm is exponential, so chances are proportional to a."""
    alphas = np.array(counts) + 1
    chances = Thompson().probabilities([Belief(successes=count) for count in counts])
    assert chances == pytest.approx(alphas / alphas.sum(), abs=1e-6)


@pytest.mark.parametrize("counts", [(0, 1.5), (1e6, 3e5), (1e6, 0)])
def test_thompson_with_the_sharpest_prior_allowed(counts):
    """Mirrored arms swap their chances, though floats are far coarser near 1 than near 0."""
    prior = Prior(alpha=0.3, beta=0.3)
    high = Thompson().probabilities([Belief(successes=n, prior=prior) for n in counts])
    low = by_quadpack([Belief(failures=n, prior=prior) for n in counts])
    assert high == pytest.approx(low[::-1], abs=1e-6)


def test_thompson_with_a_background_on_flat_arms():
    chances = Thompson().probabilities([Belief(background=0.4), Belief()])
    assert chances == pytest.approx((0.6**2 / 2, 1 - 0.6**2 / 2), abs=1e-9)


def test_ucb1_is_the_textbook_index_and_tries_every_arm():
    assert UCB1()._score(UCB1()._terms(4.0, 8.0), 50.0, None) == pytest.approx(
        0.3 + math.sqrt(2 * math.log(50) / 10)
    )
    assert UCB1().probabilities([Belief(successes=1), Belief(), Belief()]) == (0, 0.5, 0.5)


@pytest.mark.parametrize("steps", [2, 1e3, 1e9])
def test_the_kl_bound_solves_its_equation(steps):
    def slack(q, won, lost):
        p, plays = won / (won + lost), won + lost
        return math.log(steps) - plays * (special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q))

    for won, lost in product(COUNTS, COUNTS):
        exact = 1.0
        if lost and slack(1 - 1e-15, won, lost) < 0:
            exact = optimize.brentq(slack, won / (won + lost), 1 - 1e-15, args=(won, lost))
        assert kl_bound(math.log(steps), won + 1.0, lost + 1.0) == pytest.approx(exact, abs=1e-8)


@pytest.mark.parametrize("horizon", [2, 54, 55, 100, 1e4, 1e6, 8.8e6])
@pytest.mark.parametrize(
    ("index_of", "prior"), [(gittins_bound, 0.5), (fitted_gittins, 0.5), (fitted_gittins, 1)]
)
def test_the_gittins_index_solves_its_equation(index_of, prior, horizon):
    def surplus(index, a, b):
        mean = a / (a + b)
        upside = mean * special.betaincc(a + 1, b, index) - index * special.betaincc(a, b, index)
        return index - mean - (horizon - 1) * upside

    alpha, beta = np.array(list(product(COUNTS, COUNTS))).T + prior
    exact = [optimize.brentq(surplus, 0, 1, args=pair) for pair in zip(alpha, beta, strict=True)]
    error = np.abs(index_of(horizon, alpha, beta) - exact)
    assert np.all(error < 1e-3 * stats.beta.std(alpha, beta))


@pytest.mark.parametrize("horizon", [1, *np.geomspace(1.5, 8.8e6, 9), 1e9])
def test_the_fitted_gittins_index_is_the_solved_one_and_keeps_ties(horizon):
    posteriors = np.rint(10 ** (6 * np.random.default_rng(1).random((2, 1, 1001)) ** 2))
    alpha, beta = posteriors.repeat(3, axis=1)
    fitted = fitted_gittins(horizon, alpha, beta)
    assert (fitted == fitted[0]).all()
    error = np.abs(fitted - gittins_bound(horizon, alpha, beta))
    assert np.all(error < 1e-3 * stats.beta.std(alpha, beta))


def test_gittins_stops_exploring_as_its_horizon_nears():
    offered = [Belief(successes=60, failures=39), Belief()]
    assert OptimisticGittins(horizon=1000).probabilities(offered) == (0, 1)
    assert OptimisticGittins(horizon=100).probabilities(offered) == (1, 0)
    assert OptimisticGittins(horizon=10).probabilities(offered) == (1, 0)


def test_epsilon_and_the_floor_compound():
    chances = EpsilonGreedy(epsilon=0.2, floor=0.5).probabilities([Belief(successes=1), Belief()])
    assert chances == pytest.approx((0.7, 0.3))


@pytest.mark.parametrize(
    ("record", "field", "value"),
    [
        (Prior, "alpha", 0),
        (Prior, "beta", math.inf),
        (Belief, "successes", -1),
        (Belief, "failures", math.nan),
        (Belief, "failures", 10**400),
        (Belief, "background", 1.5),
        (Belief, "prior", (1, 1)),
        (EpsilonGreedy, "epsilon", 2),
        (OptimisticGittins, "horizon", 0),
    ],
)
def test_bad_fields_are_refused(record, field, value):
    with pytest.raises(UsageError, match=field):
        record(**{field: value})


@pytest.mark.parametrize("module", ["online", "policies", "priors", "simulation"])
def test_the_examples_in_docstrings(module):
    failed, tried = doctest.testmod(import_module(f"sail_core.bandit.{module}"))
    assert tried
    assert not failed
