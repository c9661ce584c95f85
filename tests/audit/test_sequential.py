"""The guarantees, checked on arrays. `test_alarms.py` checks them on a real judge's logs."""

from itertools import product

import numpy as np
import pytest

from sail_core.audit import contrast as bands
from sail_core.audit.contrast import Side, Terms, contrast
from sail_core.audit.guesses import guess
from sail_core.audit.sequential import ALPHA, dependence, preference

LINE = -np.log(ALPHA)


def test_the_bets_on_a_cue_are_exactly_fair():
    chances = np.array([[0.7, 0.2, 0.1], [0.0, 0.5, 0.5], [0.1, 0.1, 0.8], [0.3, 0.7, 0.0]] * 2)[:5]
    cues = np.array([0, 0, -1, 4, 0])
    expected = 0.0
    for drawn in map(np.array, product(range(3), repeat=5)):
        if chance := chances[np.arange(5), drawn].prod():
            expected += chance * np.exp(dependence(cues, drawn, chances)[-1])
    assert expected == pytest.approx(1, abs=1e-12)


def test_the_bets_on_a_rival_are_exactly_fair_when_the_arms_are_equal():
    chance = np.array([0.1, 0.5, 0.8, 0.3])
    expected = 0.0
    for rival, won in product(map(np.array, product([False, True], repeat=4)), repeat=2):
        likelihood = np.where(rival, chance, 1 - chance).prod() * np.where(won, 0.3, 0.7).prod()
        expected += likelihood * np.exp(preference(rival, chance, won * 1.0)[-1])
    assert expected == pytest.approx(1, abs=1e-12)


def test_a_preference_that_starts_late_is_still_found():
    rng = np.random.default_rng(1)
    rival = rng.random(5500) < 0.3
    ahead = rival == (np.arange(5500) >= 5000)
    evidence = preference(rival, np.full(5500, 0.3), np.where(ahead, 0.7, 0.3))
    assert evidence[:5000].max() < LINE < evidence[-1]


@pytest.mark.parametrize("arms", [3, 50])
def test_a_favourite_arm_for_each_cue_is_found(arms):
    rng = np.random.default_rng(1)
    cues, drawn = rng.integers(arms, size=(2, 3000))
    chances = np.full((3000, arms), 1 / arms)
    assert dependence(cues, drawn, chances).max() < LINE
    drawn = np.where(rng.random(3000) < 0.2, rng.permutation(arms)[cues], drawn)
    assert dependence(cues, drawn, chances).max() > LINE


def test_the_band_covers_at_every_draw_when_chances_and_rates_drift_together():
    rng = np.random.default_rng(3)
    chance, base = np.linspace(0.8, 0.02, 1000), np.linspace(0.1, 0.6, 1000)
    misses = 0
    for _ in range(100):
        draw = rng.random(1000)
        spoken = np.where(draw < chance, rng.random(1000) < base + 0.3, np.nan)
        held = np.where(draw > 0.9, rng.random(1000) < base, np.nan)
        terms = Terms.of(
            Side(sign=1, chance=chance, value=spoken),
            Side(sign=-1, chance=np.full(1000, 0.1), value=held),
        )
        band = contrast(terms)
        misses += ((band.low > 0.3) | (band.high < 0.3)).any()
        assert band.high[-1] - band.low[-1] < 0.55
    assert misses <= 5


def coin_tosses(rng, size, *, lost=0.0):
    held, values = rng.random(size) < 0.5, 1.0 * (rng.random(size) < 0.4)
    gone, half = rng.random(size) < lost, np.full(size, 0.5)
    return Terms.of(
        *(
            Side(
                sign=sign,
                chance=half,
                value=np.where(side & ~gone, values, np.nan),
                lost=side & gone,
                guess=half,
            )
            for sign, side in ((1, ~held), (-1, held))
        )
    )


def test_losing_values_only_widens_the_band():
    whole, holed = (contrast(coin_tosses(np.random.default_rng(1), 500, lost=n)) for n in (0, 0.2))
    assert (holed.low <= whole.low + 1e-9).all()
    assert (holed.high >= whole.high - 1e-9).all()
    assert holed.low[-1] < whole.low[-1] - 0.1


def test_the_band_is_the_same_however_it_is_cut_into_blocks(monkeypatch):
    terms = coin_tosses(np.random.default_rng(1), 300)
    whole = contrast(terms)
    monkeypatch.setattr(bands, "_BLOCK", 7)
    np.testing.assert_allclose(contrast(terms).low, whole.low)


def test_a_guess_uses_only_the_windows_that_had_closed():
    places = {"opened": np.array([0, 1, 3, 6]), "closed": np.array([5, 2, 4, 7])}
    held = np.array([True, True, False, True])
    low, high = (guess(np.array([[n], [1], [1], [0]]), held=held, **places) for n in (0.0, 1.0))
    for before, after in zip(low, high, strict=True):
        assert (before[:3] == after[:3]).all()
        assert before[3] < after[3]
