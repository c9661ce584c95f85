"""What a tactic or a trigger may look at."""

from datetime import datetime

from msgspec import Struct

from sail_core.judge.facts import FactStore
from sail_core.rewards import Claim, Line, Signals


class Scene(Struct, frozen=True, kw_only=True):
    """One conversation of a room, at one moment."""

    now: datetime
    cue: Line | None
    """The message that set the role off. `None` when a turn is invited into an empty room."""
    lines: tuple[Line, ...]
    """Its latest messages, oldest first."""
    claims: tuple[Claim, ...]
    """The claims among them that no turn has been about, oldest first."""
    quoted: tuple[str, ...]
    """Ids of messages that recent turns were about."""
    facts: FactStore
    topic: str | None
    heard: int
    """How many messages people have sent in the room."""
    signals: Signals
    latched: str | None = None
    """An extension role's state when its trigger tripped. Read it with `Trigger.latched`."""

    def addresses_someone(self, line: Line) -> bool:
        """Whether a message is a remark to one person, or about one, and so not for quoting."""
        return line.to_bot or names_anyone(line, self.lines)


_PUNCTUATION = str.maketrans(dict.fromkeys(",:;.!?'’\"()", " "))


def names_anyone(line: Line, lines: tuple[Line, ...]) -> bool:
    """Whether a message mentions the author of any of these others."""
    if "@" in line.text:
        return True
    words = set(line.text.casefold().translate(_PUNCTUATION).split())
    # A one- or two-letter name cannot be told from a word or a symbol.
    return any(
        len(name := other.author.casefold().partition(" ")[0]) > 2
        and name in words
        and other.author != line.author
        for other in lines
    )
