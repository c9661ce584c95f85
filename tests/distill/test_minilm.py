"""With the real encoder, which is downloaded."""

import shutil

import pytest

from sail_core.distill import Distilled, check_morphism, distill, load_encoder
from sail_core.errors import InputError, ModelError
from sail_core.readers.model_files import MINILM, from_hub

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def artifact(corpus):
    return distill(corpus).artifact


@pytest.fixture
def folder(artifact, tmp_path):
    files = from_hub()
    for path in (files.model, files.vocabulary):
        shutil.copy(path, tmp_path / path.name)
    return tmp_path


def test_it_links_texts_that_share_no_word(artifact, corpus):
    assert check_morphism(artifact, corpus.connections)
    reply = "Felines scratch sofas because sharpening claws marks territory."
    questions = ["Why is my cat ruining our furniture?", "Why is my car leaking oil?", "\ud83d"]
    on_topic, *others = Distilled(artifact).scores(questions, reply)
    assert on_topic > max(others) + 0.1


def test_a_copy_in_a_folder_is_the_same_encoder(artifact, folder):
    copy = Distilled(artifact, encoder=load_encoder(folder))
    assert copy.score("Why?", "Because.") == Distilled(artifact).score("Why?", "Because.")


def test_another_encoder_is_refused(artifact, hashing):
    with pytest.raises(InputError, match=f"another encoder: {MINILM}"):
        Distilled(artifact, encoder=hashing)


def test_a_broken_model_is_named(folder):
    (folder / "model_quantized.onnx").write_text("half a download")
    with pytest.raises(ModelError, match="cannot be loaded"):
        load_encoder(folder)
