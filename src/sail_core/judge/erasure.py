"""Which messages to remove: one rule serves forgetting, edits and retention."""

from datetime import datetime

from msgspec import Struct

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
