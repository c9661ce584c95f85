"""What is worth keeping for the teacher's digest once a message has scrolled out of its room."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import Enum

from msgspec import Struct

from sail_core.chat.line import Line
from sail_core.rewards.relations import answers, contradicts


class Matter(Enum):
    CONFUSION = "confusion"
    QUESTION = "question"
    DISPUTE = "dispute"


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
    reading = line.reading
    others = [each for each in later if each.author != line.author]
    if reading.confused:
        yield Note(room=room, matter=Matter.CONFUSION, lines=(line,))
    if reading.question and not any(answers(reading, each.reading) for each in others):
        yield Note(room=room, matter=Matter.QUESTION, lines=(line,))
    if reading.claim:
        for each in others:
            if each.reading.claim and contradicts(reading, each.reading):
                yield Note(room=room, matter=Matter.DISPUTE, lines=(line, each))
                break
