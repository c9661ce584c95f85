"""What a turn can be about. A tactic finds a focus, quotes it, and its proxy scores against it."""

from typing import Protocol

from msgspec import Struct

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading


class Focus(Protocol):
    """Any record that msgspec can store and that names the messages it draws on."""

    @property
    def sources(self) -> tuple[Line, ...]:
        """Every message whose words it holds, so that erasing one erases the focus too.

        The turn is about the first.
        """


class Claim(Struct, frozen=True, kw_only=True):
    """A whole, contestable statement that someone made to the group."""

    text: str
    line: Line

    @property
    def sources(self) -> tuple[Line, ...]:
        return (self.line,)


class Thesis(Struct, frozen=True, kw_only=True):
    """What to explain or to test: someone's claim, or a topic where nobody has made one."""

    text: str | None = None
    topic: str | None = None
    reading: Reading = Reading()
    """Of the topic. A claim's reading is on its line, in `sources`."""
    sources: tuple[Line, ...] = ()

    @property
    def words(self) -> str:
        return self.text or self.topic or ""


class Recall(Struct, frozen=True, kw_only=True):
    """A key point, split into the cue that the bot gives and the answer that it keeps back."""

    cue: str
    answer: str
    note: str = ""
    """The whole line of the owner's notes."""
    topic: str | None = None
    """The heading that it stands under, unless that would give the answer away."""
    reading: Reading = Reading()
    """Of the cue and the answer together."""
    answer_reading: Reading = Reading()
    sources: tuple[Line, ...] = ()


class Feature(Struct, frozen=True, kw_only=True):
    """A point that much depends on, with the statement that contradicts it if there is one."""

    point: str
    rival: str | None = None
    sources: tuple[Line, ...] = ()


class Choice(Struct, frozen=True, kw_only=True):
    """Two positions on one matter. `sources` has the line of `second`, then that of `first`."""

    first: str
    second: str
    sources: tuple[Line, ...] = ()


class Drift(Struct, frozen=True, kw_only=True):
    """What the room moved away from: the lesson's topic, or a question left unanswered."""

    topic: str | None = None
    question: str | None = None
    points: tuple[str, ...] = ()
    """The sentences of the topic's key points."""
    readings: tuple[Reading, ...] = ()
    """Of the topic and then of its `points`. A question's reading is on its line, in `sources`."""
    sources: tuple[Line, ...] = ()
