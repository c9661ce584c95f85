import random
import subprocess
import sys

import pytest

from sail_core.distill import (
    DISTILL,
    FAST_THEORY,
    SLOW_THEORY,
    Artifact,
    Connection,
    Corpus,
    Distilled,
    check_morphism,
    distill,
)
from sail_core.distill.theories import (
    CARD,
    CONNECTION,
    DISTINCT,
    PERSONA_HINT,
    fast_model,
    slow_model,
)
from sail_core.errors import InputError
from sail_core.theory import AskerArm, DiscourseArm, Role, gat
from sail_core.theory.presentation import ARM, MOVE, PAIR, ROLE


def test_distill_is_a_morphism_to_a_sort_expression():
    assert DISTILL.check() == gat.Proved()
    assert str(DISTILL.images[CONNECTION]) == "Arm(role(c2))"


def test_a_connection_is_well_typed_only_between_distinct_cards(corpus):
    a, b = gat.variables("a b", CARD())
    apart = gat.Var("apart", DISTINCT(a, b))
    assert SLOW_THEORY.check(CONNECTION(a, b, apart))
    assert isinstance(SLOW_THEORY.check(CONNECTION(a, a, apart)), gat.Refuted)

    model, connection = slow_model(corpus), corpus.connections[0]
    assert model.check()
    [evidence] = model.apply(DISTINCT, *connection.exchange)
    assert model.apply(CONNECTION, *connection.exchange, evidence) == (connection,)
    assert model.apply(DISTINCT, connection.source, connection.source) == ()


def test_a_hint_for_one_role_is_ill_typed_for_another(fitted):
    asker, driver = gat.variables("asker driver", ROLE())
    asks, steers = (PAIR(role, gat.Var(f"{role}-arm", ARM(role))) for role in (asker, driver))
    move = gat.Var("m", MOVE())
    voice = gat.Operation("voice", (move, gat.Var("h", PERSONA_HINT(move))), MOVE())
    theory, hint = FAST_THEORY.extend("Voiced", voice), gat.Var("hint", PERSONA_HINT(asks))
    assert theory.check(voice(asks, hint))
    assert isinstance(theory.check(voice(steers, hint)), gat.Refuted)
    assert fast_model(fitted.artifact).check()


@pytest.mark.integration
def test_mypy_refuses_a_hint_for_another_role(tmp_path):
    (tmp_path / "use.py").write_text(
        "from sail_core import AskerMove, DiscourseMove\n"
        "from sail_core.distill import Distilled, PersonaHint\n"
        "def use(live: Distilled, move: AskerMove) -> None:\n"
        "    right: PersonaHint[AskerMove] | None = live.hint(move)\n"
        "    wrong: PersonaHint[DiscourseMove] | None = right\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    lines = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True
    ).stdout.splitlines()
    [error] = [line for line in lines if line.startswith("use.py") and "error" in line]
    assert error.startswith("use.py:5: error: Incompatible types")


def test_a_fitted_artifact_keeps_the_law_and_uses_both_fibers(fitted, corpus):
    assert check_morphism(fitted.artifact, corpus.connections) == gat.Proved()
    landed = {fitted.artifact.landing.land(c.target, c.type) for c in corpus.connections}
    assert {role for role, _ in landed} == {role.value for role in Role}


def test_a_connection_that_crosses_fibers_is_the_witness(edited, corpus):
    crossed = [["objects", AskerArm.GENERATION_EFFECT.value]]
    artifact = Artifact.load(edited(["landing", "telling", "by_cue"], crossed))
    verdict = check_morphism(artifact, corpus.connections)
    assert verdict.reason == "'generation-effect' is not in the fiber of 'discourseDriver'"
    assert verdict.assignment == {"c1": "bread/2", "c2": "bread/4", "type": "doubts"}


def at_random(corpus, link_type):
    rng = random.Random(1)
    ends = (rng.sample(corpus.cards, 2) for _ in range(500))
    return tuple(Connection(source=a, target=b, type=link_type) for a, b in ends)


def test_a_type_that_was_never_seen_has_no_image(fitted, corpus):
    answer = check_morphism(fitted.artifact, iter(at_random(corpus, "made-up")))
    assert (answer.reason, answer.assignment["type"]) == ("its type has no route", "made-up")


def test_random_connections_of_a_known_type_are_not_kept(fitted, corpus):
    answer = check_morphism(fitted.artifact, at_random(corpus, "SUPPORTS"))
    assert "paired at random" in answer.reason
    assert answer.assignment["auc"] == pytest.approx(0.5, abs=0.07)


def test_an_artifact_fitted_to_noise_fails_on_its_own_corpus(corpus, hashing):
    by_room = {card.collection: [] for card in corpus.cards}
    for card in corpus.cards:
        by_room[card.collection].append(card)
    rng = random.Random(1)
    ends = (rng.sample(cards, 2) for cards in by_room.values() for _ in range(15))
    noise = tuple(Connection(source=a, target=b, type="made-up") for a, b in ends)
    artifact = distill(Corpus(cards=corpus.cards, connections=noise), encoder=hashing).artifact
    assert "no better than chance" in check_morphism(artifact, noise).reason


@pytest.mark.parametrize("size", [1, 5, 20, 60])
def test_any_part_of_a_true_corpus_keeps_the_law(fitted, corpus, size):
    for seed in range(5):
        assert check_morphism(fitted.artifact, random.Random(seed).sample(corpus.connections, size))


def test_collapsed_fibers_are_refuted(edited):
    routes = {"role": "asker", "by_cue": [], "by_type": {}, "otherwise": "generation-effect"}
    verdict = check_morphism(Artifact.load(edited(["landing", "telling"], routes)))
    assert str(verdict) == "refuted: two fibers collapse at asking = asker, telling = asker"


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (["landing", "asking", "by_type", "OPPOSES"], DiscourseArm.DIRECTION_MAINTENANCE.value),
        (["landing", "asking", "otherwise"], "no-such-arm"),
        (["landing", "asking", "role"], "discourseDriver"),
        (["hints", 0, "role"], "discourseDriver"),
    ],
)
def test_an_unlawful_artifact_cannot_go_live(edited, keys, value):
    with pytest.raises(InputError, match=r"breaks the morphism law.*not in the fiber.* at "):
        Distilled.load(edited(keys, value))
