"""Reads a course from Markdown notes: headings are topics, and what they say is key points."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from msgspec.structs import replace

from sail_core.adapters.courses import words
from sail_core.adapters.courses.dates import Calendar
from sail_core.adapters.courses.inline import plain
from sail_core.adapters.courses.outline import Section, outline
from sail_core.adapters.courses.points import ADMIN, Place, Skipped, points, skipped
from sail_core.adapters.files import blame, read_text
from sail_core.chat.course import MAX_FACTS, MAX_PART, Course, Fact, Topic, Unused
from sail_core.errors import InputError, UsageError

__all__ = ["parse_course", "read_course"]

MAX_SIZE = 2**20
"""The most that a course's notes may hold, in characters."""
MAX_LINES = 20_000

SUFFIXES = (".md", ".markdown", ".txt")
"""How the name of a file of notes ends."""


def read_course(path: str | os.PathLike[str], *, today: date | None = None) -> Course:
    """The course in a Markdown file, or in all the Markdown and text files under a folder.

    A date with no year is taken to be near `today`.
    """
    source = Path(path).expanduser()
    files = sorted(_notes_in(source), key=_as_numbered) if source.is_dir() else [source]
    documents, size, lines = {}, 0, 0
    for file in files:
        text = read_text(file, limit=2 * MAX_SIZE)
        size, lines = size + len(text), lines + len(text.splitlines())
        _require_within(str(source), size, lines)
        name = re.sub(r"(?<!\d)[_-]|[_-](?!\d)", " ", file.stem) if source.is_dir() else ""
        documents[str(file)] = outline(text, name)
    return _course(str(source), documents, today)


def parse_course(markdown: str, *, today: date | None = None) -> Course:
    """The course in some Markdown text, such as the body of a chat command."""
    if not isinstance(markdown, str):
        raise UsageError(f"parse_course takes Markdown text, not a {type(markdown).__name__}")
    _require_within("the notes", len(markdown), len(markdown.splitlines()))
    return _course("the notes", {"the notes": outline(markdown)}, today)


def _notes_in(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        hidden = any(part.startswith((".", "__")) for part in file.relative_to(folder).parts)
        if file.suffix.lower() in SUFFIXES and not hidden and file.is_file():
            yield file


def _as_numbered(file: Path) -> str:
    """Puts week2 before week10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), str(file).casefold())


def _require_within(source: str, size: int, lines: int) -> None:
    if size > MAX_SIZE or lines > MAX_LINES:
        limits = f"{MAX_SIZE:,} characters and {MAX_LINES:,} lines"
        raise InputError(f"{source}: a course may have at most {limits}")


def _course(source: str, documents: Mapping[str, list[Section]], today: date | None) -> Course:
    titles = (plain(each.title[:MAX_PART]) for part in documents.values() for each in part)
    calendar = Calendar(titles, today or datetime.now(UTC).date())
    facts: dict[Fact, None] = {}
    topics: dict[Topic, None] = {}
    unused = []
    for file, sections in documents.items():
        for section, heading in _headings(file, sections, calendar):
            topic, before = heading.topic, len(facts)
            # A key point knows its topic only by name, so one name cannot have two dates.
            if topic and any(t.name == topic.name and t.start != topic.start for t in topics):
                topic = replace(topic, name=f"{topic.name} ({topic.start or 'undated'})")
            place = Place(topic.name if topic else None, heading.lead)
            entries = section.entries
            for found in skipped(entries, ADMIN) if heading.admin else points(entries, place):
                if isinstance(found, Skipped):
                    unused.append(
                        Unused(file=file, line=found.line, text=found.text, why=found.why)
                    )
                else:
                    facts[found] = None
            if topic and not heading.admin and (len(facts) > before or heading.stands_alone):
                topics[topic] = None
            if max(len(facts), len(topics)) > MAX_FACTS:
                raise InputError(
                    f"{source}: a room takes at most {MAX_FACTS} key points, and as many topics, "
                    "so teach it a part of the course at a time"
                )
    if not (facts or topics):
        raise InputError(f"{source}: found no topic or key point; write headings and bullets")
    return Course(facts=tuple(facts), topics=tuple(topics), unused=tuple(unused))


@dataclass(frozen=True)
class _Heading:
    """What a heading means, given those above it."""

    level: int = -1
    topic: Topic | None = None
    lead: str | None = None
    start: date | None = None
    end: date | None = None
    admin: bool = False
    stands_alone: bool = False
    """It is a topic even if it has no key points."""


def _headings(
    file: str, sections: list[Section], calendar: Calendar
) -> Iterator[tuple[Section, _Heading]]:
    above = [_Heading()]
    titles = ((each.level, plain(each.title[:MAX_PART])) for each in sections)
    named = {
        level
        for level, title in titles
        if not (_is_generic(title) or words.ADMIN_HEADING.fullmatch(title))
    }
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        while above[-1].level >= section.level:
            above.pop()
        parent = above[-1]
        with blame(file, section.line):
            name, start, end = _dated(section, calendar)
        is_leaf = following is None or following.level <= section.level
        stands_alone = section.level > 0 and (is_leaf or (start is not None and section.level > 1))
        if start is None:
            start, end = parent.start, parent.end
        if numbering := words.NUMBERING.match(name):
            name = name[numbering.end() :] or (name if start != parent.start else "")
        topic, lead = Topic(name=name, start=start, end=end) if name else None, None
        # "Functions" is a part of "Cells", but a topic of its own beside "Lists" under a title.
        is_a_chapter = parent.level <= 1 and section.level in named and not _is_contentless(name)
        if parent.topic and _is_generic(name) and not is_a_chapter:
            topic = Topic(name=parent.topic.name, start=start, end=end)
            lead = None if _is_contentless(name) else name
        admin = parent.admin or (section.level > 0 and bool(words.ADMIN_HEADING.fullmatch(name)))
        above.append(_Heading(section.level, topic, lead, start, end, admin, stands_alone))
        yield section, above[-1]


def _is_generic(name: str) -> bool:
    return words.GENERIC.issuperset(name.lower().replace("&", "").split())


def _is_contentless(name: str) -> bool:
    return not name or words.CONTENTLESS.search(name) is not None


def _dated(section: Section, calendar: Calendar) -> tuple[str, date | None, date | None]:
    """A section's name and dates. A first line that is only a date is taken out of its entries."""
    name, start, end = calendar.take(plain(section.title[:MAX_PART]))
    first = plain(section.entries[0].text[:MAX_PART]) if section.entries else ""
    if start is None and calendar.is_date(first):
        _, start, end = calendar.take(first)
        section.entries[:1] = section.entries[0].children
    return name.rstrip(": "), start, end
