"""`sail chat`: a room in the terminal, on the same runner as a live bot."""

import asyncio
import logging
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import click

from sail_core.adapters import read_course
from sail_core.adapters.chats.logs import UNTIMED_GAP
from sail_core.adapters.chats.script import Remark, Script
from sail_core.adapters.files import decode
from sail_core.bots import Received, Runner
from sail_core.bots.options import log
from sail_core.bots.worker import Worker
from sail_core.chat.message import readable
from sail_core.cli.output import plain
from sail_core.judge import LESSON, Judge, Message

ROOM, STAFF = "chat", "staff"

_AFTERWARDS = timedelta(minutes=30)
"""The silence that follows the last piped line."""

_MINUTE = timedelta(minutes=1)

_WELCOME = """\
Type lines such as "ana: heavier things always fall faster". Everyone here is staff.
/nudge asks for a turn, /help lists the commands, /wait 10 skips ten minutes, and Ctrl-D leaves."""


class Terminal:
    """A connector that prints, with a clock that can run ahead."""

    name = "terminal"

    def __init__(self, *, typed: bool) -> None:
        self._typed, self._started = typed, datetime.now(UTC)
        self._posts = count(1)
        self.ahead = timedelta()
        self.closed = False

    def now(self) -> datetime:
        return (datetime.now(UTC) if self._typed else self._started) + self.ahead

    def message(self, line: int, said: Remark) -> Received:
        """What the room receives. A piped line is printed, since nobody saw it typed."""

        async def is_staff() -> bool:
            return True

        if not self._typed:
            self._print(f"{line:>3} {plain(said.author)}", readable(said.text))
        message = Message(
            room=ROOM,
            id=str(line),
            author=said.author,
            text=said.text,
            at=self.now(),
            to_bot=said.after_mention is not None,
        )
        return Received(message=message, is_staff=is_staff, after_mention=said.after_mention)

    async def post(self, room: str, thread: str | None, text: str) -> str:
        return self._print("sail" if room == ROOM else "sail (to staff)", text)

    async def whisper(self, room: str, person: str, text: str) -> None:
        self._print(f"sail (to {plain(person)})", text)

    def link(self, room: str, thread: str | None, message: str) -> str:
        return f"line {message}"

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
    20 seconds apart, with half an hour of silence after the last. Each is shown with its number.
    """
    settings, typed = replace(LESSON, topic=topic, hold=0), sys.stdin.isatty()
    notes = None if course is None else read_course(course)
    judge, terminal = Judge(seed=seed), Terminal(typed=typed)
    judge.configure(ROOM, settings, at=terminal.now())
    if notes is not None:
        judge.teach(ROOM, notes)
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

    worker, script, lines, numbers = Worker(), Script(), _lines(), count(1)
    while not terminal.closed and (line := await worker(next, lines, None)) is not None:
        number, said = next(numbers), script.read(line)
        if isinstance(said, timedelta):
            await wait(_MINUTE, said // _MINUTE)
        elif said:
            await wait(timedelta() if typed else UNTIMED_GAP)
            runner.receive(terminal.message(number, said))
            await runner.idle()
    if not typed:
        await wait(_MINUTE, _AFTERWARDS // _MINUTE)


def _lines() -> Iterator[str]:
    """A file is read whole, like any other. A person or a program is answered line by line."""
    stream = sys.stdin.buffer
    is_file = stream.seekable() and not stream.isatty()
    for data in iter(stream.read if is_file else stream.readline, b""):
        yield from decode("standard input", data).removesuffix("\n").split("\n")
