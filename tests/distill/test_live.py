import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sail_core import (
    SAIL,
    AskerArm,
    AskerMove,
    DiscourseArm,
    DiscourseMove,
    Role,
)
from sail_core.bandit import Bandit
from sail_core.distill import EXAMPLE, Artifact, Distilled, check_morphism, load_encoder, mine
from sail_core.errors import InputError, ModelError, UsageError
from sail_core.growth import Soft

QUESTION = "Why does my kettle fur up with limescale?"
ANSWER = (
    "Limescale builds up in a kettle because boiling drives the dissolved chalk out of hard water, "
    "and it settles on the hottest metal."
)
ASIDE = "What time does the library open?"


def counting(encoder):
    texts = []
    spy = SimpleNamespace(name=encoder.name, fingerprint=encoder.fingerprint, texts=texts)
    spy.embed = lambda text: texts.append(text) or encoder.embed(text)
    return spy


def test_it_carries_over_to_a_new_topic(live):
    assert live.related(QUESTION, ANSWER)
    assert not live.related(QUESTION, ASIDE)
    together = live.scores([QUESTION, ASIDE], ANSWER)
    assert together == pytest.approx([live.score(QUESTION, ANSWER), live.score(ASIDE, ANSWER)])


@pytest.mark.parametrize("text", ["?!", "\ud83d", "潮汐", "word " * 100_000], ids=range(4))
def test_any_text_gets_a_score(live, text):
    assert all(0 <= score <= 1 for score in live.scores([text, QUESTION], text))


def test_nothing_is_related_to_nothing(live):
    assert live.scores([], ANSWER) == []
    assert live.score(" ", ANSWER) == live.score(QUESTION, "") == 0
    with pytest.raises(UsageError, match="call score"):
        live.scores(QUESTION, ANSWER)


def test_a_profile_saves_encoding_again_and_nothing_else_is_kept(fitted, hashing):
    live = Distilled(fitted.artifact, encoder=(spy := counting(hashing)))
    spy.texts.clear()
    kept = live.profile(QUESTION)
    assert live.score(kept, ANSWER) == live.score(QUESTION, ANSWER)
    assert spy.texts == [QUESTION, ANSWER, QUESTION, ANSWER]


def test_a_released_artifact_scores_as_it_did():
    live = Distilled.load(Path(__file__).with_name("released") / "artifact-1.json")
    assert live.artifact.digest == "f6a0dc62b864"
    assert live.score(QUESTION, ANSWER) == pytest.approx(0.981858, abs=1e-5)
    assert check_morphism(live.artifact, mine(EXAMPLE).connections)


def test_an_artifact_round_trips_and_quotes_nobody(fitted, corpus, tmp_path):
    fitted.artifact.save(path := tmp_path / "artifact.json")
    assert Artifact.load(path) == fitted.artifact
    assert fitted.artifact.provenance.corpus_sha256 == corpus.digest()
    saved = path.read_text()
    assert not any(card.text in saved or card.did in saved for card in corpus.cards)


def test_a_bot_needs_neither_sklearn_nor_scipy(fitted, tmp_path):
    fitted.artifact.save(tmp_path / "a.json")
    program = (
        "import sys; from sail_core.distill import Distilled;"
        "Distilled.load('a.json').score('a', 'b');"
        "assert not {'sklearn', 'scipy', 'onnxruntime'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (["encoder", "fingerprint"], "0123", "made with another encoder"),
        (["version"], 2, "run sail distill again"),
        (["features"], 0, "run sail distill again"),
        (["format"], "other", "not an artifact"),
        (["linker", "vectors"], [1.0], "damaged.*do not fit"),
        (["linker", "bias"], float("nan"), "damaged.*finite"),
        (["linker", "rules", 0, "when"], ["later sings"], "damaged.*known facts"),
        (["threshold"], 7, "damaged"),
    ],
)
def test_a_foreign_or_damaged_artifact_is_refused(edited, keys, value, message):
    with pytest.raises(InputError, match=message):
        Distilled.load(edited(keys, value))


def test_an_artifact_cannot_ask_for_a_download(edited):
    with pytest.raises(UsageError, match="pass it as encoder="):
        Distilled.load(edited(["encoder", "name"], "someone/something"))


def test_a_folder_without_a_model_is_no_encoder(tmp_path):
    with pytest.raises(ModelError, match=r"needs tokenizer\.json"):
        load_encoder(tmp_path)


def test_moves_resemble_the_people_who_make_them(live):
    move = AskerMove(arm=AskerArm.GENERATION_EFFECT)
    hint = live.hint(move)
    assert (hint.move, hint.archetype.split(",")[0]) == (move, "asks")
    assert hint.lift > 2
    marking = live.hint(DiscourseMove(arm=DiscourseArm.MARKING_CRITICAL_FEATURES))
    assert not marking.archetype.startswith("asks")


def test_it_gates_a_mixture_and_stays_frozen(live):
    experts = {fiber.role: Bandit(fiber.sampled, seed=1) for fiber in SAIL.theory.fibers}
    soft = Soft(experts, gate=live.gate, role=lambda move: move.role, seed=1)
    before = soft.roles(QUESTION)[Role.ASKER]
    for _ in range(20):
        soft.update(soft.choose(QUESTION), 1)
    assert soft.roles(QUESTION)[Role.ASKER] == pytest.approx(before)
    assert before < soft.roles(ANSWER)[Role.ASKER]
