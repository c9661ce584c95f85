import subprocess
import sys
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from sail_core import (
    SAIL,
    AskerArm,
    AskerMove,
    DiscourseArm,
    DiscourseMove,
    Judge,
    Message,
    Playbook,
    Role,
)
from sail_core.bandit import Bandit
from sail_core.distill import Artifact, Distilled, load_encoder
from sail_core.distill import live as live_module
from sail_core.errors import InputError, UsageError
from sail_core.growth import Soft
from sail_core.roles import SynthesizerRole, synthesizer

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


def test_the_cache_is_bounded_and_forgets(fitted, hashing, monkeypatch):
    monkeypatch.setattr(live_module, "CACHED", 3)
    live = Distilled(fitted.artifact, encoder=(spy := counting(hashing)))
    spy.texts.clear()
    for later in ("b", "c", "d", "b"):
        live.score("a", later)
    live.forget("a")
    live.score("a", "b")
    assert spy.texts == ["a", "b", "c", "d", "b", "a"]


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
    with pytest.raises(UsageError, match=r"needs tokenizer\.json"):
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


def test_its_uptake_is_a_new_proxy_that_pasting_does_not_earn(live):
    signals = live.signals()
    assert signals.has_uptake(QUESTION, ANSWER)
    assert signals.uptake_score(ANSWER, ANSWER) == signals.uptake_score(ANSWER, "ok") == 0
    playbook = Playbook(SAIL.theory, SAIL.tactics.__getitem__, signals=signals)
    move = SAIL.theory.moves[0]
    assert playbook.key(move) != SAIL.key(move)


@pytest.mark.parametrize(("threshold", "speaks"), [(0.2, True), (0.99, False)])
def test_it_tells_the_synthesizer_what_is_related(edited, threshold, speaks):
    live = Distilled.load(edited(["threshold"], threshold))
    first = "I think hard water is the reason that kettles fur up with limescale."
    second = "But I think soft water kettles get limescale too."
    texts = [first, "hi", "hello", "brb", "back", second]
    judge = Judge(SAIL.extend(synthesizer(related=live.related)), seed=1, hold=0)
    start = datetime(2026, 1, 5, tzinfo=UTC)
    turns = [
        judge.observe(
            Message(room="r", id=str(n), author=f"p{n}", text=text, at=start + timedelta(minutes=n))
        )
        for n, text in enumerate(texts)
    ]
    assert any(turn.move.role is SynthesizerRole.SYNTHESIZER for turn in turns if turn) == speaks
