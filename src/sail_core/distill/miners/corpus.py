"""Cards, and the connections that hold between them once every address is resolved."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from unicodedata import normalize

from sail_core.distill.miners.records import Card, Link, Mined, Skipped
from sail_core.errors import UsageError

UNTYPED = "linked"

UNDIRECTED = frozenset({"RELATED", "HELPFUL"})
"""Semble's two link types that read the same from either end."""

_FROM_THE_RESPONSE = frozenset({"SUPPORTS", "OPPOSES", "ADDRESSES", "SUPPLEMENT", "EXPLAINER"})
"""In "A supports B" the source is what responds. Every other link points at the response."""

_SEMBLE_TYPES = UNDIRECTED | _FROM_THE_RESPONSE | {"LEADS_TO"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Connection:
    """A typed link between two distinct cards."""

    source: Card
    target: Card
    type: str = UNTYPED

    def __post_init__(self) -> None:
        for end in (self.source, self.target):
            if not isinstance(end, Card):
                raise UsageError(f"a connection joins two cards, and {end!r} is not one")
        if self.source.record_uri == self.target.record_uri:
            raise UsageError(
                f"a self-link is no connection: both ends are {self.source.record_uri}"
            )

    @property
    def directed(self) -> bool:
        return self.type not in UNDIRECTED

    @property
    def exchange(self) -> tuple[Card, Card]:
        """The card that prompts and the card that responds, as a chat would order them."""
        if self.type in _FROM_THE_RESPONSE:
            return self.target, self.source
        return self.source, self.target


@dataclass(frozen=True, kw_only=True, slots=True)
class Corpus:
    """What Distill learns from. `Corpus.of` builds one from any miner's output."""

    cards: tuple[Card, ...]
    connections: tuple[Connection, ...]
    unlinked: tuple[tuple[Card, Card], ...] = ()
    """Pairs that were judged not to be connected. A curator records none."""
    skipped: tuple[Skipped, ...] = ()

    @classmethod
    def of(cls, mined: Iterable[Mined]) -> Corpus:
        """Resolve the links. A later card takes the place of an earlier one at its address."""
        cards: dict[str, Card] = {}
        links: list[Link] = []
        skipped: list[Skipped] = []
        for record in mined:
            if isinstance(record, Link):
                links.append(record)
            elif isinstance(record, Skipped):
                skipped.append(record)
            elif not record.text.strip():
                skipped.append(Skipped(cause="card with no text", where=record.record_uri))
            else:
                if record.record_uri in cards:
                    skipped.append(Skipped(cause="duplicate card", where=record.record_uri))
                cards[record.record_uri] = record

        connections: list[Connection] = []
        unlinked: list[tuple[Card, Card]] = []
        seen: set[tuple[object, ...]] = set()
        for link in links:
            kind, ends = _canonical(link.type), (link.source, link.target)
            key = (link.linked, kind, *(sorted(ends) if kind in UNDIRECTED else ends))
            if link.source == link.target:
                skipped.append(Skipped(cause="self-link", where=link.source))
            elif missing := [end for end in ends if end not in cards]:
                skipped.append(Skipped(cause="unresolved link", where=missing[0]))
            elif key in seen:
                skipped.append(Skipped(cause="duplicate link", where=" → ".join(ends)))
            elif link.linked:
                source, target = cards[link.source], cards[link.target]
                connections.append(Connection(source=source, target=target, type=kind))
            else:
                unlinked.append((cards[link.source], cards[link.target]))
            seen.add(key)
        return cls(
            cards=tuple(cards.values()),
            connections=tuple(connections),
            unlinked=tuple(unlinked),
            skipped=tuple(skipped),
        )

    def skips(self) -> dict[str, int]:
        """How many records were passed over, by cause, commonest first."""
        return dict(Counter(skip.cause for skip in self.skipped).most_common())

    def digest(self) -> str:
        """A SHA-256 of the linked and unlinked texts, whatever files they came from."""
        rows = [(c.source.text, c.target.text, c.type) for c in self.connections]
        rows += [(a.text, b.text, "") for a, b in self.unlinked]
        return sha256(json.dumps(sorted(rows)).encode()).hexdigest()


def _canonical(kind: str | None) -> str:
    """Semble's types however they were typed, and any other type as it is."""
    kind = (kind or "").strip()[:80].encode(errors="replace").decode()
    shouted = "_".join(normalize("NFKC", kind).upper().replace("-", " ").rstrip(".").split())
    return shouted if shouted in _SEMBLE_TYPES else kind or UNTYPED
