"""The tuning of the encoder, and the screen's precedents."""

import numpy as np
import pytest

from sail_core.readers import default_reader
from sail_core.readers.default import default_encoder
from sail_core.readers.model_files import from_hub
from sail_core.readers.precedents import Precedents, signs
from sail_core.readers.weights import LEVELS, Weights


def test_tuning_changes_each_matrix_within_its_range_and_nothing_else():
    weights, published = Weights.shipped(), from_hub().model.read_bytes()
    before, after = (np.frombuffer(each, np.int8) for each in (published, weights.tune(published)))
    outside = np.ones(len(before), bool)
    for at, (down, up) in weights.changes.items():
        matrix = slice(at, at + len(down) * up.shape[1])
        assert (before[matrix] != after[matrix]).any()
        assert min(before[matrix].min(), after[matrix].min()) >= -LEVELS
        assert max(before[matrix].max(), after[matrix].max()) <= LEVELS
        outside[matrix] = False
    assert np.array_equal(before[outside], after[outside])


@pytest.mark.parametrize(
    "text", ["the Calvin cycle runs in the stroma", "why did the western empire fall first?"]
)
def test_a_tuned_vector_keeps_its_meaning(text):
    assert 0.9 < default_reader().read(text).direction @ default_encoder().embed(text).sentence < 1


def test_a_sentence_takes_after_the_precedents_that_it_resembles():
    rng = np.random.default_rng(0)
    harmful, harmless = rng.normal(size=(2, 50, 384)).astype(np.float32)
    precedents = Precedents(digest="", harmful=signs(harmful), harmless=signs(harmless))
    noise = rng.normal(size=384).astype(np.float32)
    assert precedents.odds(harmful[7] + noise) > 5
    assert precedents.odds(harmless[7] + noise) < -5


@pytest.mark.parametrize(
    ("position", "result"),
    [
        ("a bigger sample always gets rid of bias", "the sample had forty people in it"),
        ("a heavier bob makes a pendulum swing faster", "our pendulum took 14 seconds for ten"),
    ],
)
def test_a_position_is_clearer_than_a_result(position, result):
    read = default_reader().read
    assert read(position).clarity > read(result).clarity
