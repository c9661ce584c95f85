"""Rules as inference rules: the context above the line, and the judgment below it."""

from collections.abc import Callable

from sail_core.theory.gat.syntax import Equation, Expr, Rule, Sort, Var
from sail_core.theory.gat.theory import GAT

_WIDTH = 72
_LATEX = str.maketrans(
    {"\\": r"\backslash{}", "~": r"\sim{}", "^": r"\hat{}", "-": r"\text{-}", "'": r"\text{'}"}
    | {char: "\\" + char for char in "#$%&_{} "}
)


def to_text(subject: GAT | Rule) -> str:
    """A theory or one rule, in plain text."""
    if isinstance(subject, GAT):
        return "\n\n".join(map(to_text, subject.rules))
    premises, conclusion = _judgments(subject, str, " sort")
    lines: list[str] = []
    for premise in premises:
        if lines and len(lines[-1]) + len(premise) < _WIDTH:
            lines[-1] += "    " + premise
        else:
            lines.append(premise)
    bar = "─" * max(map(len, [*lines, conclusion]))
    return "\n".join([*lines, f"{bar} {subject.name}", conclusion])


def to_latex(subject: GAT | Rule) -> str:
    """A theory as a display, or one rule as a formula. It needs amsmath and nothing else."""
    if isinstance(subject, GAT):
        rules = " \\\\[2ex]\n".join(map(to_latex, subject.rules))
        return f"\\begin{{gather*}}\n{rules}\n\\end{{gather*}}"
    premises, conclusion = _judgments(subject, _latex, r"\ \text{sort}")
    above = r" \quad ".join(premises)
    return rf"\frac{{{above}}}{{{conclusion}}}\ \mathrm{{{subject.name.translate(_LATEX)}}}"


def _judgments(rule: Rule, show: Callable[[Expr], str], is_sort: str) -> tuple[list[str], str]:
    premises = [f"{show(var)} : {show(var.sort)}" for var in rule.context]
    if isinstance(rule, Equation):
        return premises, f"{show(rule.left)} = {show(rule.right)} : {show(rule.right.sort)}"
    if isinstance(rule, Sort):
        return premises, show(rule(*rule.params)) + is_sort
    return premises, f"{show(rule(*rule.params))} : {show(rule.sort)}"


def _latex(expr: Expr) -> str:
    if isinstance(expr, Var):
        return rf"\mathit{{{expr.name.translate(_LATEX)}}}"
    name = rf"\mathsf{{{expr.head.name.translate(_LATEX)}}}"
    return f"{name}({', '.join(map(_latex, expr.head.explicit(expr.args)))})" if expr.args else name
