"""Runs the laws on a playbook, and looks for a role that raises or never gets to speak."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import hypothesis
import pytest

from sail_core.judge import Failed, Judge, Message, Playbook, Settings
from sail_core.judge.engine.pacing import guard_state, silence
from sail_core.readers import Reader
from sail_core.testing.conversation import Setup
from sail_core.testing.exposures import exposures
from sail_core.testing.strategies import cases
from sail_core.testing.twins import twins
from sail_core.theory import (
    BLOCK_DIAGONAL,
    COIN_ONLY_SPEAKS,
    JUDGE_LAWS,
    LAWS,
    NOTHING_WITHHELD,
    AnyMove,
    Law,
)
from sail_core.theory.presentation import model_of


def law_tests(
    playbook: Playbook[AnyMove],
    *,
    chat: Iterable[Message] | None = None,
    settings: Settings | None = None,
    reader: Reader | None = None,
) -> Callable[..., None]:
    """A pytest test with a named case for each law, for the GAT model, and for the roles firing.

    Give it a name that pytest collects: `test_laws = law_tests(playbook)`. Pass a `chat` if a
    role waits for something that general conversation lacks. It is replayed as well as that.
    """
    given: dict[str, Any] = {"chat": list(chat or ()), "settings": settings, "reader": reader}
    checks: dict[str, Callable[[], None]] = {
        **{law.name: partial(check_law, playbook, law, **given) for law in (*LAWS, *JUDGE_LAWS)},
        "gat-model": partial(check_model, playbook),
        "every-role-can-fire": partial(check_roles_fire, playbook, **given),
    }

    @pytest.mark.parametrize("law", checks)
    def test(law: str) -> None:
        checks[law]()

    return test


def check_law(
    playbook: Playbook[AnyMove],
    law: Law[Any],
    *,
    chat: Iterable[Message] | None = None,
    settings: Settings | None = None,
    reader: Reader | None = None,
) -> None:
    """Raise an `AssertionError` with a counterexample, if one can be found.

    Hypothesis searches for one to the first four laws. The last two are tried by
    replaying a chat through a real judge.
    """

    def holds(case: object) -> None:
        for violation in law.violations(case):
            raise AssertionError(f"{law.name}: {violation}. The law is: {law.statement}")

    if law in JUDGE_LAWS:
        replay = {NOTHING_WITHHELD.name: exposures, COIN_ONLY_SPEAKS.name: twins}[law.name]
        for case in replay(playbook, Setup.of(chat, settings, reader, days=10)):
            holds(case)
    else:
        search = hypothesis.settings(max_examples=200, derandomize=True, deadline=None)
        if law is BLOCK_DIAGONAL:
            # Each case runs several judges, and its histories are short enough without shrinking.
            search = hypothesis.settings(
                search, max_examples=25, phases=[hypothesis.Phase.generate]
            )
        search(hypothesis.given(cases(playbook))(holds))()


def check_model(playbook: Playbook[AnyMove]) -> None:
    """Raise an `AssertionError` unless the playbook's running code is a model of its GAT."""
    if not (answer := model_of(playbook.theory).check()):
        raise AssertionError(f"{playbook.theory.name} is not a model of its GAT; {answer}")


def check_roles_fire(
    playbook: Playbook[AnyMove],
    *,
    chat: Iterable[Message] | None = None,
    settings: Settings | None = None,
    reader: Reader | None = None,
) -> None:
    """Replay a chat, and raise an `AssertionError` that says where each silent role got stuck.

    A judge carries on when a role's own code raises. Here that is an `AssertionError` too.
    """
    setup, events = Setup.of(chat, settings, reader, days=30), list[object]()
    judge = Judge(
        playbook, seed=0, settings=setup.settings, reader=setup.reader, on_event=events.append
    )
    triggered: set[str] = set()
    wanted: set[str] = set()
    silent = {fiber.role.value for fiber in playbook.theory.fibers}
    for message in setup.messages:
        if turn := judge.rehearse(message):
            silent.discard(turn.fired.role)
        while events:
            if isinstance(event := events.pop(), Failed):
                raise AssertionError(f"{event.part} raised {event.error}:\n{event.trace}")
        if room := judge.store.room(message.room):
            if not silent and not any(room.windows()):
                return
            talk = room.conversation(message.thread)
            triggered.update(talk.latches)
            fiber = playbook.theory.firing(guard_state(room, talk), setup.settings.thresholds)
            if fiber and not silence(room, talk, setup.settings):
                wanted.add(fiber.role.value)

    def cause(role: str) -> str:
        if role in playbook.triggers and role not in triggered:
            return "its trigger never tripped (pass a chat= that should trip it)"
        if role not in wanted:
            return "its guard never held outside a cooldown, or another role always outranked it"
        return "its guard held, but its tactics found no focus when it could speak"

    if silent:
        raise AssertionError("; ".join(f"{r} never fired: {cause(r)}" for r in sorted(silent)))
