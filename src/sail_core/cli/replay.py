"""`sail replay`: what the bot would have said in a recorded chat."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path
from statistics import fmean
from typing import Any
from zoneinfo import ZoneInfo

import click

from sail_core import LESSON, Judge, MemoryStore, Message, Settings, Turn
from sail_core.adapters.chats import Chat, DateOrder
from sail_core.audit.telling.moves import plain_name
from sail_core.chat.message import MAX_TEXT, readable
from sail_core.cli.courses import course_option, load_course, summary, summary_as_data
from sail_core.cli.output import console, json_option, plain, print_json, progress, table
from sail_core.cli.recorded import account, account_as_data, chat_options, load_chat
from sail_core.judge import Scored
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering
from sail_core.theory import wire

EXAMPLE = files("sail_core.cli") / "study-group.model-written.jsonl"
EXAMPLE_NOTES = files("sail_core.cli") / "study-group.model-written.md"
CAVEAT = (
    "Nobody heard these turns. Each rate is a background: how often the arm's proxy fires when "
    "the bot says nothing. None is an effect of the bot."
)
_BACKGROUND = (
    "Nobody heard these turns. The background is how often people gave the reply that a move hopes "
    "for, although the bot said nothing."
)


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--example",
    is_flag=True,
    help="Replay a model-written study group and its notes.",
)
@chat_options
@click.option("--topic", help="What the room is meant to be working on.")
@course_option
@click.option("--lesson", is_flag=True, help="Use the livelier pacing for a lesson.")
@click.option("--context", type=click.IntRange(0), help="Show only N messages before each turn.")
@click.option("--seed", default=1, show_default=True, help="Fixes the draws.")
@json_option
def command(
    file: Path | None,
    example: bool,
    format: str | None,
    timezone: str | None,
    date_order: DateOrder | None,
    topic: str | None,
    notes: Path | None,
    lesson: bool,
    context: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Show a recorded chat with the turns that the bot would have taken.

    FILE is an export from Slack, Discord, Element, Telegram or WhatsApp, a Zoom chat, a WebVTT
    transcript, a plain log, lines of "name: text", CSV or JSON Lines. It may be a folder or a zip.
    """
    if example == (file is not None):
        raise click.UsageError("name one chat: either a FILE or --example")
    settings = replace(
        LESSON if lesson or example else Settings(), topic=topic, timezone=timezone or "UTC"
    )
    with as_file(EXAMPLE) as shipped, as_file(EXAMPLE_NOTES) as shipped_notes, progress() as bars:
        task = bars.add_task("Replaying", total=None)
        messages = load_chat(file or shipped, format, timezone, date_order)
        reader = Remembering(default_reader())
        judge = Judge(seed=seed, reader=reader, settings=settings, store=MemoryStore(turns=None))
        course = load_course(notes or (shipped_notes if example else None), messages)
        if course is not None:
            for room in dict.fromkeys(message.room for message in messages):
                judge.teach(room, course)
        read = bars.track(reader.ahead(messages), len(messages), task_id=task)
        turns = {
            index: turn for index, message in enumerate(read) if (turn := judge.rehearse(message))
        }
    arms = _summary(judge, list(turns.values()))
    cut = sum(len(message.text) > MAX_TEXT for message in messages)
    private = sum(message.private for message in messages)

    if as_json:
        shown = [_as_data(turn, messages[index]) for index, turn in turns.items()]
        print_json(
            {
                "messages": len(messages),
                **account_as_data(messages),
                "private": private,
                "truncated": cut,
                "turns": shown,
                "arms": arms,
                "course": course and summary_as_data(course),
                "note": CAVEAT,
            }
        )
        return
    if example:
        click.echo(
            "This chat is model-written, and its people are made up. It is paced as a lesson."
        )
    for block in _conversation(messages, turns, context, ZoneInfo(settings.timezone)):
        click.echo(block)
    out = console()
    out.print(f"\n{len(turns)} turns in {len(messages):,} messages\n", style="bold")
    rows = [
        [plain_name(arm["arm"]), arm["turns"], arm["windows"], _rate(arm["background"])]
        for arm in arms
    ]
    out.print(table(("move", "turns", "times scored", "background"), rows))
    out.print(f"\n{_BACKGROUND}")
    for line in (*account(messages), *(summary(course) if course else ())):
        click.echo(line)
    if private:
        out.print(f"Private messages, neither shown nor judged: {private:,}.")
    if cut:
        out.print(f"Messages read only at each end, being over {MAX_TEXT:,} characters: {cut}.")


def _as_data(turn: Turn, after: Message) -> dict[str, object]:
    role, arm = wire(turn.move)
    return {
        "room": turn.room,
        "role": role,
        "arm": arm,
        "text": turn.text,
        "at": turn.fired.at,
        "after": after.id,
        "about": turn.about,
        "thread": turn.thread,
    }


def _summary(judge: Judge, turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """A held turn scores every arm that had a focus, so there are more windows than turns."""
    rewards = defaultdict(list)
    for event in judge.events():
        if isinstance(event, Scored):
            for reward in event.rewards:
                rewards[event.role, reward.arm].append(reward.value)
    taken = Counter(wire(turn.move) for turn in turns)
    return [
        {
            "role": move[0],
            "arm": move[1],
            "turns": taken[move],
            "windows": len(rewards[move]),
            "background": fmean(rewards[move]) if rewards[move] else None,
        }
        for move in map(wire, judge.playbook.theory.moves)
    ]


def _rate(background: float | None) -> str:
    return "-" if background is None else f"{background:.2f}"


def _conversation(
    messages: Chat, turns: Mapping[int, Turn], context: int | None, zone: ZoneInfo
) -> Iterator[str]:
    """One block of text for each room and turn, with the rooms one after another."""
    rooms = defaultdict(list)
    for index, message in enumerate(messages):
        if not message.private:
            rooms[message.room].append(index)
    width = console().width
    for room, indices in rooms.items():
        yield click.style(f"\n# {plain(room)}", bold=True)
        lines, day = [], None
        for index in indices:
            message = messages[index]
            at = message.at.astimezone(zone)
            if at.date() != day and context is None and messages.is_dated:
                day = at.date()
                lines.append(f"-- {day} --")
            text = plain(readable(message.text))
            lines.append(f"{at:%H:%M} {plain(message.author)}: {text}")
            if turn := turns.get(index):
                said = textwrap.fill(
                    turn.text, width, initial_indent=" " * 6, subsequent_indent=" " * 6
                )
                bot = click.style(f"  >>> {plain_name(turn.fired.arm)}\n{said}", fg="cyan")
                yield "\n".join(
                    [*lines[0 if context is None else max(len(lines) - context, 0) :], bot]
                )
                lines = []
        if lines and context is None:
            yield "\n".join(lines)
