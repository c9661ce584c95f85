"""Small records of each kind, for the checks of a store to put into it."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sail_core.bandit import Belief, Thompson
from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.judge.engine.events import Fired, Option, Reward, Scored, Transcript
from sail_core.judge.engine.room import Watch, Window

START = datetime(2026, 1, 5, 12, 0, 0, 123456, tzinfo=UTC)
DAY = timedelta(days=1)
MOVE = ("asker", "an-arm", "a-proxy")


def a_line(id: str, author: str = "ana", at: datetime = START) -> Line:
    reading = Reading(
        claim="so",
        clarity=0.1,
        doubt=0.0,
        vector=bytes(range(256)),
        traits=b"\0\xff",
        reader="a reader",
    )
    return Line(id=id, author=author, text="it is so\0 🌱", at=at, reading=reading)


def a_window(deadline: datetime) -> Window:
    return Window(
        turn="t",
        scope="",
        role=MOVE[0],
        arm=MOVE[1],
        held=False,
        watches=(Watch(arm=MOVE[1], focus="{}", draft="Why?"),),
        context=(a_line("1"),),
        quoted=("1",),
        opened=deadline - DAY,
        deadline=deadline,
        room_left=2,
    )


def a_transcript(room: str, turn: str, lines: tuple[Line, ...]) -> Transcript:
    at = START + 2 * DAY
    return Transcript(
        room=room, turn=turn, at=at, said="Why?", context=lines[:1], foci={}, replies=lines[1:]
    )


def a_turn(room: str, number: int, scope: str = "") -> tuple[Fired, Scored]:
    (role, arm, proxy), at = MOVE, START + number * DAY
    both: dict[str, Any] = {"room": room, "turn": f"{room}{number}", "at": at, "scope": scope}
    both |= {"role": role, "held": number % 3 == 0}
    fired: Fired = Fired(
        **both,
        arm=arm,
        number=number,
        options=(Option(arm=arm, proxy=proxy, belief=Belief()),),
        policy=Thompson(),
        scheduled=False,
        hold=0.5,
        half_life=None,
        about=None,
        thread=None,
    )
    reward = Reward(arm=arm, proxy=proxy, value=0.3, reason="why", shared=number % 2 == 1)
    return fired, Scored(**both, fired_at=at, rewards=(reward,), replies=1)
