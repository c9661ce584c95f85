"""The sort RoomState, and the thresholds that guards compare it with."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, product

from sail_core.errors import UsageError


@dataclass(frozen=True, kw_only=True, slots=True)
class RoomState:
    """All that a guard may read. The counters count people's messages."""

    msgs_since_question: int = 0
    msgs_since_reply: int = 0
    asker_fire_count: int = 0
    """Includes the fire being decided, so the Nth asker fire is the first scheduled one."""
    triggered: frozenset[str] = frozenset()
    """Wire names of the extension roles whose trigger is latched."""

    def __post_init__(self) -> None:
        require_count("msgs_since_question", self.msgs_since_question)
        require_count("msgs_since_reply", self.msgs_since_reply)
        require_count("asker_fire_count", self.asker_fire_count)


@dataclass(frozen=True, kw_only=True, slots=True)
class Thresholds:
    """When each of SAIL's roles wants to speak."""

    ask_after_no_question: int = 6
    speak_every: int = 12
    desirable_difficulty_every: int = 4

    def __post_init__(self) -> None:
        require_count("ask_after_no_question", self.ask_after_no_question)
        require_count("speak_every", self.speak_every)
        require_count("desirable_difficulty_every", self.desirable_difficulty_every, least=1)


def require_count(name: str, value: object, *, least: int = 0) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise UsageError(f"{name} must be a whole number of at least {least}, not {value!r}")


SMALL_LIMITS = Thresholds(ask_after_no_question=2, speak_every=1, desirable_difficulty_every=2)
"""Thresholds that counters from 0 to 2 fall on both sides of."""


def state_grid(counts: Collection[int], triggers: Collection[str] = ()) -> list[RoomState]:
    """Every state with counters among `counts`, and with none, one or two triggers latched."""
    return [
        RoomState(
            msgs_since_question=question,
            msgs_since_reply=reply,
            asker_fire_count=fires,
            triggered=frozenset(latched),
        )
        for question, reply, fires in product(counts, repeat=3)
        for size in range(3)
        for latched in combinations(triggers, size)
    ]
