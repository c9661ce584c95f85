"""Which messages to remove: one rule serves forgetting, edits and retention."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

import msgspec

from sail_core.chat.line import Line
from sail_core.judge.engine.events import Transcript
from sail_core.judge.engine.notes import Note


class Erasure(msgspec.Struct, frozen=True, kw_only=True):
    """The messages that meet every condition that is set. With none set, all of them."""

    author: str | None = None
    message: str | None = None
    before: datetime | None = None

    def covers(self, line: Line) -> bool:
        return (
            self.author in (None, line.author)
            and self.message in (None, line.id)
            and (self.before is None or line.at < self.before)
        )

    def reaches(self, record: Transcript | Note) -> bool:
        """Whether a record must go. One with no lines holds only the bot's words, and just ages."""
        if self.author is None and self.message is None:
            return self.before is None or record.oldest < self.before
        return any(map(self.covers, record.lines))


def lines_in(stored: str) -> Iterator[Line]:
    """The lines anywhere inside some JSON, such as a focus or a trigger's state."""
    found: list[Line] = []

    def note(line: Line) -> Line:
        found.append(line)
        return line

    _changed(msgspec.json.decode(stored), note)
    return iter(found)


def with_lines(stored: str, change: Callable[[Line], Line]) -> str:
    """Some JSON with each line inside it changed."""
    changed = _changed(msgspec.json.decode(stored), change)
    return msgspec.json.encode(changed, order="deterministic").decode()


def _changed(value: Any, change: Callable[[Line], Line]) -> Any:
    if isinstance(value, dict) and value.keys() >= {"id", "author", "text", "at"}:
        return change(msgspec.convert(value, Line))
    if isinstance(value, dict):
        return {key: _changed(each, change) for key, each in value.items()}
    return [_changed(each, change) for each in value] if isinstance(value, list) else value
