"""Terms, sort expressions, and the three kinds of rule.

A variable carries its sort, so a context is never written out: it is the variables in sight,
with those that their sorts mention. A symbol's context may hold more than its parameters, as
`compose(f, g)` also depends on three objects. These implicit arguments are read off the sorts of
the explicit ones and stored in the term, so the rest of the kernel has nothing to infer.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from sail_core.errors import UsageError

T = TypeVar("T")
S = TypeVar("S", bound="_Symbol")


@dataclass(frozen=True, repr=False)
class Var:
    """A variable of a sort."""

    name: str
    sort: SortExpr = field(hash=False)

    def __post_init__(self) -> None:
        _require(self.name, str, "a variable's name")
        _require(self.sort, SortExpr, f"the sort of {self.name}")

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class _Application(Generic[S]):
    head: S
    args: tuple[Term, ...]
    """One term for each variable of the head's context, the implicit ones included."""

    def __post_init__(self) -> None:
        _require_shapes(self.head, self.head.context, self.args)

    @property
    def binding(self) -> dict[Var, Term]:
        return dict(zip(self.head.context, self.args, strict=True))

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self.head.explicit(self.args)))
        return f"{self.head.name}({shown})" if shown else self.head.name


class SortExpr(_Application["Sort"]):
    """A sort applied to terms, such as `Hom(a, b)`."""


class App(_Application["Operation"]):
    """An operation applied to terms. Whether their sorts' indices agree is for `GAT.check`."""

    @cached_property
    def sort(self) -> SortExpr:
        return substitute_sort(self.head.sort, self.binding)


Term: TypeAlias = Var | App
Expr: TypeAlias = Var | App | SortExpr
Context: TypeAlias = tuple[Var, ...]


@dataclass(frozen=True)
class _Symbol:
    name: str
    params: tuple[Var, ...] = field(default=(), hash=False)

    def __post_init__(self) -> None:
        _require(self.name, str, "a symbol's name")
        _require(self.params, tuple, f"the parameters of {self.name}")
        for param in self.params:
            _require(param, Var, f"a parameter of {self.name}")
        if len(set(self.params)) < len(self.params):
            raise UsageError(f"{self.name} has a parameter twice")
        inferred = self._infer(self.params)
        if lost := [var for var in self.context if var not in inferred]:
            raise UsageError(f"{self.name} cannot infer {lost[0]}; make it a parameter")

    @cached_property
    def context(self) -> Context:
        return context_of(*self.params)

    def explicit(self, args: Sequence[T]) -> list[T]:
        """Of values for the whole context, those for the parameters."""
        return [args[self.context.index(param)] for param in self.params]

    def spread(self, function: Callable[..., T]) -> Callable[[Sequence[Any]], T]:
        """Call `function` with the parameters, and the implicit ones that it takes by keyword."""
        wanted = inspect.getfullargspec(function).kwonlyargs if inspect.isfunction(function) else []
        positions = self.explicit(range(len(self.context)))
        keywords = {var.name: i for i, var in enumerate(self.context) if var.name in wanted}
        return lambda args: function(
            *(args[i] for i in positions), **{name: args[i] for name, i in keywords.items()}
        )

    def _infer(self, args: Sequence[Term]) -> dict[Var, Term]:
        _require_shapes(self, self.params, args)
        binding = dict(zip(self.params, args, strict=True))
        known = list(self.params)
        for var in known:
            for index, actual in zip(var.sort.args, binding[var].sort.args, strict=True):
                if isinstance(index, Var) and index not in binding:
                    binding[index] = actual
                    known.append(index)
        return binding

    def _elaborate(self, args: Sequence[Term]) -> tuple[Term, ...]:
        binding = self._infer(args)
        return tuple(binding[var] for var in self.context)


class Sort(_Symbol):
    """Declares a sort, which may depend on terms. Call it to get a `SortExpr`."""

    def __call__(self, *args: Term) -> SortExpr:
        return SortExpr(self, self._elaborate(args))


@dataclass(frozen=True)
class Operation(_Symbol):
    """Declares an operation. Call it to get a term."""

    params: tuple[Var, ...] = field(hash=False)
    sort: SortExpr = field(hash=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.sort, SortExpr, f"the sort of {self.name}")

    def __call__(self, *args: Term) -> App:
        return App(self, self._elaborate(args))


@dataclass(frozen=True)
class Equation:
    """An axiom or a claim. It holds wherever the variables in `given` have values too."""

    name: str
    left: Term
    right: Term
    given: tuple[Var, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        _require(self.name, str, "an equation's name")
        for side in (self.left, self.right):
            _require(side, Var | App, f"a side of {self.name}")
        _require(self.given, tuple, f"what {self.name} is given")
        for var in self.given:
            _require(var, Var, f"a hypothesis of {self.name}")

    @cached_property
    def context(self) -> Context:
        return context_of(*self.given, self.left, self.right)


Symbol: TypeAlias = Sort | Operation
Rule: TypeAlias = Sort | Operation | Equation


def variables(names: str, sort: SortExpr) -> tuple[Var, ...]:
    """One variable of this sort for each name in a space-separated list."""
    return tuple(Var(name, sort) for name in names.split())


def context_of(*exprs: Expr) -> Context:
    """The variables that these depend on, each after those that its own sort mentions."""
    found: dict[str, Var] = {}

    def visit(expr: Expr) -> None:
        if not isinstance(expr, Var):
            for arg in expr.args:
                visit(arg)
        elif found.get(expr.name) != expr:
            visit(expr.sort)
            if (rival := found.setdefault(expr.name, expr)) is not expr:
                raise UsageError(f"{expr} is used both as {rival.sort} and as {expr.sort}")

    for expr in exprs:
        visit(expr)
    return tuple(found.values())


def substitute(term: Term, binding: Mapping[Var, Term]) -> Term:
    if isinstance(term, Var):
        return binding.get(term, term)
    return App(term.head, tuple(substitute(arg, binding) for arg in term.args))


def substitute_sort(sort: SortExpr, binding: Mapping[Var, Term]) -> SortExpr:
    return SortExpr(sort.head, tuple(substitute(arg, binding) for arg in sort.args))


def _require(value: object, kind: Any, what: str) -> None:
    if not isinstance(value, kind):
        expected = getattr(kind, "__name__", "term")
        raise UsageError(f"{what} must be a {expected}, not a {type(value).__name__}")


def _require_shapes(symbol: _Symbol, params: Context, args: Sequence[Term]) -> None:
    """No equation relates two different sorts, so this much needs no theory to check."""
    if len(args) != len(params):
        raise UsageError(f"{symbol.name} takes {len(params)} arguments, not {len(args)}")
    for param, arg in zip(params, args, strict=True):
        _require(arg, Var | App, f"an argument of {symbol.name}")
        if arg.sort.head != param.sort.head:
            raise UsageError(f"{symbol.name} takes {param} : {param.sort}, not {arg} : {arg.sort}")
