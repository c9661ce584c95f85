"""The `--course` option, and the account of what the notes gave."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from sail_core.adapters import read_course
from sail_core.adapters.chats import Chat
from sail_core.chat.course import Course, Topic
from sail_core.cli.output import plain

course_option = click.option(
    "--course",
    "notes",
    type=click.Path(path_type=Path),
    help="The course's notes: a Markdown file, or a folder of them.",
)


def load_course(notes: Path | None, chat: Chat | None = None) -> Course | None:
    """Dates that have no year are read as being near the chat, however old that is.

    A chat with no dates has no place in the timetable, so every topic is open to it.
    """
    if notes is None:
        return None
    if chat and not chat.is_dated:
        course = read_course(notes)
        return replace(course, topics=tuple(Topic(name=each.name) for each in course.topics))
    return read_course(notes, today=chat[len(chat) // 2].at.date() if chat else None)


def summary(course: Course) -> Iterator[str]:
    """Lines for a terminal."""
    yield f"\nKey points in the notes: {len(course.facts)}. Topics: {len(course.topics)}."
    if course.unused:
        yield "These lines gave no key point:"
    for each in course.unused:
        yield plain(f"{Path(each.file).name}:{each.line} ({each.why}): {each.text[:200]}")


def summary_as_data(course: Course) -> dict[str, object]:
    """The same, with each topic and key point in full."""
    return {
        "topics": [{"name": t.name, "start": t.start, "end": t.end} for t in course.topics],
        "points": [{"topic": f.topic, "cue": f.cue, "answer": f.object} for f in course],
        "unused": course.unused,
    }
