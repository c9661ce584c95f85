"""The owner's material: topics and their key points. It is the only answer key."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sail_core.chat.names import words_of
from sail_core.chat.reading import Reading
from sail_core.errors import UsageError

MAX_PART = 200
MAX_FACTS = 500


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A key point, such as "the Calvin cycle", "runs in", "the stroma". Recall hides the object."""

    subject: str
    predicate: str
    object: str
    topic: str | None = None
    """The name of the topic that it belongs to."""
    note: str | None = None
    """The line of the notes that it came from."""

    def __post_init__(self) -> None:
        for part in (self.subject, self.predicate, self.object):
            if not isinstance(part, str) or not 0 < len(part.strip()) <= MAX_PART:
                raise UsageError(f"each part of a fact must be text of 1 to {MAX_PART} characters")

    @property
    def cue(self) -> str:
        gap = "" if self.predicate in (":", "?") else " "
        return f"{self.subject}{gap}{self.predicate}"

    @property
    def sentence(self) -> str:
        return f"{self.cue} {self.object}"

    @property
    def line(self) -> str:
        """The whole point, as the notes have it."""
        return self.note or self.sentence


class Topic(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A heading of a course, or the topic in a room's settings."""

    name: str
    start: date | None = None
    end: date | None = None
    reading: Reading = Reading()
    """The judge fills this in."""


class Unused(Struct, frozen=True, kw_only=True):
    """A line of the notes that gave no key point."""

    file: str
    line: int
    text: str
    why: str


class Course(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a room is taught. Iterating over it gives its key points."""

    facts: tuple[Fact, ...] = ()
    topics: tuple[Topic, ...] = ()
    unused: tuple[Unused, ...] = ()
    """For the writer of the notes. A room does not keep these."""

    def __post_init__(self) -> None:
        if len(self.facts) > MAX_FACTS or not all(isinstance(f, Fact) for f in self.facts):
            raise UsageError(f"a room's key points must be at most {MAX_FACTS} Facts")

    def __iter__(self) -> Iterator[Fact]:
        return iter(self.facts)


class KeyPoint(Struct, frozen=True, kw_only=True):
    """A fact, with the readings of its sentence and of the part that recall hides."""

    fact: Fact
    reading: Reading = Reading()
    answer: Reading = Reading()


class Syllabus(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """A course as a room holds it, with readings."""

    points: tuple[KeyPoint, ...] = ()
    topics: tuple[Topic, ...] = ()

    @staticmethod
    def of(course: Course) -> "Syllabus":
        return Syllabus(points=tuple(KeyPoint(fact=f) for f in course), topics=course.topics)

    @property
    def course(self) -> Course:
        topics = tuple(replace(topic, reading=Reading()) for topic in self.topics)
        return Course(facts=tuple(point.fact for point in self.points), topics=topics)

    @cached_property
    def directions(self) -> NDArray[np.float32] | None:
        """Each point's vector as a row, if they all have one."""
        sizes = {len(point.reading.vector) for point in self.points}
        if len(sizes) != 1 or 0 in sizes:
            return None
        return np.stack([point.reading.direction for point in self.points])

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word in it. A name among them is that of someone who is studied."""
        texts = (*(t.name for t in self.topics), *(point.fact.line for point in self.points))
        return words_of(" ".join(texts))

    def texts(self) -> Iterator[tuple[str, Reading]]:
        """Each text that has a reading, with that reading."""
        yield from ((topic.name, topic.reading) for topic in self.topics)
        for point in self.points:
            yield from ((point.fact.sentence, point.reading), (point.fact.object, point.answer))

    def read(self, read: Callable[[str, Reading], Reading]) -> "Syllabus":
        """With each reading replaced by what `read` makes of the text and its old reading."""
        return Syllabus(
            points=tuple(
                KeyPoint(
                    fact=point.fact,
                    reading=read(point.fact.sentence, point.reading),
                    answer=read(point.fact.object, point.answer),
                )
                for point in self.points
            ),
            topics=tuple(replace(t, reading=read(t.name, t.reading)) for t in self.topics),
        )
