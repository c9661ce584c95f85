"""An unlawful fiber or theory cannot be built, or else raises before it can play a move."""

from dataclasses import dataclass, replace
from enum import Enum

import pytest

from sail_core.errors import UsageError
from sail_core.theory import (
    COIN_ONLY_SPEAKS,
    NOTHING_WITHHELD,
    SAIL_THEORY,
    Exposure,
    Role,
    RoomState,
    Thresholds,
    Twins,
    asker_guard,
    driver_guard,
)
from tests.theory.theories import ASKER, DRIVER, EXTENDED, PlainMove, fiber

ASK, STEER = ASKER.sampled[0], DRIVER.sampled[0]
NAMESAKE = fiber("asker", "quiz")


@dataclass
class Unhashable:
    role: Enum
    arm: Enum


def guards(driver):
    return {Role.ASKER: asker_guard, Role.DISCOURSE_DRIVER: driver}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"sampled": (ASK, STEER)}, "lies in the fiber of asker.*disjoint-fibers"),
        ({"scheduled": (STEER,)}, "lies in the fiber of asker"),
        ({"sampled": NAMESAKE.sampled}, "lies in the fiber of asker"),
        ({"sampled": (ASK, PlainMove(ASK.role, ASK.arm))}, "shares its wire names"),
        ({"sampled": ASKER.moves}, "shares its wire names"),
        ({"schedule": lambda state, limits: STEER}, "which it does not own"),
        ({"schedule": lambda state, limits: ASK}, "which it does not own"),
        ({"sampled": (), "scheduled": ()}, "has no moves"),
        ({"role": "asker"}, "a role must be an enum member"),
        ({"sampled": (ASK.arm,)}, "the role of .* must be an enum member"),
        ({"sampled": (PlainMove(ASK.role, Enum("Arm", "A").A),)}, "whose value is its name"),
        ({"sampled": (Unhashable(ASK.role, ASK.arm),)}, "frozen dataclass"),
    ],
)
def test_an_unlawful_fiber_is_refused(changes, complaint):
    with pytest.raises(UsageError, match=complaint):
        replace(ASKER, **changes)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"fibers": (ASKER, DRIVER, ASKER)}, "already has a role named 'asker'"),
        ({"fibers": (ASKER, DRIVER, NAMESAKE)}, "already has a role named 'asker'"),
        ({"fibers": (ASKER,)}, "but no fiber"),
        ({"guards": {Role.ASKER: asker_guard}}, "no guard for discourseDriver"),
        ({"profile": {Role.ASKER: (3, 1)}}, r"\(3, 0\), not None"),
        ({"profile": dict.fromkeys(Role, (3, 0))}, r"\(3, 1\), not \(3, 0\).*declared-profile"),
        ({"guards": guards(lambda s, t: s.msgs_since_reply >= t.speak_every)}, "fire together"),
        ({"guards": guards(lambda s, t: s.msgs_since_reply >= 40)}, "exclusive-guards"),
        ({"guards": guards(lambda s, t: "asker" in s.triggered)}, "fire together"),
    ],
)
def test_an_unlawful_theory_is_refused(changes, complaint):
    with pytest.raises(UsageError, match=complaint):
        replace(SAIL_THEORY, **changes)


def test_two_triggered_roles_must_yield_to_each_other():
    minder = EXTENDED.fiber("minder").role

    def ignores_the_greeter(state, limits):
        return "minder" in state.triggered and SAIL_THEORY.firing(state, limits) is None

    with pytest.raises(UsageError, match="greeter and minder fire together"):
        replace(EXTENDED, guards={**EXTENDED.guards, minder: ignores_the_greeter})


def test_what_the_grid_misses_raises_when_it_happens():
    rare = RoomState(msgs_since_question=77)
    theory = replace(SAIL_THEORY, guards=guards(lambda s, t: s == rare or driver_guard(s, t)))
    with pytest.raises(UsageError, match=r"together in RoomState\(.*=77.* under Thresholds\("):
        theory.firing(rare, Thresholds())
    asker = replace(ASKER, schedule=lambda state, limits: STEER if state == rare else None)
    with pytest.raises(UsageError, match="does not own"):
        asker.candidates(rare, Thresholds())


def test_changing_an_argument_later_changes_nothing():
    for record in (ASKER, SAIL_THEORY):
        mutable = {
            name: list(value) if isinstance(value, tuple) else dict(value)
            for name, value in vars(record).items()
            if isinstance(value, tuple | dict)
        }
        built = replace(record, **mutable)
        for collection in mutable.values():
            collection.clear()
        assert built == record


def test_the_judges_laws_say_what_went_wrong():
    exposure = Exposure(withheld=["zebra"], shown={"a turn": "Why a Zebra?", "a scene": "no"})
    assert [*NOTHING_WITHHELD.violations(exposure)] == ["the withheld word 'zebra' reached a turn"]
    assert not [*COIN_ONLY_SPEAKS.violations(Twins(spoken=1, held=1))]
    assert "1 when spoken, but to 0" in next(COIN_ONLY_SPEAKS.violations(Twins(spoken=1, held=0)))
