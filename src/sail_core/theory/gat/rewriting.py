"""Proof by bounded rewriting, in an e-graph.

Every axiom is used in both directions, and a rewrite adds a term without dropping the old one,
so no orientation or confluence is assumed. Sorts are nodes too. An axiom fires only when each
variable of its context, seen in its sides or not, is matched by a term of the right sort. That
is what keeps `f = g` for parallel arrows from joining any others, and what makes it safe for
a sort to be empty.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from sail_core.theory.gat.answer import Fuel, OutOfStepsError
from sail_core.theory.gat.syntax import Context, Equation, Expr, Operation, Symbol, Var

_Node: TypeAlias = tuple[Symbol | Var, tuple[int, ...]]
_Match: TypeAlias = dict[Var, int]


def provable(axioms: Sequence[Equation], claim: Equation, fuel: Fuel) -> bool:
    """Whether rewriting joins the claim's sides. `False` says nothing about the claim."""
    graph = _EGraph(fuel)
    with suppress(OutOfStepsError):
        scope = graph.assume(claim.context)
        left, right = graph.add(claim.left, scope), graph.add(claim.right, scope)
        while graph.rewrite(axioms):
            if graph.find(left) == graph.find(right):
                return True
    return False


class _EGraph:
    """Classes of terms known to be equal, each named by a number."""

    def __init__(self, fuel: Fuel) -> None:
        self._fuel = fuel
        self._parent: list[int] = []
        self._classes: dict[_Node, int] = {}
        self._sorts: dict[int, int] = {}
        self._members: dict[tuple[int, Symbol | Var], list[tuple[int, ...]]] = {}

    def find(self, name: int) -> int:
        while self._parent[name] != name:
            self._parent[name] = self._parent[self._parent[name]]
            name = self._parent[name]
        return name

    def assume(self, context: Context) -> _Match:
        scope: _Match = {}
        for var in context:
            scope[var] = self._new((var, ()))
            self._sorts[scope[var]] = self.add(var.sort, scope)
        return scope

    def add(self, expr: Expr, scope: _Match) -> int:
        self._fuel.spend()
        if isinstance(expr, Var):
            return self.find(scope[expr])
        head, args = expr.head, tuple(self.add(arg, scope) for arg in expr.args)
        if (head, args) not in self._classes:
            name = self._new((head, args))
            if isinstance(head, Operation):
                self._sorts[name] = self.add(head.sort, dict(zip(head.context, args, strict=True)))
        return self.find(self._classes[head, args])

    def rewrite(self, axioms: Sequence[Equation]) -> bool:
        """Apply each axiom wherever it matches, and say whether anything was learned."""
        self._members = defaultdict(list)
        for (head, args), name in self._classes.items():
            self._members[name, head].append(args)
        instances = [
            (axiom, match)
            for axiom in axioms
            for side in (axiom.left, axiom.right)
            for name in self._sorts
            for partial in self._match(side, name, {})
            for match in self._complete(axiom.context, partial)
        ]
        size = len(self._parent)
        merged = [self._merge(self.add(a.left, m), self.add(a.right, m)) for a, m in instances]
        self._restore_congruence()
        return any(merged) or len(self._parent) > size

    def _new(self, node: _Node) -> int:
        self._classes[node] = name = len(self._parent)
        self._parent.append(name)
        return name

    def _merge(self, one: int, other: int) -> bool:
        older, newer = sorted((self.find(one), self.find(other)))
        self._parent[newer] = older
        return older != newer

    def _restore_congruence(self) -> None:
        changed = True
        while changed:
            changed = False
            stale, self._classes = self._classes, {}
            for (head, args), name in stale.items():
                self._fuel.spend()
                node = (head, tuple(map(self.find, args)))
                changed |= self._merge(self._classes.setdefault(node, self.find(name)), name)
        self._sorts = {self.find(name): self.find(sort) for name, sort in self._sorts.items()}

    def _match(self, pattern: Expr, name: int, match: _Match) -> Iterator[_Match]:
        self._fuel.spend()
        if not isinstance(pattern, Var):
            for args in self._members.get((name, pattern.head), ()):
                yield from self._match_all(pattern.args, args, match)
        elif match.get(pattern, name) == name:
            yield {**match, pattern: name}

    def _match_all(
        self, patterns: Sequence[Expr], names: Sequence[int], match: _Match
    ) -> Iterator[_Match]:
        if not patterns:
            yield match
            return
        for extended in self._match(patterns[0], names[0], match):
            yield from self._match_all(patterns[1:], names[1:], extended)

    def _complete(self, context: Context, match: _Match) -> Iterator[_Match]:
        """Extend a match to a whole context, last variable first, since a sort fixes the rest."""
        if not context:
            yield match
            return
        var = context[-1]
        for name in [match[var]] if var in match else self._sorts:
            for extended in self._match(var.sort, self._sorts[name], {**match, var: name}):
                yield from self._complete(context[:-1], extended)
