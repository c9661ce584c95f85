"""What a check answers. Only `Proved` is truthy, so `assert check(...)` never passes on a doubt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from sail_core.theory.gat.syntax import Symbol
from sail_core.theory.state import require_count

STEPS = 200_000
"""The default bound on each search: about a second's work."""

Tables: TypeAlias = Mapping[tuple[Symbol, tuple[int, ...]], int]
"""A model on small numbers: each sort's size and each operation's value, by their arguments."""


@dataclass(frozen=True)
class Proved:
    """The claim holds."""

    def __str__(self) -> str:
        return "proved"


@dataclass(frozen=True, kw_only=True)
class Refuted:
    """The claim is false, and here is the witness."""

    reason: str
    assignment: Mapping[str, object] = field(default_factory=dict)
    """The variables' values at which it fails. Empty if the fault is in the syntax."""
    tables: Tables = field(default_factory=dict, repr=False)
    """The countermodel, if one had to be found. `Model.tabulated` turns it into a model."""

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.assignment.items())
        where = (f" at {values}" if values else "") + (" in a finite model" if self.tables else "")
        return f"refuted: {self.reason}{where}"


@dataclass(frozen=True, kw_only=True)
class Unknown:
    """Neither a proof nor a witness was found within the bound."""

    reason: str

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return f"unknown: {self.reason}"


Answer: TypeAlias = Proved | Refuted | Unknown


def all_of(answers: Iterable[Answer]) -> Answer:
    """The answer on a conjunction. It stops at a refutation, which outranks any doubt."""
    result: Answer = Proved()
    for answer in answers:
        if isinstance(answer, Refuted):
            return answer
        result = result and answer
    return result


def within(place: str, answer: Answer) -> Answer:
    """Say where an answer arose."""
    if isinstance(answer, Proved):
        return answer
    return replace(answer, reason=f"{place}: {answer.reason}")


class OutOfStepsError(Exception):
    """Unwinds a search to the check that started it, and never leaves the kernel."""


class Fuel:
    """The steps left to one search."""

    def __init__(self, steps: int) -> None:
        require_count("steps", steps)
        self._left = steps

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise OutOfStepsError
