"""Stable pseudonyms for an export, which only the holder of a secret key can link to anyone."""

import hmac
import json
import re
from collections.abc import Collection
from typing import Any, BinaryIO

from sail_core.errors import UsageError

_SHORTEST_KEY, _LONGEST_KEY = 16, 4096

_IDS = {"room", "scope", "thread", "about", "message", "messages", "id", "author", "reply_to"}
"""The fields of events and lines that hold a chat service's own ids."""
_WORDS = {"text", "said", "draft"}
# Slack and Discord write a mention as <@id>, Matrix as @name:server, and the rest as @name.
_MENTION = re.compile(r"<@!?(\w+)(?:\|[^<>]*)?>|(?<!\w)(@[\w.=/+-]+:[\w.-]*\w)|(?<!\w)@(\w+)")


def pseudonym(key: bytes, id: str) -> str:
    """What an export with this key calls a person, room, thread or message."""
    if not isinstance(key, bytes) or not _SHORTEST_KEY <= len(key) <= _LONGEST_KEY:
        raise UsageError(
            f"a key must be {_SHORTEST_KEY} to {_LONGEST_KEY} secret bytes, "
            "such as `openssl rand -hex 32` prints"
        )
    return "p" + hmac.digest(key, id.encode(), "sha256")[:10].hex()


def read_key(file: BinaryIO) -> bytes:
    """A file's key. Space around it is dropped, since editors add and remove a last newline."""
    key = file.read(2 * _LONGEST_KEY).strip()
    pseudonym(key, "")  # Refuses a weak key before anything is written.
    return key


class Mask:
    """Puts pseudonyms into the records of an export."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def record(self, record: dict[str, Any]) -> Any:
        transcript = record.get("transcript", {})
        lines = (*transcript.get("context", ()), *transcript.get("replies", ()))
        return self._walk(record, None, {line["author"] for line in lines}, in_focus=False)

    def _walk(
        self, value: Any, field: str | None, people: Collection[str], *, in_focus: bool
    ) -> Any:
        """A focus is of any role's own type, so each string in one may be a name or hold some."""
        if isinstance(value, list):
            return [self._walk(each, field, people, in_focus=in_focus) for each in value]
        if isinstance(value, dict) and field == "foci" and not in_focus:
            return {
                arm: json.dumps(self._walk(json.loads(focus), None, people, in_focus=True))
                for arm, focus in value.items()
            }
        if isinstance(value, dict):
            return {k: self._walk(v, k, people, in_focus=in_focus) for k, v in value.items()}
        if not (isinstance(value, str) and value):
            return value
        if field in _IDS or (in_focus and field not in _WORDS and value in people):
            return pseudonym(self._key, value)
        return _MENTION.sub(self._mention, value) if in_focus or field in _WORDS else value

    def _mention(self, found: re.Match[str]) -> str:
        return f"@{pseudonym(self._key, found[1] or found[2] or found[3])}"
