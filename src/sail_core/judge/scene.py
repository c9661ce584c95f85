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
        return line.to_bot or names_anyone(line, self.lines, self.signals)


_PUNCTUATION = str.maketrans(dict.fromkeys(",:;.!?'’\"()", " "))


def names_anyone(line: Line, lines: tuple[Line, ...], signals: Signals) -> bool:
    """Whether a message mentions, by first name, the author of any of these others."""
    if "@" in line.text:
        return True
    others = {other.author for other in lines} - {line.author}
    names = {author.casefold().partition(" ")[0] for author in others}
    named = names.intersection(line.text.casefold().translate(_PUNCTUATION).split())
    # A name such as "A" or "The Doctor" cannot be told from a symbol or a plain word.
    return any(len(name) > 2 and signals.terms(name) for name in named)
