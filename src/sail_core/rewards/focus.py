"""What a turn can be about. A tactic finds a focus, quotes it, and its proxy scores against it."""

from typing import Protocol

from msgspec import Struct

from sail_core.rewards.line import Line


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
    strength: int = 1
    """How clearly it takes a stand. Tactics prefer the strongest recent claim."""

    @property
    def sources(self) -> tuple[Line, ...]:
        return (self.line,)


class Thesis(Struct, frozen=True, kw_only=True):
    """What to explain or to test: someone's claim, or a topic where nobody has made one."""

    text: str | None = None
    topic: str | None = None
    sources: tuple[Line, ...] = ()

    @property
    def words(self) -> str:
        return self.text or self.topic or ""


class Recall(Struct, frozen=True, kw_only=True):
    """An earlier fact, split into the cue that the bot gives and the answer that it keeps back."""

    cue: str
    answer: str
    sources: tuple[Line, ...] = ()


class Feature(Struct, frozen=True, kw_only=True):
    """A point that much depends on, with the statement that contradicts it if there is one."""

    point: str
    rival: str | None = None
    sources: tuple[Line, ...] = ()


class Choice(Struct, frozen=True, kw_only=True):
    """Two positions on one matter."""

    first: str
    second: str
    sources: tuple[Line, ...] = ()


class Drift(Struct, frozen=True, kw_only=True):
    """What the room moved away from: the lesson's topic, or a question left unanswered."""

    topic: str | None = None
    question: str | None = None
    sources: tuple[Line, ...] = ()
