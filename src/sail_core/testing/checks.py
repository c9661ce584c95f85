"""Runs the laws on a playbook, and looks for a role that never gets to speak."""

import random
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from itertools import chain

import hypothesis
import pytest

from sail_core.judge import Judge, Message, Playbook, Settings
from sail_core.judge.engine.fire import guard_state
from sail_core.testing.strategies import SENTENCES, START, cases
from sail_core.theory import LAWS, AnyMove, Case, Law


def law_tests(
    playbook: Playbook[AnyMove],
    *,
    chat: Iterable[Message] | None = None,
    settings: Settings | None = None,
) -> Callable[..., None]:
    """A pytest test with a named case for each law, and one that every role can fire.

    Give it a name that pytest collects: `test_laws = law_tests(playbook)`. Pass a `chat` if a
    role waits for something that general conversation lacks. It is replayed as well as that.
    """
    checks: dict[str, Callable[[], None]] = {
        law.name: partial(check_law, playbook, law) for law in LAWS
    }
    checks["every-role-can-fire"] = partial(
        check_roles_fire, playbook, chat=chat, settings=settings
    )

    @pytest.mark.parametrize("law", checks)
    def test(law: str) -> None:
        checks[law]()

    return test


def check_law(playbook: Playbook[AnyMove], law: Law) -> None:
    """Raise an `AssertionError` with a shrunk counterexample, if Hypothesis can find one."""

    @hypothesis.settings(max_examples=300, derandomize=True, deadline=None)
    @hypothesis.given(cases(playbook))
    def holds(case: Case) -> None:
        for violation in law.violations(case):
            raise AssertionError(f"{law.name}: {violation}. The law is: {law.statement}")

    holds()


def check_roles_fire(
    playbook: Playbook[AnyMove],
    *,
    chat: Iterable[Message] | None = None,
    settings: Settings | None = None,
) -> None:
    """Replay a chat, and raise an `AssertionError` that says where each silent role got stuck."""
    settings = settings or Settings()
    judge = Judge(playbook, seed=0, settings=settings)
    triggered: set[str] = set()
    wanted: set[str] = set()
    silent = {fiber.role.value for fiber in playbook.theory.fibers}
    for message in chain(chat or (), _conversation()):
        if turn := judge.rehearse(message):
            silent.discard(turn.fired.role)
        if not silent:
            return
        if room := judge.store.room(message.room):
            triggered.update(room.latches)
            fiber = playbook.theory.firing(guard_state(room), settings.thresholds)
            if fiber and room.since_reply >= settings.pacing.cooldown_messages:
                wanted.add(fiber.role.value)

    def cause(role: str) -> str:
        if role in playbook.triggers and role not in triggered:
            return "its trigger never tripped (pass a chat= that should trip it)"
        if role not in wanted:
            return "its guard never held outside a cooldown, or another role always outranked it"
        return "its guard held, but its tactics found no focus when it could speak"

    raise AssertionError("; ".join(f"{role} never fired: {cause(role)}" for role in sorted(silent)))


def _conversation() -> Iterator[Message]:
    """A month of talk, an hour a day, which someone new joins each day."""
    rng = random.Random(0)
    for day in range(30):
        for minute in range(60):
            yield Message(
                room="general conversation",
                id=f"{day}.{minute}",
                author=f"person{rng.randint(0, day + 2)}",
                text=rng.choice(SENTENCES),
                at=START + timedelta(days=day, minutes=minute),
            )
