"""Checks what a caller passed and makes a command of it, before any lock is taken.

Every shell over the step function uses these, so all of them accept and refuse the same things.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import Enum
from hashlib import blake2b
from inspect import iscoroutinefunction

from msgspec.structs import replace

from sail_core.chat.course import Course, Fact
from sail_core.chat.line import Line
from sail_core.chat.message import Message, readable, require_aware, require_name
from sail_core.chat.reading import Withheld
from sail_core.errors import UsageError
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.receipts import Delivery, mark
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import Settings
from sail_core.judge.engine.turn import Turn
from sail_core.readers.screening import screen
from sail_core.theory import AnyMove


def is_public(message: Message) -> bool:
    """Whether a person said this to the room. Nothing else is read or kept."""
    if not isinstance(message, Message):
        raise UsageError(f"expected a Message, not {type(message).__name__}")
    return not (message.is_bot or message.private)


def delivery(message: Message) -> Delivery:
    """A message without its words, which is enough to tell whether it has come before."""
    return Delivery(
        id=message.id,
        author=message.author,
        at=message.at.astimezone(UTC),
        form=mark(readable(message.text)),
        edited=bool(message.edited),
        edited_at=message.edited_at,
    )


def hearing(rules: Rules[AnyMove], message: Message) -> c.Hear:
    """Read a message. If it is withheld, its words go no further than this function."""
    arrived, text = delivery(message), readable(message.text)
    reading = screen(rules.reader, rules.veto, message.text)
    withheld, asks = reading.withheld, bool(reading.asks) and not message.to_bot
    if withheld in (Withheld.UNSCREENED, Withheld.DOUBTFUL):
        text, reading = "", replace(reading, withheld=None, claim=None, question=None)
    line = None
    if reading.withheld is None:
        line = Line(
            id=message.id,
            author=message.author,
            text=text,
            at=arrived.at,
            reply_to=message.reply_to,
            thread=message.thread,
            to_bot=bool(message.to_bot),
            asks=asks,
            reading=reading,
        )
    return c.Hear(
        delivery=arrived,
        thread=message.thread,
        reply_to=message.reply_to,
        line=None if withheld is Withheld.DOUBTFUL else line,
        wordless=line if withheld is Withheld.DOUBTFUL else None,
        withheld=withheld,
        asks=asks,
        retracts=bool(reading.retracts),
        could_answer=reading.substance >= 0.5 and not reading.asks,
        pushback=bool(reading.pushback),
    )


def decision(thread: str | None, now: datetime | None) -> c.Decide:
    _require_optional(thread=thread, now=now)
    return c.Decide(thread=thread, now=now)


def invitation(now: datetime, role: Enum | None, thread: str | None) -> c.Invite:
    require_aware("now", now)
    _require_optional(thread=thread)
    if not isinstance(role, Enum | None):
        raise UsageError(f"role must be one such as Role.ASKER, not {role!r}")
    return c.Invite(now=now, role=None if role is None else role.value, thread=thread)


def turn_id(turn: Turn[AnyMove] | str) -> str:
    if not isinstance(turn, Turn | str):
        raise UsageError(f"expected a Turn or its id, not {turn!r}")
    require_name("turn", id := turn if isinstance(turn, str) else turn.id)
    return id


def posting(
    rules: Rules[AnyMove], turn: str, id: str, at: datetime | None, text: str | None
) -> c.Post:
    """What was posted goes into the transcript, so it is screened as any message is."""
    require_name("id", id)
    _require_optional(at=at)
    if text is not None:
        if not isinstance(text, str):
            raise UsageError(f"text must be a str, not {type(text).__name__}")
        text = readable(text) if rules.passes(text) else "(withheld)"
    return c.Post(turn=turn, message=id, at=at, text=text)


def configuration(
    rules: Rules[AnyMove], settings: Settings | None, at: datetime | None
) -> c.Configure:
    if settings is not None:
        rules.require_settings(settings)
    _require_optional(at=at)
    return c.Configure(settings=settings, at=at)


def teaching(facts: Course | Iterable[Fact]) -> c.Teach:
    if isinstance(facts, str) or not isinstance(facts, Iterable):
        raise UsageError(f"teach takes read_course(path) or Facts, not a {type(facts).__name__}")
    return c.Teach(course=facts if isinstance(facts, Course) else Course(facts=tuple(facts)))


def forgetting(*, author: str | None, message: str | None, room: str | None) -> c.Forget:
    """Naming nothing must never mean everything."""
    if author is None and message is None and room is None:
        raise UsageError("say what to forget: an author, a message or a room")
    _require_optional(author=author, message=message, room=room)
    # Ids are unique only within a room, so without one we erase matches but do not bar the id.
    return c.Forget(author=author, message=message, bar=room is not None and author is None)


def person(author: str) -> str:
    """What the list of people who have opted out holds in place of an author's id."""
    require_name("author", author)
    return blake2b(author.encode(), digest_size=16).hexdigest()


def require_callback(name: str, callback: object) -> None:
    """Refuse what the judge could not call, or would call to no effect."""
    if iscoroutinefunction(callback) or not (callback is None or callable(callback)):
        raise UsageError(f"{name} must be a plain function, and not async: {callback!r}")


def _require_optional(**values: object) -> None:
    for name, value in values.items():
        if value is not None:
            (require_aware if name in ("at", "now") else require_name)(name, value)
