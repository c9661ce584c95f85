"""The inputs of the step function that are the same from one step to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import blake2b
from numbers import Integral
from typing import Generic, TypeVar

from sail_core.bandit import Belief, Prior, Thompson, require_policy
from sail_core.bandit.protocol import Policy
from sail_core.chat.reading import Withheld
from sail_core.errors import UsageError
from sail_core.judge.engine.events import Key
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.settings import Settings, require_share, require_span
from sail_core.judge.playbook.playbook import Playbook
from sail_core.readers import Reader, default_reader
from sail_core.readers.screening import Veto, screen
from sail_core.theory import AnyMove, wire

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)

DEFAULT_POLICY = Thompson(floor=0.05)
DEFAULT_RETENTION = timedelta(days=30)
DEFAULT_SETTINGS = Settings()


def shared(room: str) -> str:
    """The default scope: all rooms learn together."""
    return ""


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[M_co]):
    """A playbook, and the options with which it is played. `Judge` documents each of them."""

    playbook: Playbook[M_co]
    seed: int
    reader: Reader = field(default_factory=default_reader)
    veto: Veto | None = None
    hold: float | None = None
    settings: Settings = DEFAULT_SETTINGS
    policy: Policy = DEFAULT_POLICY
    priors: Mapping[AnyMove, Prior] = field(default_factory=dict)
    scope: Callable[[str], str] = shared
    half_life: timedelta | None = None
    retention: timedelta = DEFAULT_RETENTION

    def __post_init__(self) -> None:
        for name, kind in (("playbook", Playbook), ("seed", Integral), ("reader", Reader)):
            if not isinstance(value := getattr(self, name), kind):
                raise UsageError(f"{value!r} cannot be a judge's {name}")
        if not (isinstance(self.reader.name, str) and self.reader.name):
            raise UsageError("a reader needs a name, since evidence is kept under it")
        if not callable(self.scope) or not (self.veto is None or callable(self.veto)):
            raise UsageError("scope and veto must be functions")
        self.require_settings(self.settings)
        require_policy(self.policy)
        require_share("hold", self.hold)
        for name, span in (("retention", self.retention), ("half_life", self.half_life)):
            if span is not None or name == "retention":
                require_span(name, span, most=timedelta(days=3650))
                if not span:
                    raise UsageError(f"{name} must be longer than zero")
        for move, prior in self.priors.items():
            if move not in self.playbook.tactics:
                raise UsageError(f"priors has {move!r}, which is not a move of this playbook")
            if not isinstance(prior, Prior):
                raise UsageError(f"the prior of {move.arm.value} must be a Prior, not {prior!r}")

    def require_settings(self, settings: object) -> None:
        """Refuse settings that this playbook cannot be played with."""
        if not isinstance(settings, Settings):
            raise UsageError(f"settings must be a Settings, not {settings!r}")
        known = [move.arm.value for move in self.playbook.theory.moves]
        if unknown := sorted(map(str, set(settings.arms or ()).difference(known))):
            raise UsageError(f"{', '.join(unknown)} is not one of the arms {', '.join(known)}")

    @property
    def half_life_seconds(self) -> float | None:
        return None if self.half_life is None else self.half_life.total_seconds()

    def settings_of(self, room: Room) -> Settings:
        return room.settings or self.settings

    def scope_of(self, room: str) -> str:
        if not isinstance(scope := self.scope(room), str):
            raise UsageError(f"scope must give a str, and gave {scope!r} for {room!r}")
        return scope

    def key(self, move: AnyMove) -> Key:
        """The role, arm and proxy under which a move's evidence is kept."""
        return *wire(move), self.playbook.tactics[move].proxy.key(self.reader.name)

    def random(self, stream: str, room: str, role: str, number: int) -> int:
        """64 bits that depend on nothing but these arguments and the seed, on any machine."""
        key = f"{self.seed}\0{stream}\0{role}\0{number}\0{room}".encode()
        return int.from_bytes(blake2b(key, digest_size=8).digest())

    def belief(self, learning: Learning, move: AnyMove, now: datetime) -> Belief:
        """What the policy knows of a move."""
        tally = learning.tally(self.key(move), now, self.half_life_seconds)
        return tally.belief(self.priors.get(move, Prior()), backgrounds=self.hold != 0)

    def passes(self, text: str) -> bool:
        """Whether the bot may say this. It runs the reader, so the step function never calls it."""
        # With a reader that cannot screen, no model is shown anyone's words in the first place.
        return screen(self.reader, self.veto, text).withheld in (None, Withheld.UNSCREENED)
