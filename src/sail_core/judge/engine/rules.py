"""The fixed inputs of the step function, and its output."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import blake2b
from numbers import Integral
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sail_core.bandit import Belief, Policy, Prior, Thompson
from sail_core.bandit.policies import require_policy
from sail_core.errors import UsageError
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Event, Transcript
from sail_core.judge.engine.learning import Learning, Tally, learn
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.settings import Settings, require_span
from sail_core.judge.engine.turn import Turn
from sail_core.judge.playbook.playbook import Playbook
from sail_core.theory import AnyMove

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)

DEFAULT_HOLD = 0.1
DEFAULT_POLICY = Thompson(floor=0.05)
DEFAULT_RETENTION = timedelta(days=30)
DEFAULT_SETTINGS = Settings()


def shared(room: str) -> str:
    """The default scope: all rooms learn together."""
    return ""


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[M_co]):
    """All that is the same from one step to the next. `Judge` documents each field."""

    playbook: Playbook[M_co]
    seed: int
    hold: float = DEFAULT_HOLD
    settings: Settings = DEFAULT_SETTINGS
    policy: Policy = DEFAULT_POLICY
    priors: Mapping[AnyMove, Prior] = field(default_factory=dict)
    scope: Callable[[str], str] = shared
    half_life: timedelta | None = None
    retention: timedelta = DEFAULT_RETENTION

    def __post_init__(self) -> None:
        for name, kind in (("playbook", Playbook), ("seed", Integral), ("settings", Settings)):
            if not isinstance(value := getattr(self, name), kind):
                raise UsageError(f"{value!r} cannot be a judge's {name}")
        require_policy(self.policy)
        if not isinstance(self.hold, int | float) or not 0 <= self.hold <= 1:
            raise UsageError(f"hold must be a probability between 0 and 1, not {self.hold!r}")
        for name, span in (("retention", self.retention), ("half_life", self.half_life)):
            if span is not None:
                require_span(name, span, most=timedelta(days=3650))
                if not span:
                    raise UsageError(f"{name} must be longer than zero")
        for move in self.priors:
            if move not in self.playbook.tactics:
                raise UsageError(f"priors has {move!r}, which is not a move of this playbook")

    @property
    def half_life_seconds(self) -> float | None:
        return None if self.half_life is None else self.half_life.total_seconds()

    @property
    def sweep_interval(self) -> timedelta:
        """How often a room is searched for old text: daily, at the default retention."""
        return self.retention / 30

    def random(self, stream: str, room: str, role: str, number: int) -> int:
        """64 bits that depend on nothing but these arguments and the seed, on any machine."""
        key = f"{self.seed}\0{stream}\0{role}\0{number}\0{room}".encode()
        return int.from_bytes(blake2b(key, digest_size=8).digest())

    def belief(self, learning: Learning, move: AnyMove, now: datetime) -> Belief:
        """What the policy knows of a move."""
        tally = learning.get(self.playbook.key(move), Tally()).aged(now, self.half_life_seconds)
        return tally.belief(self.priors.get(move, Prior()), backgrounds=self.hold > 0)


class Step(Struct, Generic[M_co], frozen=True):
    """The next state of a room and of its scope, and all that happened on the way."""

    room: Room
    learning: Learning
    events: tuple[Event, ...] = ()
    turn: Turn[M_co] | None = None
    """Set for a held turn too, whose `fired.held` says that it must not be posted."""
    transcripts: tuple[Transcript, ...] = ()
    erasures: tuple[Erasure, ...] = ()
    """The store must drop each of this room's transcripts that has a line that these cover."""

    def with_room(self, **changes: object) -> "Step[M_co]":
        return replace(self, room=replace(self.room, **changes))

    def record(self, rules: Rules[AnyMove], event: Event) -> "Step[M_co]":
        """Log an event. Learning changes in no other way."""
        learning = learn(self.learning, event, rules.half_life_seconds)
        return replace(self, learning=learning, events=(*self.events, event))
