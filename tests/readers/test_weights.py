"""The tuning of the encoder, and the screen's precedents."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest

from sail_core.readers import default_reader
from sail_core.readers.default import default_encoder
from sail_core.readers.encoder import OnnxEncoder
from sail_core.readers.model_files import from_hub
from sail_core.readers.precedents import Precedents, signs
from sail_core.readers.tuning import LEVELS
from sail_core.readers.weights import Weights


def test_tuning_changes_each_matrix_within_its_range():
    published = from_hub().model.read_bytes()
    _, *matrices = Weights.shipped().tuning.tensors(published).items()
    assert len(matrices) == 36
    for place, matrix in matrices:
        before = np.frombuffer(published, np.int8, matrix.size, int(place))
        assert (before != matrix.ravel()).any()
        assert -LEVELS <= matrix.min() < matrix.max() <= LEVELS


@pytest.mark.parametrize("text", ["", "ok", "the Calvin cycle runs in the stroma " * 12])
def test_with_no_changes_our_graph_computes_what_the_published_one_does(text):
    tuning, unchanged = Weights.shipped().tuning, BytesIO()
    with np.load(BytesIO(tuning.changes)) as saved:
        np.savez(unchanged, **{k: v * (not k.startswith("up")) for k, v in saved.items()})
    ours = OnnxEncoder(from_hub(), replace(tuning, changes=unchanged.getvalue()))
    assert ours.embed(text).sentence @ default_encoder().embed(text).sentence > 0.995


@pytest.mark.parametrize(
    "text", ["the Calvin cycle runs in the stroma", "why did the western empire fall first?"]
)
def test_a_tuned_vector_keeps_its_meaning(text):
    assert 0.9 < default_reader().read(text).direction @ default_encoder().embed(text).sentence < 1


@pytest.mark.parametrize(
    ("mistake", "truth"),
    [
        ("summer is hot because we're closer to the sun", "the seasons come from the earth's tilt"),
        ("antibiotics will cure a cold", "antibiotics dont work on viruses"),
        ("a big correlation proves that one causes the other", "correlation doesnt prove a cause"),
    ],
)
def test_a_common_misconception_is_doubted_and_its_correction_is_not(mistake, truth):
    read = default_reader().read
    assert read(mistake).doubt > 0.5 > read(truth).doubt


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
