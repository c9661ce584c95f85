"""A kernel for generalized algebraic theories (Cartmell 1986), on the standard library alone.

>>> Ob = Sort("Ob")
>>> a, b, c = variables("a b c", Ob())
>>> Hom = Sort("Hom", (a, b))
>>> f, g = Var("f", Hom(a, b)), Var("g", Hom(b, c))
>>> compose = Operation("compose", (f, g), Hom(a, c))
>>> paths = GAT("Paths", (Ob, Hom, compose))
>>> print(compose(f, g).sort, paths.check(compose(f, g)))
Hom(a, c) proved
>>> isinstance(paths.check(compose(g, f)), Refuted)
True
"""

from sail_core.theory.gat.answer import Answer, Proved, Refuted, Unknown
from sail_core.theory.gat.interpretation import Interpretation
from sail_core.theory.gat.model import Model
from sail_core.theory.gat.printing import to_latex, to_text
from sail_core.theory.gat.serial import from_json, to_json
from sail_core.theory.gat.syntax import (
    App,
    Equation,
    Operation,
    Rule,
    Sort,
    SortExpr,
    Symbol,
    Term,
    Var,
    variables,
)
from sail_core.theory.gat.theory import GAT

__all__ = [
    "GAT",
    "Answer",
    "App",
    "Equation",
    "Interpretation",
    "Model",
    "Operation",
    "Proved",
    "Refuted",
    "Rule",
    "Sort",
    "SortExpr",
    "Symbol",
    "Term",
    "Unknown",
    "Var",
    "from_json",
    "to_json",
    "to_latex",
    "to_text",
    "variables",
]
