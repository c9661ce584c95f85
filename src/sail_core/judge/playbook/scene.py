"""What a tactic or a trigger may look at."""

import re
from datetime import datetime
from functools import cached_property

from msgspec import Struct

from sail_core.judge.playbook.facts import FactStore
from sail_core.rewards import Claim, Line, Signals


class Scene(Struct, frozen=True, kw_only=True, dict=True):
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
        return line.to_bot or names_anyone(line, self._people, self.signals)

    @cached_property
    def is_help_desk(self) -> bool:
        """Whether the latest messages are several private exchanges, and not one discussion."""
        return sum(map(self.addresses_someone, self.lines)) > max(1, len(self.lines) / 8)

    @cached_property
    def _people(self) -> dict[str, str]:
        return first_names(self.lines)


_WORD = re.compile(r"[^\s,:;.!?'’\"()]+")


def first_names(lines: tuple[Line, ...]) -> dict[str, str]:
    """What each of these lines' authors would be called in a message."""
    authors = {line.author for line in lines}
    return {author: author.casefold().partition(" ")[0] for author in authors}


def names_anyone(line: Line, people: dict[str, str], signals: Signals) -> bool:
    """Whether a message mentions any of these people, other than its author."""
    text = line.text.casefold()
    for author, name in people.items():
        # A name such as "A" or "The Doctor" cannot be told from a symbol or a plain word.
        suspect = name in text and author != line.author and len(name) > 2
        if suspect and name in _WORD.findall(text) and signals.terms(name):
            return True
    return "@" in text
