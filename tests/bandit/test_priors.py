import math

import numpy as np
import pytest

from sail_core.bandit import OptimisticGittins, Prior, Thompson, fit_priors, simulate
from sail_core.errors import UsageError

CENTRE = np.array([0.25, 0.4, 0.55])


def played(means, steps=100):
    """Rooms' counts as a bandit leaves them, with few plays wherever an arm did badly."""
    run = simulate(Thompson(), means, steps=steps, seed=1)
    return [dict(enumerate(room)) for room in np.stack([run.successes, run.failures], axis=2)]


def share_of_plain_regret(means):
    """Fit on the first 20 rooms and play the rest, against Thompson with a flat prior."""
    priors = list(fit_priors(played(means[:20])).values())
    fitted = simulate(OptimisticGittins(), means[20:], steps=500, seed=2, priors=priors)
    plain = simulate(Thompson(), means[20:], steps=500, seed=2)
    return fitted.regret.mean() / plain.regret.mean()


@pytest.mark.parametrize("concentration", [5, 40])
def test_it_recovers_the_distribution_of_rooms(concentration):
    rng = np.random.default_rng(1)
    means = rng.beta(concentration * CENTRE, concentration * (1 - CENTRE), (600, 3))
    priors = fit_priors(played(means)).values()
    assert [prior.mean for prior in priors] == pytest.approx(CENTRE, abs=0.025)
    assert [p.alpha + p.beta for p in priors] == pytest.approx([concentration] * 3, rel=0.25)


def test_it_halves_regret_in_similar_rooms():
    means = np.random.default_rng(2).beta(45 * CENTRE, 45 * (1 - CENTRE), (120, 3))
    assert share_of_plain_regret(means) < 0.5


def test_it_does_no_harm_in_unrelated_rooms():
    means = np.random.default_rng(3).beta(4, 6, (320, 3))
    assert share_of_plain_regret(means) < 1


def test_one_room_says_little_about_the_next():
    (prior,) = fit_priors([{"a": (3e5, 7e5)}]).values()
    assert prior.mean < 0.5
    assert prior.alpha + prior.beta < 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("counts", [(0, 1e10), (1e10, 0), (1e-300, 0), (0.5, 0.5)])
def test_extreme_counts_give_a_usable_prior(counts):
    (prior,) = fit_priors([{"a": counts}] * 50).values()
    assert (prior.mean - 0.5) * (counts[0] - counts[1]) >= -1e-9


def test_an_arm_that_was_never_played_keeps_a_flat_prior():
    rooms = {"one": {"new": (0, 0), "old": (9, 1)}, "two": {"old": (8, 2)}, "three": {}}
    priors = fit_priors(rooms)
    assert priors["new"] == Prior()
    assert priors["old"].mean > 0.7
    assert fit_priors([]) == {}


@pytest.mark.parametrize("room", [{"a": (-1, 2)}, {"a": (1, math.nan)}, {"a": 3}, [(1, 2)]])
def test_bad_counts_are_refused(room):
    with pytest.raises(UsageError):
        fit_priors([room])
