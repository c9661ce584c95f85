"""The laws travel with a playbook, and each has a broken theory, role or engine that it catches."""

import random
from dataclasses import dataclass, replace
from datetime import timedelta

import pytest

from examples import host
from sail_core import SAIL, Message, Playbook
from sail_core.judge import Extension, Phrasing, Rules, Trigger, requests
from sail_core.judge.engine import amending, drawing, erasing
from sail_core.roles import greeter, minder, synthesizer
from sail_core.testing import check_law, check_model, check_roles_fire, law_tests
from sail_core.testing.conversation import START
from sail_core.theory import (
    BLOCK_DIAGONAL,
    COIN_ONLY_SPEAKS,
    DECLARED_PROFILE,
    DISJOINT_FIBERS,
    EXCLUSIVE_GUARDS,
    NOTHING_WITHHELD,
    Role,
    driver_guard,
)
from tests.theory import theories

test_tutorial = law_tests(host.playbook)
test_shipped_roles = law_tests(SAIL.extend(minder()).extend(synthesizer()).extend(greeter()))


def hosting(tactic=None, **changes):
    """SAIL with the tutorial's host, after these changes to its tactic and its extension."""

    def tactics(move):
        return replace(host.tactics(move), **(tactic or {}))

    role = Extension(fiber=host.fiber, trigger=host.trigger, tactics=tactics, place="over")
    return SAIL.extend(replace(role, **changes))


def test_an_overlap_that_the_constructor_missed_is_found_and_shrunk():
    def careless(state, limits):
        return driver_guard(state, limits) or state.msgs_since_reply in range(5, 20)

    theory = replace(SAIL.theory, guards={**SAIL.theory.guards, Role.DISCOURSE_DRIVER: careless})
    with pytest.raises(AssertionError, match=r"fire together in .*=0, msgs_since_reply=5,"):
        check_law(Playbook(theory, SAIL.tactics.__getitem__), EXCLUSIVE_GUARDS)


def test_a_stray_schedule_that_the_constructor_missed_is_found():
    def stray(state, limits):
        return SAIL.theory.moves[0] if state.msgs_since_reply in range(5, 20) else None

    with pytest.raises(AssertionError, match="which it does not own"):
        check_law(hosting(fiber=replace(host.fiber, schedule=stray)), DISJOINT_FIBERS)


def test_a_profile_that_was_changed_afterwards_is_found():
    playbook = hosting()
    playbook.theory.profile[Role.ASKER] = 4, 0
    with pytest.raises(AssertionError, match=r"\(3, 1\), not \(4, 0\)"):
        check_law(playbook, DECLARED_PROFILE)


def test_code_that_is_no_model_of_its_gat_is_found():
    with pytest.raises(AssertionError, match="refuted: exclusive-guards"):
        check_model(Playbook(theories.NO_SIDE_CONDITION, SAIL.tactics.__getitem__))


def test_a_real_draw_that_counts_other_roles_turns_breaks_law_4(monkeypatch):
    draw = drawing.draw

    def shifted(rules, room, *rest, **options):
        return draw(replace(rules, seed=sum(room.fires.values())), room, *rest, **options)

    monkeypatch.setattr(drawing, "draw", shifted)
    with pytest.raises(AssertionError, match="depends on another role's history"):
        check_law(SAIL, BLOCK_DIAGONAL)


def test_a_real_belief_that_sees_other_roles_rewards_breaks_law_4(monkeypatch):
    belief = Rules.belief

    def pooled(rules, learning, move, now):
        return belief(rules, learning, SAIL.theory.moves[0], now)

    monkeypatch.setattr(Rules, "belief", pooled)
    with pytest.raises(AssertionError, match="what discourseDriver learned"):
        check_law(SAIL, BLOCK_DIAGONAL)


def test_a_trigger_that_will_not_forget_breaks_law_5():
    hoarder = Trigger(
        initial="",
        advance=lambda kept, line, _: (kept + line.text.upper())[-200:],
        guard=bool,
        erase=lambda kept, _: kept,
    )
    with pytest.raises(AssertionError, match=r"reached the stored room, or a trigger's state"):
        check_law(hosting(trigger=hoarder), NOTHING_WITHHELD)


def test_a_tactic_with_a_memory_of_its_own_breaks_law_5():
    @dataclass(frozen=True)
    class Quote:
        words: str
        sources: tuple = ()

    heard = []

    def find(scene):
        heard.append(scene.cue.text)
        return Quote(heard[0])

    quoting = {"find": find, "phrasing": Phrasing(templates=("{words}",), instruction="Quote.")}
    eager = replace(host.trigger, guard=lambda run: True)
    with pytest.raises(AssertionError, match="reached the focus of open-the-floor"):
        check_law(hosting(quoting, trigger=eager), NOTHING_WITHHELD)


def test_an_engine_that_skips_the_veto_or_forgetting_breaks_law_5(monkeypatch):
    hearing = requests.hearing
    with monkeypatch.context() as patch:
        patch.setattr(requests, "hearing", lambda rules, m: hearing(replace(rules, veto=None), m))
        with pytest.raises(AssertionError, match="vetoed"):
            check_law(SAIL, NOTHING_WITHHELD)
    monkeypatch.setattr(erasing, "forget", lambda rules, state, command: state)
    with pytest.raises(AssertionError, match="zq0qz"):
        check_law(SAIL, NOTHING_WITHHELD)


def test_a_proxy_that_is_not_a_function_of_the_window_breaks_law_6():
    proxy, luck = host.tactics(None).proxy, random.Random(1)
    moody = replace(proxy, score=lambda *seen: replace(proxy.score(*seen), value=luck.random()))
    with pytest.raises(AssertionError, match=r"of open-the-floor .* when spoken, but"):
        check_law(hosting({"proxy": moody}), COIN_ONLY_SPEAKS)


def test_an_engine_that_times_a_window_from_its_posting_breaks_law_6(monkeypatch):
    def post(state, command):
        [(talk, window)] = state.room.windows()
        later = replace(window, deadline=window.deadline + timedelta(seconds=30))
        return state.with_window(talk.thread, window.turn, later)

    monkeypatch.setattr(amending, "post", post)
    with pytest.raises(AssertionError, match="when spoken, but"):
        check_law(SAIL, COIN_ONLY_SPEAKS)


@pytest.mark.parametrize(
    ("playbook", "cause"),
    [
        (hosting(trigger=replace(host.trigger, guard=lambda run: False)), "trigger never tripped"),
        (hosting({"find": lambda scene: None}), "host never fired: .*no focus"),
        (hosting({"find": lambda scene: 1 / 0}), "open-the-floor raised ZeroDivisionError"),
    ],
)
def test_a_role_that_cannot_fire_is_reported(playbook, cause):
    with pytest.raises(AssertionError, match=cause):
        check_roles_fire(playbook)


def test_a_chat_for_one_role_need_not_make_the_others_fire():
    trigger = Trigger(initial=False, advance=lambda _, line, __: line.text == "next", guard=bool)
    cue = Message(room="r", id="1", author="ana", text="next", at=START)
    check_roles_fire(hosting(trigger=trigger), chat=[cue])
