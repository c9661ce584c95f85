"""What is worth keeping for the teacher's digest once a message has scrolled out of its room."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.judge.playbook.talk import (
    has_substance,
    is_answered,
    is_settled,
    is_withdrawn,
    opponent,
)


class Matter(Enum):
    """What a note is of."""

    CONFUSION = "confusion"
    """The confused line, and then the line before it if that is needed to tell its topic."""
    QUESTION = "question"
    DISPUTE = "dispute"
    TRACE = "trace"
    """A line without its words. It shows that a question was answered after it scrolled away, and
    whose name to take out of other people's messages."""


class Note(Struct, frozen=True, kw_only=True):
    """A confusion, an unanswered question, or the two sides of a dispute."""

    room: str
    matter: Matter
    lines: tuple[Line, ...]

    @property
    def oldest(self) -> datetime:
        """The time from which its retention runs."""
        return min(line.at for line in self.lines)


def notes_on(room: str, line: Line, later: Sequence[Line]) -> Iterator[Note]:
    """What a line leaves open, given the lines that followed it in its conversation."""

    def note(matter: Matter, *lines: Line) -> Note:
        return Note(room=room, matter=matter, lines=lines)

    if line.reply_to or all(each.author != line.author for each in later):
        yield note(Matter.TRACE, replace(line, text="", reading=Reading()))
    if _stays_confused(line, later):
        yield note(Matter.CONFUSION, line)
    if not has_substance(line):
        return
    is_bare = later and len(later[0].reading.gist.terms) <= 2
    if is_bare and _stays_confused(later[0], later[1:]):
        yield note(Matter.CONFUSION, later[0], line)
    if line.reading.question and not line.to_bot and not is_answered(line, later):
        yield note(Matter.QUESTION, line)
    if not line.asks and (at := opponent(line, later)) is not None:
        rival = later[at]
        both_claim = line.reading.claim and rival.reading.claim and at == 0
        is_plain = has_substance(rival) and (
            both_claim or (line.reading.claim and rival.reading.objects)
        )
        if is_plain and not is_settled(line, later, at):
            yield note(Matter.DISPUTE, line, rival)


def _stays_confused(line: Line, later: Sequence[Line]) -> bool:
    # A mere "?" or "huh" asks someone to repeat themselves.
    return line.reading.confused and line.reading.gist.words > 1 and not is_withdrawn(line, later)
