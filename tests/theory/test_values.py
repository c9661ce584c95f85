"""The theory's records, defaults and refusals, and its page of the manual."""

import dataclasses
from dataclasses import replace
from types import ModuleType

import pytest

from sail_core import theory
from sail_core.errors import InputError, UsageError
from sail_core.theory import (
    BLOCK_DIAGONAL,
    DECLARED_PROFILE,
    DISJOINT_FIBERS,
    EXCLUSIVE_GUARDS,
    SAIL_THEORY,
    AskerArm,
    AskerMove,
    Case,
    DiscourseArm,
    DiscourseMove,
    Role,
    RoomState,
    Thresholds,
    decode_move,
)
from scripts import theory_docs
from tests.theory import theories
from tests.theory.theories import ASKER, DRIVER, EXTENDED, PlainMove, fiber, forced, with_asker

ASK, STEER = ASKER.sampled[0], DRIVER.sampled[0]
TIE = Case(
    theory=SAIL_THEORY,
    state=RoomState(msgs_since_question=6, msgs_since_reply=12, asker_fire_count=4),
    limits=Thresholds(),
    history=[(ASK, 1.0), (STEER, 0.5)],
    learner=lambda role, history: [reward for move, reward in history if move.role is role],
)


def test_the_manual_is_current():
    page = theory_docs.PAGE.read_text(encoding="utf-8")
    assert theory_docs.regenerate(page) == page, "run python -m scripts.theory_docs"


def test_every_public_name_is_exported():
    public = {name for name, value in vars(theory).items() if not isinstance(value, ModuleType)}
    assert set(theory.__all__) == {name for name in public if not name.startswith("_")}


def test_defaults():
    assert dataclasses.astuple(RoomState()) == (0, 0, 0, frozenset())
    assert dataclasses.astuple(Thresholds()) == (6, 12, 4)


@pytest.mark.parametrize(
    "record", [RoomState(), Thresholds(), ASK, STEER, ASKER, SAIL_THEORY, TIE], ids=type
)
def test_records_are_frozen_and_keyword_only(record):
    fields = [field for field in dataclasses.fields(record) if field.init]
    assert all(field.kw_only for field in fields)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(record, fields[0].name, None)


def test_a_law_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        EXCLUSIVE_GUARDS.name = "other"


@pytest.mark.parametrize("record", [RoomState(), Thresholds(), ASK, STEER], ids=type)
def test_the_records_made_for_each_message_have_slots(record):
    assert not hasattr(record, "__dict__")


@pytest.mark.parametrize("move", [ASK, STEER], ids=type)
def test_a_move_cannot_be_given_a_role(move):
    with pytest.raises(TypeError):
        type(move)(role=Role.ASKER, arm=move.arm)


@pytest.mark.parametrize(
    ("record", "field", "least"),
    [
        (RoomState, "msgs_since_question", 0),
        (RoomState, "msgs_since_reply", 0),
        (RoomState, "asker_fire_count", 0),
        (Thresholds, "ask_after_no_question", 0),
        (Thresholds, "speak_every", 0),
        (Thresholds, "desirable_difficulty_every", 1),
    ],
)
def test_a_count_is_a_whole_number(record, field, least):
    assert getattr(record(**{field: least}), field) == least
    for value in (least - 1, 2.0, True, "3"):
        with pytest.raises(UsageError) as refusal:
            record(**{field: value})
        wanted = f"{field} must be a whole number of at least {least}, not {value!r}"
        assert str(refusal.value) == wanted


@pytest.mark.parametrize(
    ("move", "own", "arm"),
    [(AskerMove, AskerArm, STEER.arm), (DiscourseMove, DiscourseArm, ASK.arm)],
)
def test_a_move_refuses_another_fibers_arm(move, own, arm):
    with pytest.raises(UsageError) as refusal:
        move(arm=arm)
    assert str(refusal.value) == f"{arm!r} is not one of {', '.join(map(str, own))}"


def test_an_unknown_role_lists_the_roles():
    with pytest.raises(InputError) as refusal:
        decode_move("tutor", "quiz")
    assert str(refusal.value) == (
        "'tutor' is not a role of SAIL; its roles are asker, discourseDriver"
    )


def test_an_extension_keeps_the_name_and_needs_a_new_role_and_a_place():
    assert EXTENDED.name == "SAIL"
    with pytest.raises(UsageError, match=r"^SAIL already has a role named 'asker'$"):
        SAIL_THEORY.extend(fiber("asker", "quiz"), place="over")
    with pytest.raises(UsageError, match=r"^place must be 'over' or 'under', not 'beside'$"):
        SAIL_THEORY.extend(fiber("tutor", "quiz"), place="beside")


def violations(law, **changes):
    return list(law.violations(replace(TIE, **changes)))


def test_a_violation_says_what_went_wrong():
    assert violations(EXCLUSIVE_GUARDS, theory=theories.NO_SIDE_CONDITION) == [
        f"asker and discourseDriver fire together in {TIE.state} under {TIE.limits}"
    ]
    assert violations(DECLARED_PROFILE, theory=forced(SAIL_THEORY, fibers=(ASKER,))) == [
        "discourseDriver has the profile None, not (3, 0)"
    ]
    assert violations(DECLARED_PROFILE, theory=forced(SAIL_THEORY, profile={ASK.role: (3, 1)})) == [
        "discourseDriver has the profile (3, 0), not None"
    ]
    assert violations(BLOCK_DIAGONAL) == []
    assert violations(
        BLOCK_DIAGONAL, learner=lambda role, history: role is Role.ASKER and len(history)
    ) == ["what asker learned or drew depends on another role's history"]


def test_wire_names_must_lead_back_to_their_move():
    twin = PlainMove(ASK.role, ASK.arm)
    assert violations(DISJOINT_FIBERS, theory=with_asker(sampled=(ASK, twin))) == [
        f"{move} shares its wire names with another move" for move in (ASK, twin)
    ]
