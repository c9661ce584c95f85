"""Finite models: a collection for each sort, and a Python function for each operation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sail_core.errors import UsageError
from sail_core.theory.gat.answer import (
    Answer,
    Fuel,
    OutOfStepsError,
    Proved,
    Refuted,
    Tables,
    Unknown,
)
from sail_core.theory.gat.semantics import Lookup, assignments, faults
from sail_core.theory.gat.syntax import Sort, Symbol
from sail_core.theory.gat.theory import GAT

_STEPS = 5_000_000


@dataclass(frozen=True)
class Model:
    """A meaning for each symbol of a theory. `check` says whether the rules hold of it."""

    gat: GAT
    lookup: Lookup

    @classmethod
    def of(cls, gat: GAT, meanings: Mapping[Symbol, Any]) -> Model:
        """Build a model from enums, or other iterables, and functions.

        A sort means its elements and a constant means its value. A symbol with parameters means
        a function from their values to one of those.
        """
        return cls(gat, _lookup(gat.symbols, meanings))

    @classmethod
    def tabulated(cls, gat: GAT, tables: Tables) -> Model:
        """The countermodel in a refutation. A sort that nothing had to read is empty."""

        def lookup(symbol: Symbol, args: tuple[int, ...]) -> Any:
            if isinstance(symbol, Sort):
                return tuple(range(tables.get((symbol, args), 0)))
            return tables.get((symbol, args))

        return cls(gat, lookup)

    def extend(self, gat: GAT, meanings: Mapping[Symbol, Any]) -> Model:
        """A model of a larger theory, given meanings for the symbols that it adds."""
        old = set(self.gat.symbols)
        added = _lookup([symbol for symbol in gat.symbols if symbol not in old], meanings)
        return Model(gat, lambda s, args: self.lookup(s, args) if s in old else added(s, args))

    def check(self, *, steps: int = _STEPS) -> Answer:
        """Try every operation and equation at every point."""
        try:
            for _, assignment, reason in faults(self.lookup, self.gat.rules, Fuel(steps)):
                named = {var.name: value for var, value in assignment.items()}
                return Refuted(reason=reason, assignment=named)
        except OutOfStepsError:
            return Unknown(reason=f"trying every point takes more than {steps:,} steps")
        return Proved()

    def apply(self, symbol: Symbol, *values: object) -> Any:
        """An operation's result or a sort's elements. Values that do not fit are refused."""
        if self.gat.named.get(symbol.name) != symbol:
            raise UsageError(f"{symbol.name} is not declared in {self.gat.name}")
        if len(values) != len(symbol.params):
            wanted = len(symbol.params)
            raise UsageError(f"{symbol.name} takes {wanted} arguments, not {len(values)}")
        fixed = dict(zip(symbol.params, values, strict=True))
        try:
            results = [
                self.lookup(symbol, tuple(assignment[var] for var in symbol.context))
                for assignment in assignments(self.lookup, symbol.context, fixed, Fuel(_STEPS))
            ]
        except OutOfStepsError:
            raise UsageError(f"{symbol.name} has too many implicit arguments to try") from None
        if not results:
            sorts = ", ".join(f"{param} : {param.sort}" for param in symbol.params)
            raise UsageError(f"{symbol.name} takes {sorts}, which {values} do not fit")
        if any(result != results[0] for result in results):
            raise UsageError(f"{values} fit {symbol.name} in several ways, with different results")
        return results[0]


def _lookup(symbols: Sequence[Symbol], meanings: Mapping[Symbol, Any]) -> Lookup:
    if missing := [symbol.name for symbol in symbols if symbol not in meanings]:
        raise UsageError(f"the model has no meaning for {', '.join(missing)}")
    if stray := meanings.keys() - set(symbols):
        raise UsageError(f"the model has no place for {', '.join(sorted(s.name for s in stray))}")
    functions = {symbol: _function(symbol, meanings[symbol]) for symbol in symbols}
    return lambda symbol, args: functions[symbol](args)


def _function(symbol: Symbol, meaning: Any) -> Callable[[Sequence[Any]], Any]:
    if not symbol.params:
        value = tuple(meaning) if isinstance(symbol, Sort) else meaning
        return lambda args: value
    if not callable(meaning):
        raise UsageError(f"{symbol.name} has parameters, so its meaning must be a function")
    function = symbol.spread(meaning)
    return (lambda args: tuple(function(args))) if isinstance(symbol, Sort) else function
