"""Morphisms of theories, which Cartmell calls interpretations.

One sends each sort to a sort expression and each operation to a term. It is valid when the
translation of every rule is derivable in the target. Models then travel the other way.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, overload

from sail_core.errors import UsageError
from sail_core.theory.gat.answer import STEPS, Answer, Refuted, all_of, within
from sail_core.theory.gat.model import Model
from sail_core.theory.gat.semantics import evaluate
from sail_core.theory.gat.syntax import (
    App,
    Context,
    Equation,
    Expr,
    Rule,
    Sort,
    SortExpr,
    Symbol,
    Term,
    Var,
    substitute,
    substitute_sort,
)
from sail_core.theory.gat.theory import GAT, Judgments


@dataclass(frozen=True)
class Interpretation:
    """A map from one theory to another. Call it to translate an expression."""

    source: GAT
    target: GAT
    images: Mapping[Symbol, Expr]
    """Each symbol's image, over the translation of that symbol's context."""

    @classmethod
    def of(
        cls,
        source: GAT,
        target: GAT,
        images: Mapping[Symbol, Expr | Callable[..., Expr]] | None = None,
    ) -> Interpretation:
        """Give each image as an expression, a target symbol, or a function of the parameters.

        A symbol that is left out goes to itself, so an inclusion or an identity needs no images.
        """
        given = images or {}
        if stray := given.keys() - set(source.symbols):
            raise UsageError(f"{source.name} does not declare {min(s.name for s in stray)}")
        built: dict[Symbol, Expr] = {}
        result = cls(source, target, built)
        for symbol in source.symbols:
            if symbol not in given and target.named.get(symbol.name) != symbol:
                raise UsageError(f"{symbol.name} needs an image, since {target.name} lacks it")
            image = given.get(symbol, symbol)
            if callable(image):
                image = symbol.spread(image)(result._context(symbol))
            is_sort = isinstance(symbol, Sort)
            if not isinstance(image, SortExpr if is_sort else Var | App):
                kind = "sort expression" if is_sort else "term"
                raise UsageError(f"the image of {symbol.name} must be a {kind}, not {image}")
            built[symbol] = image
        return result

    @overload
    def __call__(self, expr: Var) -> Var: ...
    @overload
    def __call__(self, expr: SortExpr) -> SortExpr: ...
    @overload
    def __call__(self, expr: App) -> Term: ...
    def __call__(self, expr: Expr) -> Expr:
        if isinstance(expr, Var):
            return Var(expr.name, self(expr.sort))
        if expr.head not in self.images:
            raise UsageError(f"{expr.head.name} is not declared in {self.source.name}")
        image = self.images[expr.head]
        binding = {self(var): self(arg) for var, arg in expr.binding.items()}
        if isinstance(image, SortExpr):
            return substitute_sort(image, binding)
        return substitute(image, binding)

    def check(self, *, steps: int = STEPS) -> Answer:
        """Whether each image is well-formed and each axiom's translation follows."""
        return all_of(within(rule.name, self._preserves(rule, steps)) for rule in self.source.rules)

    def then(self, after: Interpretation) -> Interpretation:
        """The composite that applies this one first."""
        if after.source != self.target:
            raise UsageError(f"a map to {self.target.name} cannot precede one from another theory")
        images = {symbol: after(image) for symbol, image in self.images.items()}
        return Interpretation(self.source, after.target, images)

    def migrate(self, model: Model) -> Model:
        """Read a model of the target as a model of the source. A refuted map is refused."""
        if model.gat != self.target:
            raise UsageError(f"a model of {model.gat.name} is not one of {self.target.name}")
        if isinstance(answer := self.check(), Refuted):
            raise UsageError(f"no model migrates along this map; {answer}")
        contexts = {symbol: self._context(symbol) for symbol in self.images}

        def lookup(symbol: Symbol, args: tuple[Any, ...]) -> Any:
            assignment = dict(zip(contexts[symbol], args, strict=True))
            return evaluate(model.lookup, self.images[symbol], assignment)

        return Model(self.source, lookup)

    def _context(self, rule: Rule) -> Context:
        return tuple(self(var) for var in rule.context)

    def _preserves(self, rule: Rule, steps: int) -> Answer:
        judgments = Judgments(self.target.named, self._context(rule), steps)
        if isinstance(rule, Equation):
            return judgments.holds(Equation(rule.name, self(rule.left), self(rule.right)))
        image = self.images[rule]
        if isinstance(rule, Sort) or isinstance(image, SortExpr):
            return judgments.formed(image)
        return judgments.inhabits(image, self(rule.sort))
