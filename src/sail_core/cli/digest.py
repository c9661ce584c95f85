"""`sail digest`: what a room was confused about, what nobody answered, and what is disputed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from sail_core import SAIL, Message, Settings
from sail_core.adapters import open_store
from sail_core.adapters.chats import Chat, DateOrder
from sail_core.adapters.stores.location import is_url
from sail_core.adapters.stores.probe import is_database
from sail_core.chat.course import Course, Syllabus
from sail_core.chat.line import Line
from sail_core.cli.courses import course_option, load_course
from sail_core.cli.output import json_option, plain, print_json, progress
from sail_core.cli.recorded import account, account_as_data, chat_options, load_chat
from sail_core.judge import Digest, Rules, Store, requests
from sail_core.judge.digest import digest, notes_in, summarise
from sail_core.judge.engine.room import Room
from sail_core.judge.transaction import load
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering


@click.command()
@click.argument("source")
@course_option
@click.option("--since", help="Leave out what is older than a date, a time, or an age such as 7d.")
@click.option("--room", help="Only this room.")
@chat_options
@json_option
def command(
    source: str,
    notes: Path | None,
    since: str | None,
    room: str | None,
    format: str | None,
    timezone: str | None,
    date_order: DateOrder | None,
    as_json: bool,
) -> None:
    """List confusions, unanswered questions and open disputes, without naming anyone.

    SOURCE is a bot's store, as a file or a postgresql:// URL, or any chat that `sail replay` reads.
    """
    start = None if since is None else _moment(since, timezone)
    chat = None
    if is_url(source) or is_database(source):
        with open_store(source, readonly=True) as store:
            digests = list(_of_store(store, room, load_course(notes), start))
    else:
        chat = load_chat(Path(source), format, timezone, date_order)
        if start and not chat.is_dated:
            raise click.UsageError(f"--since needs dates, and {plain(source)} has none")
        digests = list(_of_chat(chat, room, load_course(notes, chat), start))
    if as_json:
        print_json({"rooms": digests, **(account_as_data(chat) if chat else {})})
        return
    for found in digests:
        click.secho(f"# {plain(found.room)}", bold=True)
        click.echo("\n".join([*found.lines(), ""]))
    if not digests:
        click.echo("This store has heard no room yet.")
    for line in account(chat) if chat else ():
        click.echo(line)


def _moment(text: str, timezone: str | None) -> datetime:
    if age := re.fullmatch(r"(\d{1,4}) ?([hdw])", text):
        hours = {"h": 1, "d": 24, "w": 168}[age[2]]
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * hours)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.UsageError(f"--since takes a form such as 2026-03-09 or 7d: {text}") from None
    zone = ZoneInfo(Settings(timezone=timezone or "UTC").timezone)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _of_store(
    store: Store, only: str | None, course: Course | None, since: datetime | None
) -> Iterator[Digest]:
    syllabus = None if course is None else _read(course)
    for name in _chosen(store.rooms(), only):
        room = load(store, name).room
        yield digest(store, replace(room, syllabus=syllabus or room.syllabus), since)


def _of_chat(
    chat: Chat, only: str | None, course: Course | None, since: datetime | None
) -> Iterator[Digest]:
    """No judge hears the chat, since a judge would let its older messages expire."""
    reader = Remembering(default_reader())
    rules, syllabus = Rules(playbook=SAIL, seed=0, reader=reader), _read(course or Course())
    rooms: dict[str, dict[str, Message]] = defaultdict(dict)
    for message in filter(requests.is_public, chat):
        if message.edited or message.id not in rooms[message.room]:
            rooms[message.room][message.id] = message
    for name in _chosen(rooms, only):
        messages = [each for each in rooms[name].values() if not since or each.at >= since]
        threads: dict[str | None, list[Line]] = defaultdict(list)
        with progress() as bars:
            for message in bars.track(reader.ahead(messages), len(messages), description="Reading"):
                if line := requests.hearing(rules, message).line:
                    threads[line.thread].append(line)
        notes = list(notes_in(name, threads.values()))
        authors = {message.author for message in chat}
        yield summarise(Room(name=name, syllabus=syllabus), notes, since, authors=authors)


def _chosen(rooms: Iterable[str], only: str | None) -> list[str]:
    names = list(rooms)
    if only is not None and only not in names:
        raise click.UsageError(f"there is no room {only!r}; there are: {', '.join(names[:20])}")
    return names if only is None else [only]


def _read(course: Course) -> Syllabus:
    return Syllabus.of(course).read(lambda text, _: default_reader().read(text))
