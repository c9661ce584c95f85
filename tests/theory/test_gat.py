"""The kernel's verdicts on textbook theories."""

import doctest
import json
import subprocess
import sys
from enum import Enum

import pytest

from sail_core.errors import InputError, UsageError
from sail_core.theory import gat
from sail_core.theory.gat import (
    GAT,
    Equation,
    Interpretation,
    Model,
    Operation,
    Proved,
    Refuted,
    Sort,
    Unknown,
    Var,
    variables,
)
from tests.theory.textbook import (
    CATEGORY,
    GRAPH,
    GROUP,
    MAGMA,
    MONOID,
    NATURALS,
    PREORDER,
    THEORIES,
    THIN_CATEGORY,
    El,
    Hom,
    Leq,
    Nat,
    Ob,
    Point,
    a,
    b,
    c,
    compose,
    f,
    g,
    h,
    identity,
    inv,
    mul,
    p,
    parallel,
    plus,
    pq,
    q,
    refl,
    succ,
    trans,
    unit,
    x,
    y,
    z,
    zero,
)

FLIP = Interpretation.of(MONOID, MONOID, {mul: lambda x, y: mul(y, x)})
OPPOSITE = Interpretation.of(
    CATEGORY, CATEGORY, {Hom: lambda a, b: Hom(b, a), compose: lambda f, g: compose(g, f)}
)
AS_PREORDER = Interpretation.of(
    CATEGORY, PREORDER, {Ob: Point, Hom: Leq, compose: trans, identity: refl}
)
INTEGERS = Model.of(
    PREORDER,
    {
        Point: range(6),
        Leq: lambda p, q: [(p, q)] if p <= q else [],
        refl: lambda p: (p, p),
        trans: lambda pq, qr: (pq[0], qr[1]),
    },
)


def middle(f, g, *, b):
    return b


class TestTerms:
    def test_arrows_that_meet_compose(self):
        assert CATEGORY.check(compose(compose(f, g), h)) == Proved()
        assert CATEGORY.check(compose(f, g), Hom(a, c)) == Proved()
        assert isinstance(CATEGORY.check(compose(f, g), Hom(c, a)), Refuted)
        assert isinstance(CATEGORY.check(compose(f, g), Ob()), Refuted)

    def test_arrows_that_do_not_meet_are_refuted_in_a_real_category(self):
        verdict = CATEGORY.check(compose(f, h))
        assert "h : Hom(c, d) is wanted as Hom(b, d)" in verdict.reason
        assert verdict.assignment["b"] != verdict.assignment["c"]
        assert Model.tabulated(CATEGORY, verdict.tables).check() == Proved()

    def test_the_identity_of_an_identity_shows_both_sorts(self):
        with pytest.raises(UsageError, match=r"id takes a : Ob, not id\(a\) : Hom\(a, a\)"):
            identity(identity(a))

    def test_a_symbol_of_another_theory_is_refuted(self):
        assert "inv is not declared" in MONOID.check(inv(x)).reason
        namesake = Operation("mul", (x,), El())
        assert isinstance(MONOID.check(namesake(x)), Refuted)

    def test_sorts_are_equal_modulo_equations(self):
        Over = Sort("Over", (x,))
        theory = GROUP.extend("Bundle", Over)
        assert theory.check(Var("v", Over(inv(inv(x)))), Over(x)) == Proved()
        assert isinstance(theory.check(Var("v", Over(inv(x))), Over(x)), Refuted)

    @pytest.mark.parametrize(
        ("build", "message"),
        [
            (lambda: compose(f), "compose takes 2 arguments, not 1"),
            (lambda: mul(x, unit), "must be a term"),
            (lambda: Var("v", El), "must be a SortExpr"),
            (lambda: Sort("S", [x]), "must be a tuple"),
            (lambda: Sort("S", (x, x)), "twice"),
            (lambda: Sort("S", (x, Var("x", Ob()))), "x is used both as El and as Ob"),
            (lambda: Sort("S", (Var("v", Sort("T", (x,))(inv(y))),)), "cannot infer y"),
            (lambda: CATEGORY.check(Ob(), Ob()), "is a sort"),
            (lambda: GROUP.prove(Equation("claim", x, y), steps=-1), "steps must be"),
        ],
    )
    def test_malformed_syntax_is_refused_at_once(self, build, message):
        with pytest.raises(UsageError, match=message):
            build()


class TestTheories:
    @pytest.mark.parametrize(
        ("rule", "message"),
        [
            (Sort("Ob"), "declares Ob twice"),
            (Operation("stray", (a,), Hom(a, b)), "b : Ob is not bound"),
            (Operation("foreign", (x,), El()), "El is not declared"),
            (Equation("skew", f, g), "is wanted as"),
            (Equation("apart", compose(f, h), compose(f, h)), "is wanted as"),
            ("Ob", "not a Sort"),
        ],
    )
    def test_an_ill_formed_rule_is_refused(self, rule, message):
        with pytest.raises(UsageError, match=message):
            CATEGORY.extend("Broken", rule)

    def test_a_sort_leans_only_on_earlier_hypotheses(self):
        Same, Marked = Sort("Same", (a, b)), Sort("Marked", (Var("loop", Hom(a, a)),))
        same, mark = Var("same", Same(a, b)), Var("mark", Marked(f))
        theory = GRAPH.extend("Reflecting", Same, Marked, Equation("reflect", a, b, given=(same,)))
        assert theory.prove(Equation("claim", f, f, given=(same, mark))) == Proved()
        assert isinstance(theory.prove(Equation("claim", f, f, given=(mark, same))), Refuted)


class TestEquations:
    @pytest.mark.parametrize(
        ("left", "right"),
        [(inv(inv(x)), x), (inv(mul(x, y)), mul(inv(y), inv(x))), (inv(unit()), unit())],
    )
    def test_theorems_of_groups_are_proved(self, left, right):
        assert GROUP.prove(Equation("claim", left, right)) == Proved()

    def test_commutativity_is_refuted_by_a_real_monoid(self):
        verdict = MONOID.prove(Equation("claim", mul(x, y), mul(y, x)))
        monoid = Model.tabulated(MONOID, verdict.tables)
        i, j = verdict.assignment["x"], verdict.assignment["y"]
        assert monoid.check() == Proved()
        assert monoid.apply(mul, i, j) != monoid.apply(mul, j, i)

    def test_a_claim_beyond_the_bound_is_unknown_whether_true_or_false(self):
        false = Equation("needs six elements", mul(x, y), mul(y, x))
        true = Equation("needs more steps", inv(mul(x, y)), mul(inv(y), inv(x)))
        assert isinstance(GROUP.prove(false, steps=5_000), Unknown)
        assert isinstance(GROUP.prove(true, steps=100), Unknown)
        assert not GROUP.prove(true, steps=100)

    def test_thinness_joins_parallel_arrows_only_in_a_thin_category(self):
        claim = Equation("claim", f, parallel)
        assert THIN_CATEGORY.prove(claim) == Proved()
        assert isinstance(CATEGORY.prove(claim), Refuted)
        assert isinstance(THIN_CATEGORY.prove(Equation("claim", a, b, given=(f,))), Refuted)

    def test_an_axiom_waits_for_its_hypotheses(self):
        qp = Var("qp", Leq(q, p))
        poset = PREORDER.extend("Poset", Equation("antisymmetric", p, q, given=(pq, qp)))
        assert poset.prove(Equation("claim", q, p, given=(qp, pq))) == Proved()
        assert isinstance(poset.prove(Equation("claim", p, q, given=(pq,))), Refuted)

    def test_an_axiom_over_an_empty_sort_says_nothing(self):
        theory = GAT("Vacuous", (Ob, El, Equation("collapse", x, y, given=(a,))))
        assert isinstance(theory.prove(Equation("claim", x, y)), Refuted)
        assert theory.prove(Equation("claim", x, y, given=(b,))) == Proved()


class TestInterpretations:
    @pytest.mark.parametrize(
        "interpretation",
        [
            FLIP,
            OPPOSITE,
            AS_PREORDER,
            OPPOSITE.then(AS_PREORDER),
            Interpretation.of(GRAPH, CATEGORY),
            Interpretation.of(MAGMA, GROUP),
            Interpretation.of(CATEGORY, THIN_CATEGORY),
            Interpretation.of(THIN_CATEGORY, PREORDER, AS_PREORDER.images),
            *(Interpretation.of(theory, theory) for theory in THEORIES),
        ],
    )
    def test_valid_ones_are_proved(self, interpretation):
        assert interpretation.check() == Proved()

    def test_the_opposite_with_variables_renamed_and_reordered(self):
        u, v, w = variables("c a b", Ob())
        Arrow = Sort("Arrow", (v, u))
        i, j, k = Var("g", Arrow(u, v)), Var("h", Arrow(v, w)), Var("f", Arrow(w, Var("d", Ob())))
        after, same = Operation("after", (j, i), Arrow(u, w)), Operation("same", (w,), Arrow(w, w))
        renamed = GAT(
            "Renamed",
            (
                *(Ob, Arrow, same, after),
                Equation("one", j, after(same(w), j)),
                Equation("two", after(after(k, j), i), after(k, after(j, i))),
                Equation("three", after(j, same(v)), j),
            ),
        )
        images = {Hom: lambda s, t: Arrow(t, s), compose: after, identity: same}
        assert Interpretation.of(CATEGORY, renamed, images).check() == Proved()
        assert isinstance(
            Interpretation.of(CATEGORY, renamed, {**images, Hom: Arrow}).check(), Refuted
        )

    def test_composition_has_identities_and_is_associative(self):
        same = Interpretation.of(CATEGORY, CATEGORY)
        assert same.then(OPPOSITE) == OPPOSITE == OPPOSITE.then(same)
        assert OPPOSITE.then(OPPOSITE) == same != OPPOSITE
        assert OPPOSITE.then(OPPOSITE.then(AS_PREORDER)) == AS_PREORDER

    def test_a_sort_goes_to_a_sort_expression(self):
        base = Operation("base", (), Ob())
        loops = Interpretation.of(
            MONOID,
            CATEGORY.extend("Pointed", base),
            {El: Hom(base(), base()), mul: compose, unit: identity(base())},
        )
        assert loops.check() == Proved()
        assert str(loops(mul(x, unit()))) == "compose(x, id(base))"

    def test_an_image_may_use_implicit_arguments(self):
        forget = Interpretation.of(
            GRAPH.extend("Paths", compose), GRAPH, {Hom: lambda a, b: Ob(), compose: middle}
        )
        assert forget.check() == Proved()
        assert forget(compose(g, h)) == c

    def test_an_image_with_an_unbound_variable_is_refuted(self):
        verdict = Interpretation.of(MAGMA, MAGMA, {mul: lambda x, y: mul(x, z)}).check()
        assert verdict == Refuted(reason="mul: z : El is not bound")

    def test_a_lost_axiom_is_refuted(self):
        assert isinstance(Interpretation.of(THIN_CATEGORY, CATEGORY).check(), Refuted)

    def test_the_naturals_are_no_monoid_without_their_other_axiom(self):
        verdict = Interpretation.of(MONOID, NATURALS, {El: Nat, mul: plus, unit: zero}).check()
        assert isinstance(verdict, Refuted)
        assert Model.tabulated(NATURALS, verdict.tables).check() == Proved()

        first = {Nat: [0, 1], zero: 0, succ: lambda n: n, plus: lambda n, m: n}
        assert Model.of(NATURALS, first).check() == Proved()
        as_monoid = Model.of(MONOID, {El: [0, 1], unit: 0, mul: first[plus]}).check()
        assert as_monoid == Refuted(
            reason="left-unit: mul(e, x) is 0 and x is 1", assignment={"x": 1}
        )

    def test_an_unsettled_axiom_leaves_the_map_unknown(self):
        abelian = GROUP.extend("Abelian", Equation("commutative", mul(x, y), mul(y, x)))
        verdict = Interpretation.of(abelian, GROUP).check(steps=5_000)
        assert isinstance(verdict, Unknown)
        assert verdict.reason.startswith("commutative:")

    @pytest.mark.parametrize(
        ("build", "message"),
        [
            (lambda: Interpretation.of(MONOID, MAGMA), "e needs an image"),
            (lambda: Interpretation.of(MAGMA, MONOID, {unit: unit}), "does not declare e"),
            (lambda: Interpretation.of(MAGMA, MONOID, {El: unit}), "must be a sort expression"),
            (lambda: FLIP.then(OPPOSITE), "cannot precede"),
            (lambda: FLIP(inv(x)), "inv is not declared"),
            (lambda: FLIP.migrate(INTEGERS), "is not one of Monoid"),
        ],
    )
    def test_misuse_is_refused(self, build, message):
        with pytest.raises(UsageError, match=message):
            build()


class TestModels:
    def test_the_integers_migrate_to_a_category(self):
        category = AS_PREORDER.migrate(INTEGERS)
        assert INTEGERS.check() == category.check() == Proved()
        assert category.apply(compose, (1, 3), (3, 5)) == (1, 5)
        assert category.apply(Hom, 1, 3) == ((1, 3),)
        with pytest.raises(UsageError, match="do not fit"):
            category.apply(compose, (1, 2), (3, 5))

    def test_migration_reverses_composition(self):
        stepwise = OPPOSITE.migrate(AS_PREORDER.migrate(INTEGERS))
        at_once = OPPOSITE.then(AS_PREORDER).migrate(INTEGERS)
        for model in (stepwise, at_once):
            assert model.check() == Proved()
            assert model.apply(compose, (3, 5), (1, 3)) == (1, 5)

    def test_nothing_migrates_along_a_refuted_map(self):
        twisted = Interpretation.of(
            CATEGORY, PREORDER, {**AS_PREORDER.images, compose: lambda f, g: f}
        )
        with pytest.raises(UsageError, match="no model migrates"):
            twisted.migrate(INTEGERS)

    def test_a_mistyped_distributive_law_fails_mod_three(self):
        add = Operation("add", (x, y), El())
        meanings = {El: range(3), mul: lambda x, y: x * y % 3, add: lambda x, y: (x + y) % 3}

        def check(last):
            law = Equation("distributive", mul(x, add(y, z)), add(mul(x, y), mul(x, last)))
            return Model.of(MAGMA.extend("Rig", add, law), meanings).check()

        assert check(z) == Proved()
        i, j, k = (check(y).assignment[name] for name in "xyz")
        assert i * (j + k) % 3 != (i * j + i * j) % 3

    def test_an_enum_is_a_sort_and_a_result_must_stay_inside_it(self):
        Sign = Enum("Sign", {"PLUS": 1, "MINUS": -1})
        signs = Model.of(MAGMA, {El: Sign, mul: lambda x, y: Sign(x.value * y.value)})
        assert signs.extend(MONOID, {unit: Sign.PLUS}).check() == Proved()
        assert "left-unit" in signs.extend(MONOID, {unit: Sign.MINUS}).check().reason
        assert signs.extend(MONOID, {unit: 1}).check().reason == "e gives 1, which is not in El"

    def test_a_model_too_large_to_try_is_unknown(self):
        assert isinstance(INTEGERS.check(steps=50), Unknown)

    def test_arguments_that_fit_in_several_ways_are_refused(self):
        paths = GRAPH.extend("Paths", compose)
        blurred = Model.of(paths, {Ob: [0, 1], Hom: lambda a, b: [0, 1], compose: middle})
        with pytest.raises(UsageError, match="several ways"):
            blurred.apply(compose, 0, 0)

    @pytest.mark.parametrize(
        ("build", "message"),
        [
            (lambda: Model.of(MAGMA, {El: [0]}), "no meaning for mul"),
            (lambda: Model.of(MAGMA, {El: [0], mul: max, unit: 0}), "no place for e"),
            (lambda: Model.of(MAGMA, {El: [0], mul: 0}), "must be a function"),
            (lambda: INTEGERS.apply(mul, 0, 0), "not declared"),
            (lambda: INTEGERS.apply(refl), "takes 1 arguments"),
        ],
    )
    def test_misuse_is_refused(self, build, message):
        with pytest.raises(UsageError, match=message):
            build()


class TestFormats:
    def test_text(self):
        assert gat.to_text(compose).splitlines() == [
            "a : Ob    b : Ob    f : Hom(a, b)    c : Ob    g : Hom(b, c)",
            "─" * 60 + " compose",
            "compose(f, g) : Hom(a, c)",
        ]
        assert gat.to_text(MONOID).endswith(
            "x : El\n" + "─" * 18 + " right-unit\nmul(x, e) = x : El"
        )

    def test_latex_keeps_a_name_as_text(self):
        assert gat.to_latex(GAT("T", (Sort(r"a_b\c%"),))).splitlines() == [
            r"\begin{gather*}",
            r"\frac{}{\mathsf{a\_b\backslash{}c\%}\ \text{sort}}\ \mathrm{a\_b\backslash{}c\%}",
            r"\end{gather*}",
        ]

    @pytest.mark.parametrize("theory", THEORIES, ids=lambda theory: theory.name)
    def test_json_round_trip(self, theory):
        assert gat.from_json(gat.to_json(theory)) == theory
        assert gat.from_json(gat.to_json(theory).encode("utf-8-sig")) == theory

    @pytest.mark.parametrize(
        ("edit", "message"),
        [
            (lambda record: record.update(version=2), "version is 2"),
            (lambda record: record["rules"].pop(0), "'Ob' is missing"),
            (lambda record: record["rules"].append(record["rules"][3]), "declares id twice"),
            (lambda record: record["rules"][1].update(kind="type"), "not a kind of rule"),
            (lambda record: record["rules"][1].update(params=3), "not iterable"),
            (lambda record: record["rules"][-1].update(right=["id", "a"]), "is wanted as"),
            (lambda record: record["rules"][-1].update(right=["associative"]), "is an equation"),
            (lambda record: record["rules"][-1]["context"].append(["k", ["Ob"]]), "not use it"),
            (lambda record: record["rules"][-1]["context"].append(["a", ["Ob"]]), "binds a twice"),
        ],
    )
    def test_json_is_checked_like_python(self, edit, message):
        record = json.loads(gat.to_json(CATEGORY))
        edit(record)
        with pytest.raises(InputError, match=message):
            gat.from_json(json.dumps(record))

    @pytest.mark.parametrize("text", ["", "[]", "null", '{"version": 1', "[" * 100_000], ids=len)
    def test_what_is_not_a_theory_is_refused(self, text):
        with pytest.raises(InputError, match="not a theory"):
            gat.from_json(text)


def test_the_opening_example_runs():
    failed, attempted = doctest.testmod(gat)
    assert attempted > 0 == failed


def test_importing_the_library_leaves_the_kernel_unloaded():
    code = (
        "import sys, sail_core, sail_core.theory; sys.exit('sail_core.theory.gat' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
