"""Readable names for people and rooms."""

from collections import Counter

from sail_core.adapters.chats.fields import Name, name


class Roster:
    """Gives each id one name for good, and never gives two ids the same one.

    A replay should show names and not ids, but two people called Alex are still two voices.
    """

    def __init__(self) -> None:
        self._names: dict[Name, str] = {}
        self._taken: set[str] = set()
        self._namesakes = Counter[str]()

    def call(self, id: Name, wish: Name | None = None) -> str:
        """The name of `id`. On first sight that is `wish`, or the id itself if there is none."""
        key = id if id in self._names else name(id)
        if key not in self._names:
            given = wanted = name(wish) or name(id)
            while given in self._taken:
                self._namesakes[wanted] += 1
                given = f"{wanted} ({self._namesakes[wanted] + 1})"
            self._taken.add(given)
            self._names[key] = given
        return self._names[key]
