"""A playbook pairs a theory with a tactic for each of its moves."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from inspect import get_annotations
from typing import Any, Generic, TypeVar

from sail_core.errors import UsageError
from sail_core.judge.playbook.phrasing import Phrasing
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.trigger import Trigger
from sail_core.rewards import Focus, Proxy
from sail_core.theory import AnyMove, Fiber, Place, Theory, wire

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)
N = TypeVar("N", bound=AnyMove)
F = TypeVar("F", bound=Focus)


@dataclass(frozen=True, kw_only=True)
class Tactic:
    """How to play one move. Build it with `tactic`, which checks that the parts agree."""

    find: Callable[[Scene], Focus | None]
    phrasing: Phrasing
    proxy: Proxy[Any]
    cites: bool
    """Whether `Turn.about` may point to the focus. It must not if that gives an answer away."""
    mark: Callable[[Any], str | None] | None = None
    """Names the owner's point that a focus is about, for `Scene.raised`. It must quote no chat."""
    secret: Callable[[Any], str | None] | None = None
    """The part of a focus that the bot must not give away."""


def tactic(
    *,
    find: Callable[[Scene], F | None],
    phrasing: Phrasing,
    proxy: Proxy[F],
    cites: bool = True,
    mark: Callable[[F], str | None] | None = None,
    secret: Callable[[F], str | None] | None = None,
) -> Tactic:
    """Pair a way to find a focus with the words for it and a proxy for that type of focus."""
    known = {name for cls in proxy.focus.__mro__ for name in (*get_annotations(cls), *vars(cls))}
    for field in sorted(phrasing.fields):
        if field.partition(".")[0] not in known:
            raise UsageError(f"a template uses {{{field}}}, which {proxy.focus.__name__} lacks")
    return Tactic(find=find, phrasing=phrasing, proxy=proxy, cites=cites, mark=mark, secret=secret)


@dataclass(frozen=True, kw_only=True)
class Extension(Generic[M_co]):
    """A new role: its moves, when it wants to speak, and how."""

    fiber: Fiber[M_co]
    trigger: Trigger[Any]
    tactics: Callable[[M_co], Tactic]
    place: Place
    """Whether it goes "over" the existing roles when both want to speak, or "under" them."""


class Playbook(Generic[M_co]):
    """What a judge plays. Write `tactics` as a `match`, so that a forgotten arm is a type error."""

    def __init__(
        self,
        theory: Theory[M_co],
        tactics: Callable[[M_co], Tactic],
        *,
        triggers: Mapping[str, Trigger[Any]] | None = None,
    ) -> None:
        self.theory = theory
        self.triggers: Mapping[str, Trigger[Any]] = dict(triggers or {})
        self.tactics: Mapping[AnyMove, Tactic] = {move: tactics(move) for move in theory.moves}
        for move, found in self.tactics.items():
            if not all(isinstance(name, str) for name in wire(move)):
                raise UsageError(f"the enums of {move!r} need strings as values, for wire names")
            if not isinstance(found, Tactic):
                raise UsageError(f"{'/'.join(wire(move))} has no tactic")
        if strangers := self.triggers.keys() - {fiber.role.value for fiber in theory.fibers}:
            raise UsageError(f"{', '.join(sorted(strangers))} has a trigger, but is not a role")

    def __repr__(self) -> str:
        roles = ", ".join(fiber.role.value for fiber in self.theory.fibers)
        return f"<Playbook {self.theory.name}: {roles}>"

    def extend(self, extension: Extension[N]) -> Playbook[M_co | N]:
        """This playbook with one more role. What its other roles have learned still applies."""
        tactics = dict(self.tactics)
        tactics.update((move, extension.tactics(move)) for move in extension.fiber.moves)
        return Playbook(
            self.theory.extend(extension.fiber, place=extension.place),
            lambda move: tactics[move],
            triggers={**self.triggers, extension.fiber.role.value: extension.trigger},
        )

    def with_hints(self, hint: Callable[[M_co], object]) -> Playbook[M_co]:
        """The same playbook, with each move's hint, if it has one, added to `turn.prompt`."""

        tactics = dict(self.tactics)
        for move in self.theory.moves:
            if (found := hint(move)) is not None:
                old = tactics[move].phrasing
                hinted = replace(old, instruction=f"{old.instruction} {found}")
                tactics[move] = replace(tactics[move], phrasing=hinted)
        return Playbook(self.theory, tactics.__getitem__, triggers=self.triggers)
