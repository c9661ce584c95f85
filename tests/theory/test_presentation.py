"""Theories of moves as GATs, and the running code as their models."""

from dataclasses import astuple
from itertools import product

import pytest

from sail_core.errors import UsageError
from sail_core.theory import SAIL_THEORY, Role, RoomState, Thresholds, asker_guard, driver_guard
from sail_core.theory.gat import (
    GAT,
    Interpretation,
    Proved,
    Refuted,
    Sort,
    Var,
    from_json,
    to_json,
    to_text,
)
from sail_core.theory.presentation import (
    ARM,
    ARM_OF,
    FIRES,
    LIMITS,
    MOVE,
    MOVES,
    PAIR,
    PLAYS,
    ROLE,
    ROLE_OF,
    SAMPLED,
    STATE,
    TURNS,
    UNSCHEDULED,
    arm_constant,
    gat_of,
    model_of,
    role_constant,
    term_of,
)
from sail_core.theory.sail_rules import SAIL_RULES, sail_model
from sail_core.theory.state import state_grid
from tests.theory import theories
from tests.theory.theories import ASKER, DRIVER, EXTENDED, with_asker, with_guard

ASK, STEER = ASKER.sampled[0], DRIVER.sampled[0]
WIDE = theories.theory("Wide", **{r: " ".join(map(str, range(50))) for r in ("role", "move")})


def test_the_sigma_law_is_well_typed_only_modulo_the_one_before_it():
    law = MOVES.named["arm-of-move"]
    assert law.left.sort != law.right.sort
    assert MOVES.prove(law) == Proved()
    with pytest.raises(UsageError, match="cannot declare arm-of-move; refuted"):
        GAT("Moves", (ROLE, ARM, MOVE, PAIR, ROLE_OF, ARM_OF, law))


@pytest.mark.parametrize("theory", [SAIL_THEORY, EXTENDED, WIDE], ids=["SAIL", "extended", "wide"])
class TestAnyTheory:
    def test_its_code_is_a_model_of_its_gat(self, theory):
        assert model_of(theory).check() == Proved()

    def test_an_arm_does_not_pair_with_another_role(self, theory):
        first, last = theory.moves[0], theory.moves[-1]
        assert gat_of(theory).check(term_of(last), MOVE()) == Proved()
        crossed = PAIR(role_constant(first.role)(), arm_constant(last.role, last.arm)())
        assert isinstance(gat_of(theory).check(crossed), Refuted)

    def test_its_gat_round_trips(self, theory):
        assert from_json(to_json(gat_of(theory))) == gat_of(theory)


def test_an_extension_includes_its_base():
    assert Interpretation.of(gat_of(SAIL_THEORY), gat_of(EXTENDED)).check() == Proved()


def test_a_hint_for_one_move_is_no_hint_for_another():
    hint = Sort("PersonaHint", (Var("m", MOVE()),))
    hinted = gat_of(SAIL_THEORY).extend("Hinted", hint)
    given = Var("h", hint(term_of(ASK)))
    rebuilt = PAIR(ROLE_OF(term_of(ASK)), ARM_OF(term_of(ASK)))
    assert hinted.check(given, hint(rebuilt)) == Proved()
    assert isinstance(hinted.check(given, hint(term_of(STEER))), Refuted)


def test_the_model_reads_the_running_code():
    state, limits = RoomState(msgs_since_question=6, asker_fire_count=4), Thresholds()
    model = model_of(SAIL_THEORY, states=[state], limits=[limits])
    assert (model.apply(STATE), model.apply(LIMITS)) == ((state,), (limits,))
    assert model.apply(PAIR, ASK.role, ASK.arm) == ASK
    assert [r for r in Role if model.apply(FIRES, state, limits, r)] == [Role.ASKER]
    assert [r for r in Role if model.apply(UNSCHEDULED, state, limits, r)] == [DRIVER.role]
    moves = model.apply(MOVE)
    assert tuple(m for m in moves if model.apply(PLAYS, state, limits, m)) == ASKER.scheduled
    sampled = tuple(m for m in moves if model.apply(SAMPLED, m.role, m.arm))
    assert sampled == ASKER.sampled + DRIVER.sampled


def test_the_default_states_straddle_the_default_thresholds_and_latch_pairs():
    model = model_of(EXTENDED)
    (limits,) = model.apply(LIMITS)
    assert limits == Thresholds(
        ask_after_no_question=2, speak_every=1, desirable_difficulty_every=2
    )
    assert list(model.apply(STATE)) == state_grid(range(3), [f.role.value for f in EXTENDED.fibers])
    assert len(set(state_grid(range(2), ["a", "b", "c"]))) == 2**3 * (1 + 3 + 3)
    assert state_grid([0]) == [RoomState()]


def test_sail_is_a_model_of_its_rule_table():
    model = sail_model()
    assert model.check() == Proved()
    assert list(model.apply(STATE)) == state_grid(range(4))
    assert list(map(astuple, model.apply(LIMITS))) == list(product((0, 2), (0, 2), (1, 2, 3)))
    multiple = SAIL_RULES.named["MultipleOf"]
    assert [i for i in range(4) if model.apply(multiple, i, 0)] == [0]
    assert model.apply(multiple, 2, 1) == ("evidence",)


def test_the_names_that_json_and_errors_show():
    assert (MOVES.name, TURNS.name, SAIL_RULES.name) == ("Moves", "Turns", "SAIL with its rules")
    assert to_text(SAIL_RULES.named["Below"]).startswith("i : Count    j : Count\n")


def with_schedule(due):
    return with_asker(
        schedule=lambda s, t: ASKER.scheduled[0] if asker_guard(s, t) and due(s, t) else None
    )


def never(state, limits):
    return False


def people_are_asking(state, limits):
    return not asker_guard(state, limits)


@pytest.mark.parametrize(
    ("theory", "rule"),
    [
        (theories.NO_SIDE_CONDITION, "exclusive-guards"),
        (theories.SCHEDULED_ARM_SAMPLED, "override-only-if-due"),
        (with_guard(Role.ASKER, never), "asker-intro"),
        (with_guard(Role.ASKER, lambda s, t: not driver_guard(s, t)), "asker-only-if-unasked"),
        (with_guard(Role.DISCOURSE_DRIVER, never), "driver-intro"),
        (with_guard(Role.DISCOURSE_DRIVER, people_are_asking), "driver-only-if-quiet"),
        (with_schedule(never), "scheduled-override"),
        (with_schedule(lambda s, t: True), "override-only-if-due"),
    ],
)
def test_wrong_code_is_refuted_by_the_rule_that_it_breaks(theory, rule):
    verdict = sail_model(theory).check()
    assert verdict.reason.startswith(rule)
    assert isinstance(verdict.assignment["s"], RoomState)
