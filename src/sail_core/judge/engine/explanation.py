"""Why the judge spoke, or why it is silent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sail_core.judge.engine import pacing
from sail_core.judge.engine.events import Abandoned, Event, Fired, Retracted, Scored
from sail_core.judge.engine.pacing import Silence
from sail_core.judge.engine.room import Conversation, Room
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import Settings
from sail_core.judge.engine.state import State
from sail_core.judge.engine.step import find_offers
from sail_core.theory import AnyMove, RoomState


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """A room as the judge sees it. `str` puts it into words. It quotes nobody."""

    room: str
    heard: int
    clock: datetime
    state: RoomState
    settings: Settings
    wants: str | None
    """The role whose guard holds."""
    silence: Silence | None
    """What keeps it from speaking, or `None` if it could at the next message."""
    last_turn: tuple[Event, ...]

    def __str__(self) -> str:
        return "\n".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        state, limits = self.state, self.settings.thresholds
        if not self.heard:
            yield f"Nothing has been heard in {self.room!r} yet."
            return
        yield f"Heard {self.heard} messages in {self.room!r} by {self.clock:%Y-%m-%d %H:%M} UTC."
        yield (
            f"{state.msgs_since_question} since a question (the asker waits for "
            f"{limits.ask_after_no_question}), {state.msgs_since_reply} since a turn (the driver "
            f"waits for {limits.speak_every})."
        )
        yield (
            f"Silent: {self.silence.value}." if self.silence else f"{self.wants} is ready to speak."
        )
        for event in self.last_turn:
            yield from _describe(event)


def _describe(event: Event) -> Iterator[str]:
    match event:
        case Fired():
            how = "by schedule" if event.scheduled else f"with probability {event.propensity:.2f}"
            fate = "held, to measure the background" if event.held else "spoken"
            yield f"Last turn: {event.role} chose {event.arm} {how}. It was {fate}."
            for option in event.options:
                belief, turns = option.belief, option.belief.successes + option.belief.failures
                yield (
                    f"  {option.arm}: mean reward {belief.mean:.2f} from "
                    f"{turns:g} turns, background {belief.background:.2f}"
                )
        case Scored():
            for reward in event.rewards:
                ids = "".join(f" (message {id!r})" for id in reward.messages)
                yield f"Scored {reward.value:.2f} for {reward.arm}: {reward.reason}{ids}."
        case Retracted():
            yield "It was retracted, and teaches nothing."
        case Abandoned():
            yield f"It ended unscored: {event.cause}."


def explain(rules: Rules[AnyMove], room: Room, last_turn: Sequence[Event]) -> Explanation:
    """Run the step function's own checks on a room's latest conversation, and change nothing."""
    latest = next(reversed(room.conversations.values()), Conversation())
    conversation = replace(latest, undecided=True)
    state: State[AnyMove] = State(room=room).with_conversation(conversation)
    settings = rules.settings_of(room)
    fibers = list(pacing.wanting(rules, room, conversation))
    silence = pacing.silence(room, conversation, settings)
    if silence is None and not fibers:
        silence = Silence.NO_GUARD
    elif silence is None:
        found = (find_offers(rules, state, f, conversation.thread, invited=False) for f in fibers)
        silence = None if any(offers for _, offers in found) else Silence.NO_FOCUS
    return Explanation(
        room=room.name,
        heard=room.heard,
        clock=room.clock.now,
        state=pacing.guard_state(room, conversation),
        settings=settings,
        wants=fibers[0].role.value if fibers else None,
        silence=silence,
        last_turn=tuple(last_turn),
    )
