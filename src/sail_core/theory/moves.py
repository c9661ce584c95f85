"""The sorts Role, Arm(r : Role) and Move := Σ (r : Role) Arm(r).

The enums are plain `Enum`s: under `StrEnum`, same-valued arms of two fibers would be equal.
"""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, Protocol, TypeAlias, TypeVar

from sail_core.errors import UsageError

R_co = TypeVar("R_co", bound=Enum, covariant=True)
M_co = TypeVar("M_co", covariant=True)


class Role(Enum):
    """An asker asks and never answers. A driver steers the process."""

    ASKER = "asker"
    DISCOURSE_DRIVER = "discourseDriver"


class AskerArm(Enum):
    """Ways to ask, each a construct from the study of memory."""

    GENERATION_EFFECT = "generation-effect"
    """Asks people to explain a claim or a topic in their own words."""
    RETRIEVAL_PRACTICE = "retrieval-practice"
    """Asks people to recall a key point of the course."""
    METACOGNITIVE_CALIBRATION = "metacognitive-calibration"
    """Asks how sure people are of a claim, and why."""
    DESIRABLE_DIFFICULTY = "desirable-difficulty"
    """Asks for a hard case that would test a claim."""


class DiscourseArm(Enum):
    """Ways to steer: three of Wood, Bruner and Ross's (1976) scaffolding functions."""

    MARKING_CRITICAL_FEATURES = "marking-critical-features"
    """Points at the statement or disagreement on which much depends."""
    REDUCTION_IN_DEGREES_OF_FREEDOM = "reduction-in-degrees-of-freedom"
    """Narrows a dispute to a choice between two positions."""
    DIRECTION_MAINTENANCE = "direction-maintenance"
    """Brings the talk back to its topic, or to an open question."""


class AnyMove(Protocol):
    """A move of any theory: a hashable pair of enum members whose values are wire names."""

    @property
    def role(self) -> Enum: ...

    @property
    def arm(self) -> Enum: ...


class MoveOf(Protocol[R_co, M_co]):
    """A move of the class `M_co` whose role is `R_co`. From it a type checker learns both."""

    @property
    def role(self) -> R_co: ...

    @property  # type: ignore[misc]
    def __class__(self) -> type[M_co]: ...  # type: ignore[override]


@dataclass(frozen=True, kw_only=True, slots=True)
class AskerMove:
    """The asker, with one of its own arms."""

    role: Literal[Role.ASKER] = field(default=Role.ASKER, init=False)
    arm: AskerArm

    def __post_init__(self) -> None:
        _require_arm(self.arm, AskerArm)


@dataclass(frozen=True, kw_only=True, slots=True)
class DiscourseMove:
    """The discourse driver, with one of its own arms."""

    role: Literal[Role.DISCOURSE_DRIVER] = field(default=Role.DISCOURSE_DRIVER, init=False)
    arm: DiscourseArm

    def __post_init__(self) -> None:
        _require_arm(self.arm, DiscourseArm)


Move: TypeAlias = AskerMove | DiscourseMove


def wire(move: AnyMove) -> tuple[str, str]:
    """The names under which a move is stored and sent. `Theory.decode` is the inverse."""
    return move.role.value, move.arm.value


def _require_arm(arm: object, fiber: type[Enum]) -> None:
    if not isinstance(arm, fiber):
        raise UsageError(f"{arm!r} is not one of {', '.join(map(str, fiber))}")
