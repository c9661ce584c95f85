"""The slow theory, the fast theory, and Distill as the morphism between them.

`DISTILL` sends Card to Move, and Connection(c₁, c₂) to the sort expression Arm(role(c₂)). An
artifact realises it on a corpus, and `check_routes` is the part of its law that needs no encoder.
"""

from collections.abc import Iterable, Iterator

from sail_core.distill.artifact import Artifact
from sail_core.distill.miners import Connection, Corpus
from sail_core.theory import SAIL_THEORY, Move, gat, wire
from sail_core.theory import presentation as sail
from sail_core.theory.gat import GAT, Interpretation, Model, Operation, Proved, Refuted, Sort, Var

CARD = Sort("Card")
_c, _c1, _c2 = gat.variables("c c1 c2", CARD())
DISTINCT = Sort("Distinct", (_c1, _c2))
CONNECTION = Sort("Connection", (_c1, _c2, Var("d", DISTINCT(_c1, _c2))))
NEVER = Sort("Never")
_NO_SELF_LINK = Operation("no-self-link", (Var("d", DISTINCT(_c, _c)),), NEVER())

SLOW_THEORY = GAT("SlowTheory", (CARD, DISTINCT, CONNECTION, NEVER, _NO_SELF_LINK))
"""Connection(c₁, c₂) can be formed only from two cards and a proof that they are distinct."""

PERSONA_HINT = Sort("PersonaHint", (Var("m", sail.MOVE()),))
FAST_THEORY = sail.MOVES.extend("FastTheory", PERSONA_HINT)

DISTILL = Interpretation.of(
    SLOW_THEORY,
    FAST_THEORY,
    {
        CARD: sail.MOVE(),
        CONNECTION: lambda c1, c2, d: sail.ARM(sail.ROLE_OF(c2)),
        # Distinct cards may resemble one move, so distinctness is forgotten: these always hold.
        DISTINCT: lambda c1, c2: sail.MOVE(),
        NEVER: sail.MOVE(),
        _NO_SELF_LINK: lambda d: d,
    },
)


def slow_model(corpus: Corpus) -> Model:
    """A corpus as a model. A connection's first card is the one that prompts."""
    between: dict[object, list[Connection]] = {}
    for connection in corpus.connections:
        between.setdefault(connection.exchange, []).append(connection)
    return Model.of(
        SLOW_THEORY,
        {
            CARD: corpus.cards,
            DISTINCT: sail.proposition(lambda c1, c2: c1.record_uri != c2.record_uri),
            CONNECTION: lambda c1, c2, d: between.get((c1, c2), ()),
            NEVER: (),
            _NO_SELF_LINK: sail.inference,
        },
    )


def fast_model(artifact: Artifact) -> Model:
    """SAIL's own moves, with an artifact's hints."""
    moves = Model(sail.MOVES, sail.model_of(SAIL_THEORY).lookup)

    def hints(move: Move) -> Iterator[str]:
        return (hint.archetype for hint in artifact.hints if (hint.role, hint.arm) == wire(move))

    return moves.extend(FAST_THEORY, {PERSONA_HINT: hints})


def check_routes(artifact: Artifact, connections: Iterable[Connection] = ()) -> Proved | Refuted:
    """Whether connections have known types and land in one fiber each, and no fibers collapse.

    The given connections are tried first, since they make the clearest witnesses. Then comes
    every route that any other connection could take, and every hint.
    """
    connections = list(connections)
    # The fast model, pulled back along the morphism, says what each connection may become.
    image = DISTILL.migrate(fast_model(artifact))
    fibers = {
        move.role.value: {arm.value for arm in image.apply(CONNECTION, move, move, move)}
        for move in image.apply(CARD)
    }
    for role, arm, witness in _landings(artifact, connections):
        if arm not in fibers.get(role, ()):
            return Refuted(reason=f"{arm!r} is not in the fiber of {role!r}", assignment=witness)
    for connection in connections:
        if not artifact.landing.knows(connection.type):
            return Refuted(reason="its type has no route", assignment=_witness(connection))
    asking, telling = artifact.landing.asking.role, artifact.landing.telling.role
    if asking == telling:
        return Refuted(
            reason="two fibers collapse", assignment={"asking": asking, "telling": telling}
        )
    return Proved()


def _witness(connection: Connection) -> dict[str, object]:
    prompt, response = connection.exchange
    return {"c1": prompt.record_uri, "c2": response.record_uri, "type": connection.type}


def _landings(
    artifact: Artifact, connections: Iterable[Connection]
) -> Iterator[tuple[str, str, dict[str, object]]]:
    landing = artifact.landing
    for connection in connections:
        yield *landing.land(connection.exchange[1], connection.type), _witness(connection)
    for kind, routes in (("asking", landing.asking), ("telling", landing.telling)):
        for cause, arm in (
            *routes.by_cue,
            *routes.by_type.items(),
            ("otherwise", routes.otherwise),
        ):
            yield routes.role, arm, {"card": kind, "route": cause}
    for hint in artifact.hints:
        yield hint.role, hint.arm, {"hint": hint.archetype}
