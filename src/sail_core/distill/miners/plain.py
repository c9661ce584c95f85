"""Plain JSON: cards, links, deletions, and labelled pairs of texts."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC
from hashlib import blake2b
from typing import Any

from msgspec import Struct, convert

from sail_core.adapters.chats.fields import Name, name, text
from sail_core.adapters.chats.times import instant
from sail_core.distill.miners.records import Card, Link, Mined, Skipped

_PAIR = frozenset({"a", "b"})


class _Card(Struct):
    record_uri: Name
    text: str | None = None
    did: Name | None = None
    collection: Name | None = None
    observed_at: str | float | None = None
    deleted: bool = False


class _Link(Struct):
    source: Name
    target: Name
    type: str | None = None
    deleted: bool = False


class _Pair(Struct):
    a: str
    b: str
    linked: bool | float
    group: Name | None = None
    type: Name | None = None


def is_plain(row: Mapping[str, Any]) -> bool:
    """Whether a JSON object is one that `PlainRecords.apply` reads."""
    return "record_uri" in row or {"source", "target"} <= row.keys() or not _PAIR.isdisjoint(row)


class PlainRecords:
    """The cards and links that stand after every line so far."""

    def __init__(self) -> None:
        self._cards: dict[str, Card] = {}
        self._links: dict[tuple[str, str], list[Link]] = {}
        self._skipped: list[Skipped] = []

    def apply(self, row: Mapping[str, Any], where: str) -> None:
        if "record_uri" in row:
            self._card(convert(row, _Card, strict=False), where)
        elif not _PAIR.isdisjoint(row):
            self._pair(convert(row, _Pair, strict=False))
        else:
            self._link(convert(row, _Link, strict=False), where)

    def mined(self) -> Iterator[Mined]:
        yield from self._skipped
        yield from self._cards.values()
        for links in self._links.values():
            yield from links

    def _card(self, row: _Card, where: str) -> None:
        uri = name(row.record_uri)
        if self._cards.pop(uri, None) or row.deleted:
            cause = "deleted" if row.deleted else "duplicate card"
            self._skipped.append(Skipped(cause=cause, where=where))
        if not row.deleted:
            self._cards[uri] = Card(
                did=name(row.did),
                collection=name(row.collection),
                record_uri=uri,
                observed_at=instant(row.observed_at, UTC) if row.observed_at else None,
                text=text(row.text),
            )

    def _link(self, row: _Link, where: str) -> None:
        source, target = name(row.source), name(row.target)
        links = self._links.setdefault((source, target), [])
        if row.deleted:
            links[:] = [link for link in links if row.type not in (None, link.type)]
            self._skipped.append(Skipped(cause="deleted", where=where))
        else:
            links.append(Link(source=source, target=target, type=row.type))

    def _pair(self, row: _Pair) -> None:
        if row.linked not in (0, 1):
            raise ValueError(f"linked must be 1 or 0, not {row.linked}")
        source, target = (self._quoted(name(row.group), text(end)) for end in (row.a, row.b))
        link = Link(source=source, target=target, type=name(row.type), linked=bool(row.linked))
        self._links.setdefault((source, target), []).append(link)

    def _quoted(self, group: str, text: str) -> str:
        """The address of the one card for this text in this group."""
        uri = "text:" + blake2b(json.dumps([group, text]).encode(), digest_size=10).hexdigest()
        card = Card(did="", collection=group, record_uri=uri, observed_at=None, text=text)
        self._cards.setdefault(uri, card)
        return uri
