"""A room's small store of facts, which retrieval practice and the driver draw on."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from sail_core.judge.playbook.phrasing import quote
from sail_core.rewards import Fact, Line, Signals

Extractor: TypeAlias = Callable[[str], Iterable[Fact]]
"""Finds the facts in a message's text. The judge fills in their source."""

MAX_HEARD = 24
MAX_TAUGHT = 100
_OPENING_WORDS = 3


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A fact, and how it stands in its room."""

    fact: Fact
    matter: str
    """The terms of its subject. Facts on one matter can agree or contradict."""
    heard: int
    """The room's message count when it was last stated or brought up by the bot."""
    raised: bool = False
    """The bot has brought it up."""


class FactStore(Struct, frozen=True):
    """The latest facts that people stated and the lesson's key points, oldest first."""

    entries: tuple[Entry, ...] = ()

    def __iter__(self) -> Iterator[Fact]:
        return (entry.fact for entry in self.entries)

    def add(self, fact: Fact, heard: int, signals: Signals) -> "FactStore":
        """Record a fact. A restatement refreshes the old one; a contradiction disputes both."""
        matter = " ".join(sorted(signals.terms(fact.subject))) or fact.subject.casefold()
        entries = []
        known = False
        for entry in self.entries:
            if entry.matter == matter and _contradicts(entry.fact, fact, signals):
                fact = replace(fact, disputed=True)
                entry = replace(entry, fact=replace(entry.fact, disputed=True), raised=False)
            elif entry.matter == matter and _restates(entry.fact, fact, signals):
                if fact.source is None:  # A key point outlives the message that first said it.
                    continue
                known = True
                entry = replace(entry, heard=heard)
            entries.append(entry)
        if not known:
            entries.append(Entry(fact=fact, matter=matter, heard=heard))
        kin = [entry for entry in entries if (entry.fact.source is None) == (fact.source is None)]
        full = len(kin) > (MAX_TAUGHT if fact.source is None else MAX_HEARD)
        return FactStore(tuple(entries))._dropping(kin[:1] if full else [], signals)

    def disputes(self, signals: Signals) -> Iterator[tuple[Entry, Entry]]:
        """Each earlier and later fact that contradict each other, latest first."""
        disputed = [entry for entry in self.entries if entry.fact.disputed]
        while disputed:
            later = disputed.pop()
            for earlier in reversed(disputed):
                if earlier.matter == later.matter and _contradicts(
                    earlier.fact, later.fact, signals
                ):
                    yield earlier, later

    def raised(self, text: str, heard: int) -> "FactStore":
        """Note that a turn brought up the facts whose openings this text quotes."""
        return FactStore(
            tuple(
                replace(entry, heard=heard, raised=True) if _opening(entry.fact) in text else entry
                for entry in self.entries
            )
        )

    def without(self, erased: Callable[[Line], bool], signals: Signals) -> "FactStore":
        gone = [entry for entry in self.entries if any(map(erased, entry.fact.sources))]
        return self._dropping(gone, signals)

    def _dropping(self, gone: list[Entry], signals: Signals) -> "FactStore":
        """A dispute ends when one side of it goes."""
        if not gone:
            return self
        rest = FactStore(tuple(entry for entry in self.entries if entry not in gone))
        if not any(entry.fact.disputed for entry in gone):
            return rest
        before = [entry for pair in self.disputes(signals) for entry in pair]
        standing = [entry for pair in rest.disputes(signals) for entry in pair]
        return FactStore(
            tuple(
                replace(entry, fact=replace(entry.fact, disputed=False))
                if entry in before and entry not in standing
                else entry
                for entry in rest.entries
            )
        )


def _opening(fact: Fact) -> str:
    return quote(f"{fact.subject} {fact.predicate}")


def _restates(old: Fact, new: Fact, signals: Signals) -> bool:
    alike = old.negated == new.negated and _same_predicate(old, new, signals)
    return alike and _same_object(old, new, signals)


def _same_predicate(old: Fact, new: Fact, signals: Signals) -> bool:
    return signals.terms(old.predicate) == signals.terms(new.predicate)


def _same_object(old: Fact, new: Fact, signals: Signals) -> bool:
    before, after = signals.terms(old.object), signals.terms(new.object)
    return bool(before and after) and (before <= after or after <= before)


def _contradicts(old: Fact, new: Fact, signals: Signals) -> bool:
    """One denies the other, or the two give rival values.

    Different objects alone are no conflict, as a thing can be both small and fast. They are
    rivals when both are figures, or when the later message opens with an objection.
    """
    if not _same_predicate(old, new, signals):
        return False
    if old.negated or new.negated:
        return old.negated != new.negated and _same_object(old, new, signals)
    if _same_object(old, new, signals):
        return False
    before, after = signals.terms(old.object), signals.terms(new.object)
    figures = all(any(map(str.isdigit, "".join(side))) for side in (before - after, after - before))
    openings = (" ".join(line.text.split()[:_OPENING_WORDS]) for line in new.sources)
    return figures or any(map(signals.contests, openings))
