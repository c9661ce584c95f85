"""`sail chat`: a room in the terminal, on the same runner as a live bot."""

import asyncio
import io
import logging
import re
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import click

from sail_core.adapters import read_course
from sail_core.bots import Received, Runner
from sail_core.bots.options import log
from sail_core.bots.worker import Worker
from sail_core.cli.output import plain
from sail_core.judge import LESSON, Judge, Message

ROOM, STAFF = "chat", "staff"

_GAP = timedelta(seconds=20)
"""The time between two piped lines."""

_AFTERWARDS = 30
"""How many minutes of silence follow the last piped line."""

_LINE = re.compile(r"(?:(?P<name>\w[\w.'’-]*(?: [\w.'’-]+){0,2}):(?!//|\d))?\s*(?P<text>.*)")
_MENTION = re.compile(r"@sail\b", re.IGNORECASE)
_PREFIX = re.compile(r"^[!/]sail\b\s*", re.IGNORECASE)
_WAIT = re.compile(r"/wait(?: +([0-9]{1,3}))?")

_WELCOME = """\
Type lines such as "ana: heavier things always fall faster". Everyone here is staff.
/nudge asks for a turn, /help lists the commands, /wait 10 skips ten minutes, and Ctrl-D leaves."""


class Terminal:
    """A connector that prints, with a clock that can run ahead."""

    name = "terminal"

    def __init__(self, *, typed: bool) -> None:
        self._typed, self._started, self._ids = typed, datetime.now(UTC), count(1)
        self._posts = count(1)
        self.ahead = timedelta()
        self.closed = False

    def now(self) -> datetime:
        return (datetime.now(UTC) if self._typed else self._started) + self.ahead

    def message(self, author: str, text: str) -> Received:
        async def is_staff() -> bool:
            return True

        id, mention = str(next(self._ids)), _MENTION.match(text)
        return Received(
            message=Message(
                room=ROOM, id=id, author=author, text=text, at=self.now(), to_bot=bool(mention)
            ),
            is_staff=is_staff,
            after_mention=mention and text[mention.end() :],
        )

    async def post(self, room: str, thread: str | None, text: str) -> str:
        return self._print("sail" if room == ROOM else "sail (to staff)", text)

    async def whisper(self, room: str, person: str, text: str) -> None:
        self._print(f"sail (to {plain(person)})", text)

    def link(self, room: str, thread: str | None, message: str) -> str:
        return f"message {message}"

    def _print(self, speaker: str, text: str) -> str:
        try:
            click.echo(f"{speaker}: " + "\n  ".join(map(plain, text.splitlines())))
        except BrokenPipeError:
            self.closed = True
        return f"sail-{next(self._posts)}"


@click.command("chat")
@click.option("--course", type=click.Path(path_type=Path), help="Notes in Markdown, or a folder.")
@click.option("--courses", type=click.Path(path_type=Path), help="Where /course finds notes.")
@click.option("--topic", help="What the room is working on.")
@click.option("--seed", default=0, show_default=True, help="Fixes the choice of moves.")
def command(course: Path | None, courses: Path | None, topic: str | None, seed: int) -> None:
    """Try the bot in the terminal, with no account. Nothing is saved.

    Type or pipe lines of "name: text", and commands such as /nudge. Piped lines are taken to come
    20 seconds apart, with half an hour of silence after the last.
    """
    settings, typed = replace(LESSON, topic=topic, hold=0), sys.stdin.isatty()
    notes = None if course is None else read_course(course)
    judge, terminal = Judge(seed=seed), Terminal(typed=typed)
    judge.configure(ROOM, settings, at=terminal.now())
    if notes is not None:
        judge.teach(ROOM, notes)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if typed:
        click.echo(_WELCOME)
    log.setLevel(logging.ERROR)  # Its warnings repeat what the room is shown.
    runner = Runner(
        terminal,
        clock=terminal.now,
        judge=judge,
        courses=courses,
        concerns=STAFF,
        prefix="/",
        lull=0,
    )
    asyncio.run(_converse(runner, terminal, typed=typed))


async def _converse(runner: Runner, terminal: Terminal, *, typed: bool) -> None:
    async def wait(span: timedelta, times: int = 1) -> None:
        for _ in range(times):
            terminal.ahead += span
            await runner.tick()
            await runner.idle()

    read, author = Worker(), "you"
    while not terminal.closed and (line := await read(sys.stdin.readline)):
        found = _LINE.match(line.strip().removeprefix("\ufeff"))
        assert found is not None
        author, text = (found["name"] or author)[:100], _PREFIX.sub("/", found["text"])
        if skip := _WAIT.fullmatch(text):
            await wait(timedelta(minutes=1), int(skip[1] or 10))
        elif text:
            await wait(timedelta() if typed else _GAP)
            runner.receive(terminal.message(author, text))
            await runner.idle()
    if not typed:
        await wait(timedelta(minutes=1), _AFTERWARDS)
