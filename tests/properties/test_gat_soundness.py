"""The kernel's verdicts against theories whose word problem is solved by other means."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sail_core.theory.gat import Equation, Model, Proved, Refuted, Var
from tests.theory.textbook import (
    CATEGORY,
    GROUP,
    MONOID,
    Hom,
    a,
    b,
    compose,
    identity,
    inv,
    mul,
    unit,
    x,
    y,
)

STEPS = 5_000


def terms(leaves, binary, *unary):
    def larger(term):
        return st.one_of(st.builds(binary, term, term), *(st.builds(op, term) for op in unary))

    return st.recursive(st.sampled_from(leaves), larger, max_leaves=4)


def word(term):
    """The reduced word in the free group, as (variable, exponent) pairs."""
    if isinstance(term, Var):
        return [(term, 1)]
    if term.head == inv:
        return [(var, -power) for var, power in reversed(word(term.args[0]))]
    reduced = []
    for var, power in (letter for arg in term.args for letter in word(arg)):
        reduced = reduced[:-1] if reduced[-1:] == [(var, -power)] else [*reduced, (var, power)]
    return reduced


def ends(term):
    """A path's source and target, or `None` if some arrows in it do not meet."""
    if isinstance(term, Var) or term.head == identity:
        return term.sort.args
    first, second = map(ends, compose.explicit(term.args))
    return (first[0], second[1]) if first and second and first[1] == second[0] else None


monoid_terms = terms([x, y, unit()], mul)
group_terms = terms([x, y, unit()], mul, inv)


@settings(deadline=None, max_examples=50)
@given(
    st.tuples(st.just(MONOID), monoid_terms, monoid_terms)
    | st.tuples(st.just(GROUP), group_terms, group_terms)
)
def test_no_verdict_contradicts_the_free_algebra(example):
    theory, left, right = example
    verdict = theory.prove(Equation("claim", left, right), steps=STEPS)
    assert not isinstance(verdict, Refuted if word(left) == word(right) else Proved)
    if isinstance(verdict, Refuted):
        assert Model.tabulated(theory, verdict.tables).check() == Proved()
        claimed = theory.extend("Claimed", Equation("claim", left, right))
        assert Model.tabulated(claimed, verdict.tables).check().reason.startswith("claim")


@settings(deadline=None, max_examples=50)
@given(terms([Var("f", Hom(a, b)), Var("g", Hom(b, a)), identity(a), identity(b)], compose))
def test_a_path_checks_exactly_when_its_arrows_meet(path):
    assert isinstance(CATEGORY.check(path), Proved if ends(path) else Refuted)
