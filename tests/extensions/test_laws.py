"""The laws travel with a playbook, and `sail_core.testing` reports what breaks them."""

from dataclasses import replace

import pytest

from examples import host
from sail_core import SAIL, Playbook, Role
from sail_core.judge import Extension, Trigger
from sail_core.roles import greeter, minder, synthesizer
from sail_core.testing import check_law, check_roles_fire, law_tests
from sail_core.theory import EXCLUSIVE_GUARDS
from tests.rooms import Talk

test_sail = law_tests(SAIL)
test_greeter = law_tests(SAIL.extend(greeter()))
test_minder = law_tests(SAIL.extend(minder()))
test_synthesizer = law_tests(SAIL.extend(synthesizer()))
test_together = law_tests(SAIL.extend(minder()).extend(synthesizer()).extend(greeter()))
test_tutorial = law_tests(host.playbook)


def test_a_broken_law_comes_with_a_shrunk_counterexample():
    def careless(state, limits):
        return state.msgs_since_reply >= limits.speak_every

    theory = replace(SAIL.theory, guards={**SAIL.theory.guards, Role.DISCOURSE_DRIVER: careless})
    with pytest.raises(AssertionError, match=r"fire together in RoomState\(msgs_since_question=0,"):
        check_law(Playbook(theory, SAIL.tactics.__getitem__), EXCLUSIVE_GUARDS)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trigger": replace(host.trigger, guard=lambda run: False)}, "trigger never tripped"),
        ({"place": "under"}, "another role always outranked it"),
        ({"tactics": lambda move: replace(host.tactics(move), find=lambda _: None)}, "no focus"),
    ],
)
def test_a_role_that_cannot_fire_is_reported(change, cause):
    role = Extension(fiber=host.fiber, trigger=host.trigger, tactics=host.tactics, place="over")
    with pytest.raises(AssertionError, match=f"host never fired: .*{cause}"):
        check_roles_fire(SAIL.extend(replace(role, **change)))


def test_a_chat_for_one_role_need_not_make_the_others_fire():
    talk = Talk()
    trigger = Trigger(initial=False, advance=lambda _, line, __: line.text == "help", guard=bool)
    role = Extension(fiber=host.fiber, trigger=trigger, tactics=host.tactics, place="over")
    with pytest.raises(AssertionError, match=r"^host never fired"):
        check_roles_fire(SAIL.extend(role))
    check_roles_fire(SAIL.extend(role), chat=[talk.message("help")])
