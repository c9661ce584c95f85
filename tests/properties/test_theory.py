"""SAIL's rules and the four laws, for all states and thresholds."""

from dataclasses import replace

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from sail_core.errors import InputError
from sail_core.theory import (
    BLOCK_DIAGONAL,
    DECLARED_PROFILE,
    DISJOINT_FIBERS,
    EXCLUSIVE_GUARDS,
    LAWS,
    SAIL_THEORY,
    AskerArm,
    Case,
    Role,
    RoomState,
    Thresholds,
    asker_guard,
    decode_move,
    driver_guard,
    fires,
    scheduled_arm,
    wire,
)
from tests.theory import theories

ARMS = {
    "asker": [
        "generation-effect",
        "retrieval-practice",
        "metacognitive-calibration",
        "desirable-difficulty",
    ],
    "discourseDriver": [
        "marking-critical-features",
        "reduction-in-degrees-of-freedom",
        "direction-maintenance",
    ],
}

# Small counts meet the thresholds often, and huge ones show that the guards are total.
counts = st.integers(0, 4) | st.integers(min_value=0)
states = st.builds(
    RoomState,
    msgs_since_question=counts,
    msgs_since_reply=counts,
    asker_fire_count=counts,
    triggered=st.frozensets(st.sampled_from(["greeter", "minder"])),
)
thresholds = st.builds(
    Thresholds,
    ask_after_no_question=counts,
    speak_every=counts,
    desirable_difficulty_every=counts.map(lambda count: count + 1),
)


def own_rewards(role, history):
    return [(move, reward) for move, reward in history if move.role is role]


def pooled_rewards(role, history):
    return sum(reward for _, reward in history)


def cases(theory, learner=own_rewards):
    return st.builds(
        Case,
        theory=st.just(theory),
        state=states,
        limits=thresholds,
        history=st.lists(st.tuples(st.sampled_from(theory.moves), st.floats(0, 1)), max_size=4),
        learner=st.just(learner),
    )


@given(states, thresholds)
def test_the_guards_are_total_and_exclusive(state, limits):
    verdicts = [asker_guard(state, limits), driver_guard(state, limits)]
    assert all(isinstance(verdict, bool) for verdict in verdicts)
    assert not all(verdicts)


@given(states, thresholds)
def test_the_guards_agree_with_the_rule_table(state, limits):
    unasked = state.msgs_since_question >= limits.ask_after_no_question
    quiet = state.msgs_since_reply >= limits.speak_every
    due = state.asker_fire_count % limits.desirable_difficulty_every == 0
    role = Role.ASKER if unasked else Role.DISCOURSE_DRIVER if quiet else None

    assert asker_guard(state, limits) == (role is Role.ASKER)
    assert driver_guard(state, limits) == (role is Role.DISCOURSE_DRIVER)
    assert fires(state, limits) is role
    assert getattr(SAIL_THEORY.firing(state, limits), "role", None) is role
    override = AskerArm.DESIRABLE_DIFFICULTY if unasked and due else None
    assert scheduled_arm(state, limits) is override


@given(states, thresholds)
def test_the_order_of_the_fibers_decides_nothing(state, limits):
    backwards = replace(theories.EXTENDED, fibers=theories.EXTENDED.fibers[::-1])
    assert backwards.firing(state, limits) is theories.EXTENDED.firing(state, limits)


@given(states, thresholds)
def test_an_extension_goes_over_or_under(state, limits):
    base = fires(state, limits)
    ranked = [
        "greeter" in state.triggered and "greeter",
        base and base.value,
        "minder" in state.triggered and "minder",
    ]
    fiber = theories.EXTENDED.firing(state, limits)
    assert (fiber and fiber.role.value) == next(filter(None, ranked), None)


def test_the_profile_is_three_plus_one_and_three():
    profile = {fiber.role: fiber.profile for fiber in SAIL_THEORY.fibers}
    assert profile == SAIL_THEORY.profile == {Role.ASKER: (3, 1), Role.DISCOURSE_DRIVER: (3, 0)}


@given(states, thresholds)
def test_a_fire_offers_its_own_sampled_moves_or_the_override_alone(state, limits):
    for fiber in SAIL_THEORY.fibers:
        arms = ARMS[fiber.role.value]
        overridden = fiber.role is Role.ASKER and scheduled_arm(state, limits)
        offered = [wire(move) for move in fiber.candidates(state, limits)]
        assert offered == [(fiber.role.value, a) for a in (arms[3:] if overridden else arms[:3])]


@pytest.mark.parametrize("role", ARMS)
@pytest.mark.parametrize("arm", [arm for arms in ARMS.values() for arm in arms])
def test_decoding_accepts_the_seven_pairs_and_no_other_pairing(role, arm):
    if arm in ARMS[role]:
        assert wire(decode_move(role, arm)) == (role, arm)
    else:
        with pytest.raises(InputError) as refusal:
            decode_move(role, arm)
        assert str(refusal.value) == (
            f"{arm!r} is not an arm of {role}; its arms are {', '.join(ARMS[role])}"
        )


@given(st.sampled_from(list(ARMS)) | st.text(), st.text())
def test_decoding_refuses_any_other_text(role, arm):
    if arm not in ARMS.get(role, []):
        with pytest.raises(InputError):
            decode_move(role, arm)


@given(cases(SAIL_THEORY) | cases(theories.EXTENDED))
def test_the_laws_hold_for_sail_and_its_extensions(case):
    assert [violation for law in LAWS for violation in law.violations(case)] == []


@pytest.mark.parametrize(
    ("law", "broken", "complaint"),
    [
        (EXCLUSIVE_GUARDS, cases(theories.NO_SIDE_CONDITION), "asker and discourseDriver fire"),
        (DECLARED_PROFILE, cases(theories.SCHEDULED_ARM_SAMPLED), "(4, 0), not (3, 1)"),
        (DISJOINT_FIBERS, cases(theories.MOVE_IN_WRONG_FIBER), "lies in the fiber of asker"),
        (DISJOINT_FIBERS, cases(theories.SCHEDULE_PLAYS_DRIVER), "which it does not own"),
        (BLOCK_DIAGONAL, cases(SAIL_THEORY, pooled_rewards), "another role's history"),
    ],
    ids=["guards", "profile", "fibers", "schedule", "learner"],
)
def test_each_law_and_no_other_catches_its_broken_theory(law, broken, complaint):
    search = settings(derandomize=True, max_examples=500, phases=[Phase.generate])
    case = find(broken, lambda case: any(law.violations(case)), settings=search)
    assert complaint in next(law.violations(case))
    assert [other for other in LAWS if any(other.violations(case))] == [law]
