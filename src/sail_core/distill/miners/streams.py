"""Folds AT Protocol events into the records that still stand.

Reads Jetstream in both of its versions, Tap, and what `com.atproto.repo.listRecords` returns.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Literal

from msgspec import Struct, ValidationError, convert

from sail_core.distill.miners.records import Skipped


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """A record of somebody's repository."""

    uri: str
    did: str
    collection: str
    value: Mapping[str, Any]


class _Commit(Struct, frozen=True, kw_only=True):
    did: str
    collection: str
    rkey: str
    operation: Literal["create", "update", "delete"]
    rev: str | None = None
    record: dict[str, Any] | None = None


class _Account(Struct, frozen=True, kw_only=True):
    did: str
    active: bool


def is_event(row: Mapping[str, Any]) -> bool:
    """Whether a JSON object is one that `Repositories.apply` reads."""
    return (
        {"did", "kind"} <= row.keys()
        or {"uri", "value"} <= row.keys()
        or "$type" in row
        or (row.get("type") in ("record", "identity", "user") and row["type"] in row)
    )


class Repositories:
    """The state that a run of events leaves. One of these takes all of a corpus's streams."""

    def __init__(self) -> None:
        self._latest: dict[str, _Commit] = {}
        self._seen: set[bytes] = set()
        self._inactive: set[str] = set()
        self._skipped: list[Skipped] = []

    def apply(self, row: Mapping[str, Any], where: str) -> None:
        try:
            event = _parse(row)
        except (ValidationError, KeyError, TypeError, ValueError):
            self._skipped.append(Skipped(cause="malformed record", where=where))
            return
        if isinstance(event, _Commit):
            self._commit(event, where)
        elif event is not None:
            (self._inactive.discard if event.active else self._inactive.add)(event.did)

    def records(self) -> Iterator[Record | Skipped]:
        yield from self._skipped
        for uri, commit in self._latest.items():
            if commit.record is None or commit.operation == "delete":
                yield Skipped(cause="deleted", where=uri)
            elif commit.did in self._inactive:
                yield Skipped(cause="account is gone", where=uri)
            else:
                did, collection = commit.did, commit.collection
                yield Record(uri=uri, did=did, collection=collection, value=commit.record)

    def _commit(self, commit: _Commit, where: str) -> None:
        # Delivery is at least once, and a create that comes again must not undo its delete.
        uri = f"at://{commit.did}/{commit.collection}/{commit.rkey}"
        digest = _digest([uri, commit.rev, commit.operation, commit.record])
        latest = self._latest.get(uri)
        if digest in self._seen:
            self._skipped.append(Skipped(cause="duplicate event", where=where))
        elif commit.record is None and commit.operation != "delete":
            self._skipped.append(Skipped(cause="malformed record", where=where))
        elif latest is not None and _is_stale(commit, latest):
            self._skipped.append(Skipped(cause="superseded event", where=where))
        else:
            self._latest[uri] = commit
        self._seen.add(digest)


def _digest(content: object) -> bytes:
    return blake2b(json.dumps(content, sort_keys=True).encode(), digest_size=16).digest()


def _is_stale(commit: _Commit, latest: _Commit) -> bool:
    """Revisions sort by time. A listing has none, so it never outranks a stream."""
    if commit.rev is None or latest.rev is None:
        return commit.rev is None and latest.rev is not None and commit.operation == "create"
    return (len(commit.rev), commit.rev) < (len(latest.rev), latest.rev)


def _parse(row: Mapping[str, Any]) -> _Commit | _Account | None:
    """A commit or an account's status, or `None` for an event that changes neither."""
    if "value" in row or ("$type" in row and "payload" not in row):
        # A record that was saved without its address can still be reached by its URL.
        uri = row.get("uri") or f"at:///{row['$type']}/{_digest(row).hex()}"
        did, collection, rkey = str(uri).removeprefix("at://").split("/")
        value = row.get("value", row)
        listed = {"did": did, "collection": collection, "rkey": rkey, "record": value}
        return convert(listed | {"operation": "create"}, _Commit)
    if "payload" in row:
        body = dict(row["payload"])
        kind = str(body["$type"]).rpartition("#")[2]
        body |= body.get("account", {})
    elif "kind" in row:
        kind = row["kind"]
        body = {"did": row["did"], **row.get(kind, {})}
    else:
        body = dict(row[row["type"]])
        kind = "commit" if row["type"] == "record" else "account"
        body |= {
            "operation": body.get("action"),
            "active": body.get("is_active", body.get("isActive", True)),
        }
    if kind == "commit":
        return convert(body, _Commit)
    return convert(body, _Account) if kind == "account" else None
