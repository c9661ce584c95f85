"""`Dist` is a monad, and its samples follow it."""

import doctest
from collections import Counter
from math import fsum, inf, nan, nextafter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail_core.errors import UsageError
from sail_core.theory import Dist, distribution

outcomes = st.integers(0, 2)
dists = st.dictionaries(outcomes, st.floats(1e-6, 1e6), min_size=1).map(Dist)
kernels = st.tuples(dists, dists, dists).map(lambda table: table.__getitem__)
functions = st.tuples(outcomes, outcomes, outcomes).map(lambda table: table.__getitem__)


def close(dist):
    return pytest.approx(dict(dist), rel=1e-9, abs=0)


@given(outcomes, kernels)
def test_left_identity(outcome, f):
    assert Dist.certain(outcome).bind(f) == close(f(outcome))


@given(dists)
def test_right_identity(dist):
    assert dist.bind(Dist.certain) == close(dist)


@given(dists, kernels, kernels)
def test_associativity(dist, f, g):
    assert dist.bind(f).bind(g) == close(dist.bind(lambda outcome: f(outcome).bind(g)))


@given(dists, functions, functions)
def test_map_is_a_functor(dist, f, g):
    assert dist.map(lambda outcome: outcome) == close(dist)
    assert dist.map(f).map(g) == close(dist.map(lambda outcome: g(f(outcome))))


@given(
    st.dictionaries(outcomes, st.floats(0, allow_infinity=False)).filter(lambda w: any(w.values()))
)
def test_any_finite_weights_give_positive_chances_that_sum_to_one(weights):
    dist = Dist(weights)
    assert fsum(dist.values()) == pytest.approx(1)
    assert all(chance > 0 and weights[outcome] > 0 for outcome, chance in dist.items())


@given(dists)
def test_an_even_grid_of_samples_follows_the_chances(dist):
    drawn = Counter(dist.sample(i / 100) for i in range(100))
    assert all(abs(drawn[outcome] - 100 * chance) <= 1.001 for outcome, chance in dist.items())


def test_each_outcome_owns_a_half_open_interval():
    dist = Dist({"never": 0, "a": 1, "b": 3})
    assert len(dist) == 2
    points = [0, nextafter(0.25, 0), 0.25, nextafter(1, 0)]
    assert [dist.sample(point) for point in points] == ["a", "a", "b", "b"]


def test_bind_is_the_law_of_total_probability():
    weights = {"fair": {"heads": 5, "tails": 5}, "trick": {"heads": 1}}
    assert Dist({"fair": 3, "trick": 1}).bind(weights.get) == close(
        {"heads": 5 / 8, "tails": 3 / 8}
    )


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Dist({}), "a distribution needs an outcome with some weight"),
        (lambda: Dist({"a": 0}), "a distribution needs an outcome with some weight"),
        (lambda: Dist({"a": -1}), "'a' needs a finite weight of 0 or more, not -1"),
        (lambda: Dist({"a": nan}), "'a' needs a finite weight of 0 or more, not nan"),
        (lambda: Dist({"a": inf}), "'a' needs a finite weight of 0 or more, not inf"),
        (lambda: Dist.certain("a").sample(1), "a sample needs a number in [0, 1), not 1"),
        (lambda: Dist.certain("a").sample(-0.5), "a sample needs a number in [0, 1), not -0.5"),
    ],
)
def test_what_is_no_probability_is_refused(build, message):
    with pytest.raises(UsageError) as refusal:
        build()
    assert str(refusal.value) == message


def test_the_docstring_runs():
    failed, attempted = doctest.testmod(distribution)
    assert attempted > 0 == failed
