"""What the judge needs of a reader."""

from typing import Protocol, runtime_checkable

from sail_core.chat.reading import Reading


@runtime_checkable
class Reader(Protocol):
    """Turns a text into a `Reading`, the same way every time. Threads may share one."""

    @property
    def name(self) -> str:
        """Its name and version. Evidence is kept under it, so change it when readings change."""

    def read(self, text: str) -> Reading: ...
