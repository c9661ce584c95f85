"""What each command does, and what the bot answers. These calls all block."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import assert_never

from sail_core.adapters import parse_course, read_course
from sail_core.adapters.courses import SUFFIXES
from sail_core.adapters.files import decode
from sail_core.bots import wording
from sail_core.bots.commands import PERSONAL, STAFF, SWITCHES, Command
from sail_core.bots.jobs import Obey, Say
from sail_core.bots.options import Choices, log
from sail_core.bots.rooms import STALE, Rooms
from sail_core.chat.course import Course
from sail_core.chat.message import Message
from sail_core.chat.quoting import defuse, quotable
from sail_core.errors import InputError, UsageError
from sail_core.judge import Mode
from sail_core.judge.engine.events import Fired, Sent

MAX_TOPIC = 200
MAX_NOTES = 256_000
"""The largest file of notes that is fetched from a chat, in bytes."""

_CLOCK_ERROR = timedelta(seconds=5)
_FENCED = re.compile(r"```(?:(?:md|markdown)?\n)?(.*)```", re.DOTALL)
_DAYS = re.compile(r"(?:([1-9][0-9]{0,2}) ?(?:d|days?)?)?")


@dataclass(frozen=True)
class Private:
    """An answer for the eyes of whoever asked."""

    text: str


@dataclass(frozen=True)
class Announcement:
    """What a room must be told before the bot may read it."""

    text: str


Answer = str | Private | Announcement | Say


class Answers:
    """Carries out commands on a judge's rooms."""

    def __init__(self, rooms: Rooms, choices: Choices) -> None:
        self._rooms, self._judge, self._choices = rooms, rooms.judge, choices
        self._prefix = choices.prefix

    def is_ours(self, job: Obey, now: datetime) -> bool:
        """Whether a command is meant for us, is still worth obeying, and has not been seen."""
        message, order = job.received.message, job.order
        if order.command in SWITCHES:
            self._rooms.recheck(message.room)
        # A receipt expires a little before its retention ends, and a repeat would then look new.
        lasts = order.command in PERSONAL | STAFF - {Command.DIGEST}
        return job.claimed or (
            now - message.at < (self._judge.rules.retention * 0.9 if lasts else STALE)
            and (order.prefixed or self._choices.dedicated or self._is_on(message))
            and self._rooms.receipt(message.room, message.id) is None
        )

    def obey(
        self, job: Obey, now: datetime, *, staff: bool | None, notes: bytes | None
    ) -> Answer | None:
        """Carry out a command, unless another replica has signed for it first."""
        message, command, judge = job.received.message, job.order.command, self._judge
        job.claimed = job.claimed or judge.dismiss(message)
        if not job.claimed:
            return None
        if refusal := self._refusal(command, message, staff=staff):
            return refusal
        room, argument = message.room, job.order.argument
        match command:
            case Command.HELP:
                return wording.commands(self._prefix)
            case Command.WHY:
                return wording.why(self._last_arm(room), judge.explain(room).silence)
            case Command.NUDGE:
                turn = judge.invite(room, message.at, thread=message.thread)
                return self._rooms.to_say(turn, now) or wording.no_turn(judge.explain(room).silence)
            case Command.FORGET_ME:
                judge.forget(author=message.author)
                return "I have erased your messages from my memory, in every room."
            case Command.OPT_OUT:
                judge.opt_out(message.author)
                return (
                    "You are opted out. I have erased your messages from my memory, and will "
                    f"ignore you in every room until you type {self._typed('opt in')}."
                )
            case Command.OPT_IN:
                judge.opt_in(message.author)
                return "You are opted in, so I will read your messages from now on."
            case Command.ON:
                return self._switch_on(message, now)
            case Command.PAUSE:
                self._rooms.switch(room, Mode.PAUSED, message.at)
                return f"I am paused. I still listen, but take no turns until {self._typed('on')}."
            case Command.OFF:
                self._rooms.switch(room, None, message.at)
                return "I am switched off, and have erased this room's messages and course."
            case Command.TOPIC:
                return self._topic(message, " ".join(argument.split()))
            case Command.COURSE:
                return self._course(room, argument, notes, attached=bool(job.received.attachment))
            case Command.DIGEST:
                return self._digest(message, argument, now)
            case _:
                assert_never(command)

    def _is_on(self, message: Message) -> bool:
        return not message.private and self._judge.is_configured(message.room)

    def _refusal(self, command: Command, message: Message, *, staff: bool | None) -> str | None:
        if command in PERSONAL or command is Command.HELP:
            return None
        if message.private:
            return "That command works only in a group's room, and not in private."
        if command in STAFF and staff is None:
            return "I could not check whether you are staff, so I have done nothing. Please retry."
        if command in STAFF and not staff:
            return f"Only this room's staff can use {self._typed(command.value)}."
        if self._is_on(message) or command is Command.OFF:
            return None
        if self._choices.rooms is not None and message.room not in self._choices.rooms:
            return f"My owner has not listed this room, whose id is `{message.room}`."
        if command is not Command.ON:
            return f"I am not switched on here. Staff can type {self._typed('on')}."
        return None

    def _switch_on(self, message: Message, now: datetime) -> Answer:
        judge, choices, was_on = self._judge, self._choices, self._is_on(message)
        shadow = judge.rules.settings.mode is Mode.SHADOW
        # If the command waited for the bot, then what was said meanwhile was said unwarned.
        at = max(message.at, now - _CLOCK_ERROR)
        self._rooms.switch(message.room, Mode.SHADOW if shadow else Mode.LIVE, at)
        if was_on:
            return "I am on, and taking turns."
        voiced, concerns = choices.voice is not None, choices.concerns is not None
        kept = judge.rules.retention
        return Announcement(
            wording.announcement(self._prefix, kept, voiced=voiced, concerns=concerns)
        )

    def _topic(self, message: Message, topic: str) -> str:
        settings = self._judge.settings(message.room)
        if len(topic) > MAX_TOPIC or not topic.isprintable():
            return f"A topic must be plain text of at most {MAX_TOPIC} characters."
        if topic:
            settings = replace(settings, topic=None if topic.lower() == "none" else topic)
            self._judge.configure(message.room, settings, at=message.at)
        if settings.topic is None:
            return f"This room has no topic. To set one, type {self._typed('topic')} and its name."
        return f"The topic is “{_shown(settings.topic)}”."

    def _course(self, room: str, argument: str, notes: bytes | None, *, attached: bool) -> str:
        unused = ""
        if attached or argument:
            try:
                course = _attached(notes) if attached else self._named_or_pasted(argument)
                if not (course.facts or argument.lower() == "none"):
                    raise InputError("I found no key points, such as “- Mitosis: cell division”")
                self._judge.teach(room, course)
                if course.unused:
                    unused = f" I found none in {_count(len(course.unused), 'other line')}."
            except (InputError, UsageError) as error:
                return f"The course is unchanged: {defuse(str(error))[:300]}. {self._offer()}"
        course = self._judge.course(room)
        if not course.facts:
            return f"This room has no course. {self._offer()}"
        points, topics = _count(len(course.facts), "key point"), _count(len(course.topics), "topic")
        spread = f" in {topics}" if course.topics else ""
        return f"This room's course has {points}{spread}.{unused}"

    def _named_or_pasted(self, argument: str) -> Course:
        """A name is only ever looked up in the folder's listing, so it cannot lead outside."""
        if argument.lower() == "none":
            return Course()
        courses, name = self._courses(), argument.lower()
        if path := courses.get(name) or courses.get(name.removesuffix(".md")):
            try:
                return read_course(path)
            except (InputError, UsageError, OSError) as error:
                log.error("a course cannot be read: %s", error)
                raise InputError("those notes cannot be read, and my log says why") from error
        if len(argument.split()) == 1:
            raise InputError("I have no course of that name")
        fenced = _FENCED.fullmatch(argument)
        # Chat clients turn a typed "- " into a bullet.
        return parse_course(re.sub(r"(?m)^(\s*)[•◦] ", r"\1- ", fenced[1] if fenced else argument))

    def _courses(self) -> dict[str, Path]:
        folder = self._choices.courses
        listed = sorted(Path(folder).expanduser().glob("[!.]*")) if folder is not None else []
        notes = (path for path in listed if path.is_dir() or path.suffix.lower() in SUFFIXES)
        return {(path.name if path.is_dir() else path.stem).lower(): path for path in notes}

    def _offer(self) -> str:
        names = ", ".join([_shown(name) for name in self._courses() if len(name) <= 50][:20])
        named = f", or one of these names: {names}" if names else ""
        return f"Type {self._typed('course')} and then some notes in Markdown{named}."

    def _digest(self, message: Message, argument: str, now: datetime) -> Answer:
        if (found := _DAYS.fullmatch(argument)) is None:
            return (
                f"Type {self._typed('digest')} for a week, or {self._typed('digest 3')} for 3 days."
            )
        days = int(found[1] or 7)
        digest = self._judge.digest(message.room, since=now - timedelta(days=days))
        return Private(f"The digest of the last {_count(days, 'day')}:\n{digest}")

    def _last_arm(self, room: str) -> str | None:
        """The arm of the latest turn that the room saw, which a held turn is not."""
        arms, last = {}, None
        for event in self._judge.store.events(room):
            if isinstance(event, Fired):
                arms[event.turn] = event.arm
            elif isinstance(event, Sent):
                last = arms.get(event.turn)
        return last

    def _typed(self, command: str) -> str:
        return wording.typed(self._prefix, command)


def _attached(notes: bytes | None) -> Course:
    if notes is None:
        raise InputError(f"I can fetch only a Markdown or text file of up to {MAX_NOTES:,} bytes")
    return parse_course(decode("the attachment", notes))


def _shown(text: str) -> str:
    return quotable(text) or defuse(text)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
