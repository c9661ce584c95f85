"""How a long run says where it has got to."""

from collections.abc import Callable
from typing import TypeAlias

Watcher: TypeAlias = Callable[[str, int, int], None]
"""Called with a stage's name, the pieces of it that are done, and their number."""


def unwatched(stage: str, done: int, total: int) -> None:
    """Tell nobody."""
