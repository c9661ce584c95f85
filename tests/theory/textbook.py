"""Textbook theories, for the kernel's tests."""

from sail_core.theory.gat import GAT, Equation, Operation, Sort, Var, variables

El = Sort("El")
x, y, z = variables("x y z", El())
mul = Operation("mul", (x, y), El())
unit = Operation("e", (), El())
inv = Operation("inv", (x,), El())
MAGMA = GAT("Magma", (El, mul))
MONOID = MAGMA.extend(
    "Monoid",
    unit,
    Equation("associative", mul(mul(x, y), z), mul(x, mul(y, z))),
    Equation("left-unit", mul(unit(), x), x),
    Equation("right-unit", mul(x, unit()), x),
)
GROUP = MONOID.extend(
    "Group",
    inv,
    Equation("left-inverse", mul(inv(x), x), unit()),
    Equation("right-inverse", mul(x, inv(x)), unit()),
)

Ob = Sort("Ob")
a, b, c, d = variables("a b c d", Ob())
Hom = Sort("Hom", (a, b))
f, g, h = Var("f", Hom(a, b)), Var("g", Hom(b, c)), Var("h", Hom(c, d))
parallel = Var("f2", Hom(a, b))
compose = Operation("compose", (f, g), Hom(a, c))
identity = Operation("id", (a,), Hom(a, a))
GRAPH = GAT("Graph", (Ob, Hom))
CATEGORY = GRAPH.extend(
    "Category",
    compose,
    identity,
    Equation("associative", compose(compose(f, g), h), compose(f, compose(g, h))),
    Equation("left-identity", compose(identity(a), f), f),
    Equation("right-identity", compose(f, identity(b)), f),
)
THIN_CATEGORY = CATEGORY.extend("ThinCategory", Equation("thin", f, parallel))

Point = Sort("Point")
p, q, r = variables("p q r", Point())
Leq = Sort("Leq", (p, q))
pq, qr = Var("pq", Leq(p, q)), Var("qr", Leq(q, r))
refl = Operation("refl", (p,), Leq(p, p))
trans = Operation("trans", (pq, qr), Leq(p, r))
PREORDER = GAT(
    "Preorder", (Point, Leq, refl, trans, Equation("irrelevant", pq, Var("pq2", Leq(p, q))))
)

Nat = Sort("Nat")
m, n = variables("m n", Nat())
zero = Operation("Z", (), Nat())
succ = Operation("S", (n,), Nat())
plus = Operation("plus", (n, m), Nat())
NATURALS = GAT(
    "Naturals", (Nat, zero, succ, plus, Equation("plus-succ", plus(n, succ(m)), succ(plus(n, m))))
)

THEORIES = (MAGMA, MONOID, GROUP, GRAPH, CATEGORY, THIN_CATEGORY, PREORDER, NATURALS)
