"""Which messages to remove: one rule serves forgetting, edits and retention."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from sail_core.chat.message import require_name
from sail_core.errors import UsageError
from sail_core.rewards import Line


class Erasure(Struct, frozen=True, kw_only=True):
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


class Target(Struct, frozen=True, kw_only=True):
    """What a caller asked to have forgotten. Naming nothing must never mean everything."""

    author: str | None = None
    message: str | None = None
    room: str | None = None

    def __post_init__(self) -> None:
        named = {field: value for field, value in asdict(self).items() if value is not None}
        if not named:
            raise UsageError("say what to forget: an author, a message or a room")
        for field, value in named.items():
            require_name(field, value)
