"""Law 6's cases: where a real judge would fire, the step function runs both sides of the coin."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from msgspec import structs

from sail_core.judge import Abandoned, Fired, Judge, Message, Playbook, Rules, Scored, requests
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.state import State
from sail_core.judge.engine.step import step
from sail_core.readers import Withheld
from sail_core.testing.conversation import Setup
from sail_core.theory import AnyMove, Twins

_TURNS = 3
"""How many of each role's turns are tried."""
_ALWAYS = 1 - 1e-12
"""A hold of exactly 1 would be shadow mode, where no coin is tossed."""


def twins(playbook: Playbook[AnyMove], setup: Setup) -> Iterator[Twins]:
    """Each role's first turns, spoken and held, under each thing that can befall a window."""
    judge = Judge(playbook, seed=0, settings=setup.settings, reader=setup.reader)
    spoken, held = (
        replace(judge.rules, hold=hold, settings=replace(setup.settings, hold=None))
        for hold in (0, _ALWAYS)
    )
    tried: Counter[str] = Counter()
    for position, message in enumerate(setup.messages):
        if all(tried[fiber.role.value] >= _TURNS for fiber in playbook.theory.fibers):
            return
        if not judge.hear(message) or (room := judge.store.room(message.room)) is None:
            continue
        judge.decide(message.room, thread=message.thread)
        # With nothing learned, the two sides have the same beliefs, and so draw the same arm.
        start: State[AnyMove] = State(room=room)
        decide = c.Decide(thread=message.thread)
        said = step(spoken, start, decide)
        if said.turn is None or tried[said.turn.fired.role] >= _TURNS:
            continue
        fired, unsaid = said.turn.fired, step(held, start, decide)
        tried[fired.role] += 1
        later = [each for each in setup.messages[position + 1 :][:20] if each.room == message.room]
        replies = [requests.hearing(spoken, each) for each in later if requests.is_public(each)]
        post = c.Post(turn=fired.turn, message="posted", at=fired.at + timedelta(seconds=30))
        for mishap in _mishaps(fired, message, replies[:1]):
            rest = [*mishap, *replies[1:]]
            silent = _outcome(held, unsaid, fired, rest)
            for delivery in (post, c.Retract(turn=fired.turn)):
                yield Twins(spoken=_outcome(spoken, said, fired, [delivery, *rest]), held=silent)


def _mishaps(fired: Fired, cue: Message, first: Sequence[c.Hear]) -> Iterator[Sequence[c.Command]]:
    """Ways for a window to begin: with its first reply as it was, or with something in the way."""
    yield first
    yield [c.Invite(now=fired.at, thread=fired.thread), *first]
    yield [*first, c.Forget(author=cue.author)]
    yield [*first, c.Tick(now=fired.at + timedelta(hours=1))]
    yield [structs.replace(reply, pushback=True) for reply in first]
    yield [structs.replace(reply, line=None, withheld=Withheld.DISTRESS) for reply in first]


def _outcome(
    rules: Rules[AnyMove], state: State[AnyMove], fired: Fired, commands: Sequence[c.Command]
) -> str:
    """How the turn ends after these commands, and then enough time for any window to close."""
    for command in (*commands, c.Tick(now=fired.at + timedelta(days=2))):
        history = tuple(event for event in state.events if event.turn == fired.turn)
        state = step(rules, replace(state, receipt=None, history=history), command)
        for event in state.events:
            if isinstance(event, Scored) and event.turn == fired.turn:
                own = [reward.value for reward in event.rewards if reward.arm == fired.arm]
                return f"the reward {own} of {fired.arm} from {event.replies} replies by {event.at}"
            if isinstance(event, Abandoned) and event.turn == fired.turn:
                return f"no reward ({event.cause})"
    return "a window that never closed"
