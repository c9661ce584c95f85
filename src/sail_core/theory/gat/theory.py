"""A theory, and the judgments that it decides: well-formedness and equality."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from sail_core.errors import UsageError
from sail_core.theory.gat.answer import (
    STEPS,
    Answer,
    Fuel,
    Proved,
    Refuted,
    Unknown,
    all_of,
    within,
)
from sail_core.theory.gat.countermodels import countermodel
from sail_core.theory.gat.rewriting import provable
from sail_core.theory.gat.syntax import (
    Context,
    Equation,
    Expr,
    Operation,
    Rule,
    Sort,
    SortExpr,
    Symbol,
    Term,
    Var,
    context_of,
    substitute_sort,
)


@dataclass(frozen=True)
class GAT:
    """Rules in order, each proved well-formed from those before it when the theory is built."""

    name: str
    rules: tuple[Rule, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not isinstance(self.rules, tuple):
            raise UsageError("a theory takes a name and a tuple of rules")
        earlier: dict[str, Rule] = {}
        for rule in self.rules:
            if not isinstance(rule, Sort | Operation | Equation):
                raise UsageError(f"{rule} is not a Sort, an Operation or an Equation")
            if rule.name in earlier:
                raise UsageError(f"{self.name} declares {rule.name} twice")
            if not (answer := Judgments(earlier, rule.context, STEPS).rule(rule)):
                raise UsageError(f"{self.name} cannot declare {rule.name}; {answer}")
            earlier[rule.name] = rule

    @cached_property
    def named(self) -> Mapping[str, Rule]:
        return {rule.name: rule for rule in self.rules}

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(rule for rule in self.rules if not isinstance(rule, Equation))

    def extend(self, name: str, *rules: Rule) -> GAT:
        return GAT(name, (*self.rules, *rules))

    def check(self, expr: Expr, sort: SortExpr | None = None, *, steps: int = STEPS) -> Answer:
        """Whether a term or sort expression is well-formed, and the term has this sort."""
        if sort is None:
            return Judgments(self.named, context_of(expr), steps).formed(expr)
        if isinstance(expr, SortExpr):
            raise UsageError(f"{expr} is a sort, so it cannot have the sort {sort}")
        return Judgments(self.named, context_of(expr, sort), steps).inhabits(expr, sort)

    def prove(self, claim: Equation, *, steps: int = STEPS) -> Answer:
        """Whether an equation is well-formed and follows from the axioms."""
        return Judgments(self.named, claim.context, steps).holds(claim)


@dataclass(frozen=True)
class Judgments:
    """What some rules say in one context. Each public method checks the context first."""

    rules: Mapping[str, Rule]
    context: Context
    steps: int

    def formed(self, *exprs: Expr) -> Answer:
        # A variable's sort may lean only on earlier ones, or a hypothesis could vouch for itself.
        scopes: list[tuple[Judgments, Expr]] = [
            (replace(self, context=self.context[:i]), var.sort)
            for i, var in enumerate(self.context)
        ]
        scopes += [(self, expr) for expr in exprs]
        return all_of(answer for scope, expr in scopes for answer in scope._obligations(expr))

    def inhabits(self, term: Term, sort: SortExpr) -> Answer:
        return self.formed(sort, term) and self._has_sort(term, sort)

    def rule(self, rule: Rule) -> Answer:
        if isinstance(rule, Equation):
            return self.formed(rule.left, rule.right) and self._has_sort(rule.right, rule.left.sort)
        return self.formed(rule.sort) if isinstance(rule, Operation) else self.formed()

    def holds(self, claim: Equation) -> Answer:
        return self.rule(claim) and self._equal(claim.left, claim.right)

    def _obligations(self, expr: Expr) -> Iterator[Answer]:
        if isinstance(expr, Var):
            if expr not in self.context:
                yield Refuted(reason=f"{expr} : {expr.sort} is not bound")
            return
        if self.rules.get(expr.head.name) != expr.head:
            yield Refuted(reason=f"{expr.head.name} is not declared in this theory")
        binding = expr.binding
        for var, arg in binding.items():
            yield from self._obligations(arg)
            answer = self._has_sort(arg, substitute_sort(var.sort, binding))
            yield answer or within(f"in {expr}", answer)

    def _has_sort(self, term: Term, sort: SortExpr) -> Answer:
        if term.sort == sort:
            return Proved()
        mismatch = f"{term} : {term.sort} is wanted as {sort}"
        if term.sort.head != sort.head:
            return Refuted(reason=mismatch)
        return within(mismatch, all_of(map(self._equal, term.sort.args, sort.args)))

    def _equal(self, left: Term, right: Term) -> Answer:
        if left == right:
            return Proved()
        claim = Equation("claim", left, right, given=self.context)
        rules = tuple(self.rules.values())
        if provable([r for r in rules if isinstance(r, Equation)], claim, Fuel(self.steps)):
            return Proved()
        refuted = countermodel(rules, claim, Fuel(self.steps))
        if refuted is not None:
            return refuted
        return Unknown(reason=f"{left} = {right} is not settled in {self.steps:,} steps")
