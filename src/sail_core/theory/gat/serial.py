"""Theories as JSON. A variable is its name, and an application is `[symbol, *arguments]`."""

import json
from collections.abc import Mapping
from typing import Any

from sail_core.errors import InputError
from sail_core.theory.gat.syntax import App, Equation, Expr, Operation, Rule, Sort, SortExpr, Var
from sail_core.theory.gat.theory import GAT

_VERSION = 1


def to_json(gat: GAT) -> str:
    rules = [_write_rule(rule) for rule in gat.rules]
    return json.dumps({"version": _VERSION, "name": gat.name, "rules": rules})


def from_json(text: str | bytes) -> GAT:
    """Read a theory, and check it as if it had been written in Python."""
    try:
        record = json.loads(text)
        if record["version"] != _VERSION:
            raise InputError(f"its version is {record['version']!r}, not {_VERSION}")
        rules: list[Rule] = []
        named: dict[str, Rule] = {}
        for entry in record["rules"]:
            rules.append(_read_rule(entry, named))
            named[rules[-1].name] = rules[-1]
        return GAT(record["name"], tuple(rules))
    except KeyError as error:
        raise InputError(f"not a theory: {error} is missing or undeclared") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"not a theory: {error}") from error


def _write_rule(rule: Rule) -> dict[str, object]:
    entry: dict[str, object] = {
        "kind": type(rule).__name__.lower(),
        "name": rule.name,
        "context": [[var.name, _write(var.sort)] for var in rule.context],
    }
    if isinstance(rule, Equation):
        given = [var.name for var in rule.given]
        return entry | {"left": _write(rule.left), "right": _write(rule.right), "given": given}
    entry["params"] = [var.name for var in rule.params]
    return entry | {"sort": _write(rule.sort)} if isinstance(rule, Operation) else entry


def _write(expr: Expr) -> object:
    return expr.name if isinstance(expr, Var) else [expr.head.name, *map(_write, expr.args)]


def _read_rule(entry: Mapping[str, Any], named: Mapping[str, Rule]) -> Rule:
    scope: dict[str, Var] = {}

    def read(node: Any) -> Any:
        if isinstance(node, str):
            return scope[node]
        name, *args = node
        head = named[name]
        if isinstance(head, Equation):
            raise InputError(f"{name} is an equation, and cannot be applied")
        terms = tuple(map(read, args))
        return SortExpr(head, terms) if isinstance(head, Sort) else App(head, terms)

    for name, sort in entry["context"]:
        if name in scope:
            raise InputError(f"{entry['name']} binds {name} twice")
        scope[name] = Var(name, read(sort))
    rule: Rule
    match entry["kind"]:
        case "sort":
            rule = Sort(entry["name"], tuple(map(read, entry["params"])))
        case "operation":
            rule = Operation(entry["name"], tuple(map(read, entry["params"])), read(entry["sort"]))
        case "equation":
            given = tuple(map(read, entry["given"]))
            rule = Equation(entry["name"], read(entry["left"]), read(entry["right"]), given=given)
        case kind:
            raise InputError(f"{kind!r} is not a kind of rule")
    # Dropping a hypothesis in silence would make an axiom stronger than the one in the file.
    if unused := scope.keys() - {var.name for var in rule.context}:
        raise InputError(f"{rule.name} binds {min(unused)} and does not use it")
    return rule
