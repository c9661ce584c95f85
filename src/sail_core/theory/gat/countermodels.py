"""Refutation: a search for a small model of the axioms in which a claim fails.

A table cell is filled with a guess when it is first read. When a rule fails, the search goes
back to the latest cell that this failure read (conflict-directed backjumping, Prosser 1993).
It succeeds only by passing the same exhaustive check as any other model.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from sail_core.theory.gat.answer import Fuel, OutOfStepsError, Refuted
from sail_core.theory.gat.semantics import Assignment, evaluate, fault, faults
from sail_core.theory.gat.syntax import Equation, Rule, Sort, Symbol, Var

_SIZES = (2, 3, 4)
_Cell: TypeAlias = tuple[Symbol | Var, tuple[int, ...]]


def countermodel(rules: Sequence[Rule], claim: Equation, fuel: Fuel) -> Refuted | None:
    """A refutation, if one with at most four elements in each sort is found in time."""
    with suppress(OutOfStepsError):
        for size in _SIZES:
            search = _Search(rules, claim, size, fuel)
            if search.run():
                return search.witness()
    return None


class _Search:
    def __init__(self, rules: Sequence[Rule], claim: Equation, size: int, fuel: Fuel) -> None:
        self._rules, self._claim, self._size, self._fuel = rules, claim, size, fuel
        self._cells: dict[_Cell, int] = {}
        self._untried: dict[_Cell, list[int]] = {}
        self._blame: dict[_Cell, set[_Cell]] = {}
        self._read: set[_Cell] = set()

    def run(self) -> bool:
        while self._fails():
            if not self._backjump():
                return False
        return True

    def witness(self) -> Refuted:
        return Refuted(
            reason=f"{self._claim.left} and {self._claim.right} differ",
            assignment={var.name: self._cells[var, ()] for var in self._claim.context},
            tables={(s, args): n for (s, args), n in self._cells.items() if not isinstance(s, Var)},
        )

    def _lookup(self, symbol: Symbol | Var, args: tuple[int, ...]) -> Any:
        cell, is_sort = (symbol, args), isinstance(symbol, Sort)
        self._read.add(cell)
        if cell not in self._cells:
            guesses = [*range(1, self._size + 1), 0] if is_sort else [*range(self._size)]
            self._cells[cell], *self._untried[cell] = guesses
            self._blame[cell] = set()
        return range(self._cells[cell]) if is_sort else self._cells[cell]

    def _fails(self) -> bool:
        """Whether the guesses fail. If so, `_read` is left with the cells that caused it."""
        self._fuel.spend()
        point: dict[Var, int] = {}
        for var in self._claim.context:
            point[var] = self._lookup(var, ())
            if not self._fits(var, point):
                self._read.update((seen, ()) for seen in point)
                return True
        self._read = {(var, ()) for var in point}
        if fault(self._lookup, self._claim, point) is None:
            return True
        for rule, assignment, _ in faults(self._lookup, self._rules, self._fuel):
            self._read = set()
            for var in rule.context:
                evaluate(self._lookup, var.sort, assignment)
            return fault(self._lookup, rule, assignment) is not None
        return False

    def _fits(self, var: Var, point: Assignment) -> bool:
        self._read = set()
        return point[var] in evaluate(self._lookup, var.sort, point)

    def _backjump(self) -> bool:
        """Change the latest guess that is to blame. False once no guess is left to change."""
        culprits = self._read
        while self._cells:
            cell, _ = self._cells.popitem()
            if cell in culprits:
                self._blame[cell] |= culprits - {cell}
                if self._untried[cell]:
                    self._cells[cell] = self._untried[cell].pop(0)
                    return True
                culprits = self._blame[cell]
        return False
