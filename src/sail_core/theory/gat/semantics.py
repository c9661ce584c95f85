"""What expressions mean, given a meaning for each symbol."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from sail_core.theory.gat.answer import Fuel
from sail_core.theory.gat.syntax import Context, Equation, Expr, Operation, Rule, Sort, Symbol, Var

Lookup: TypeAlias = Callable[[Symbol, tuple[Any, ...]], Any]
"""From values for a symbol's whole context to a sort's elements or an operation's result."""

Assignment: TypeAlias = Mapping[Var, Any]


def evaluate(lookup: Lookup, expr: Expr, assignment: Assignment) -> Any:
    if isinstance(expr, Var):
        return assignment[expr]
    return lookup(expr.head, tuple(evaluate(lookup, arg, assignment) for arg in expr.args))


def assignments(
    lookup: Lookup, context: Context, fixed: Assignment, fuel: Fuel
) -> Iterator[Assignment]:
    """Every way to give each variable an element of its sort that agrees with `fixed`."""
    fuel.spend()
    if not context:
        yield fixed
        return
    var = context[0]
    elements = evaluate(lookup, var.sort, fixed)
    if var in fixed:
        elements = [fixed[var]] if fixed[var] in elements else []
    for element in elements:
        yield from assignments(lookup, context[1:], {**fixed, var: element}, fuel)


def fault(lookup: Lookup, rule: Operation | Equation, assignment: Assignment) -> str | None:
    """How a rule fails at one point: a result outside its sort, or sides that differ."""
    if isinstance(rule, Operation):
        result = lookup(rule, tuple(assignment[var] for var in rule.context))
        if result not in evaluate(lookup, rule.sort, assignment):
            return f"{rule.name} gives {result}, which is not in {rule.sort}"
        return None
    left, right = (evaluate(lookup, side, assignment) for side in (rule.left, rule.right))
    if left != right:
        return f"{rule.name}: {rule.left} is {left} and {rule.right} is {right}"
    return None


def faults(
    lookup: Lookup, rules: Iterable[Rule], fuel: Fuel
) -> Iterator[tuple[Operation | Equation, Assignment, str]]:
    """Each point at which a rule fails, earlier rules first."""
    for rule in rules:
        if not isinstance(rule, Sort):
            for assignment in assignments(lookup, rule.context, {}, fuel):
                if reason := fault(lookup, rule, assignment):
                    yield rule, assignment, reason
