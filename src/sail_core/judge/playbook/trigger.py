"""An extension role's own state, and the guard on it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields, is_dataclass
from datetime import timedelta
from typing import Generic, TypeVar

import msgspec

from sail_core.errors import UsageError
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.settings import require_span
from sail_core.judge.playbook.scene import Scene
from sail_core.rewards import Line

S = TypeVar("S")


@dataclass(frozen=True, kw_only=True)
class Trigger(Generic[S]):
    """A small state machine that each room runs on its messages.

    The state is a number, a string, or a frozen dataclass or Struct that msgspec can store. Keep
    it bounded. When the guard holds, the role is latched until it fires or `expires` has passed.
    """

    initial: S
    advance: Callable[[S, Line, Scene], S]
    guard: Callable[[S], bool]
    expires: timedelta = timedelta(minutes=10)
    fired: Callable[[S], S] | None = None
    """The state after the role has fired, if that changes it."""
    erase: Callable[[S, Erasure], S] | None = None
    """Removes what came from erased messages. By default a state with text in it starts again."""

    def __post_init__(self) -> None:
        require_span("expires", self.expires)
        try:
            survives = self.load(self.dump(self.initial)) == self.initial
        except (TypeError, msgspec.MsgspecError) as error:
            raise UsageError(f"a trigger's state must be storable as JSON: {error}") from error
        if not survives or isinstance(self.initial, list | tuple | dict | set | frozenset):
            raise UsageError("a trigger's state must keep its type in JSON: wrap it in a dataclass")

    def latched(self, scene: Scene) -> S:
        """In this role's tactics, the state as it was when the guard held."""
        return self.load(scene.latched)

    def dump(self, state: S) -> str:
        return msgspec.json.encode(state, order="deterministic").decode()

    def load(self, stored: str | None) -> S:
        if stored is None:
            return self.initial
        try:
            return msgspec.json.decode(stored, type=type(self.initial))
        except msgspec.ValidationError as error:
            raise UsageError(
                f"a trigger's stored state no longer fits {type(self.initial).__name__} ({error}); "
                "forget(room=...) would start it again"
            ) from error

    def erased(self, stored: str, erasure: Erasure) -> str:
        state = self.load(stored)
        if self.erase is not None:
            return self.dump(self.erase(state, erasure))
        return self.dump(self.initial) if _has_text(state) else stored


def _has_text(value: object) -> bool:
    if isinstance(value, str | bytes):
        return bool(value)
    if isinstance(value, msgspec.Struct):
        return _has_text(msgspec.structs.astuple(value))
    if is_dataclass(value):
        return _has_text([getattr(value, field.name) for field in fields(value)])
    if isinstance(value, Mapping):
        return _has_text(list(value.items()))
    return isinstance(value, Collection) and any(map(_has_text, value))
