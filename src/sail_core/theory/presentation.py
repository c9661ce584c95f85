"""Any `Theory` as a GAT, and its running code as a model of that GAT.

`Fires`, `Unscheduled`, `Sampled` and `Plays` are propositions: sorts with one element where they
hold, and none where they do not. An operation into a proposition is then an inference rule, and
the model check confirms that its conclusion holds wherever its premises do.
"""

from collections.abc import Callable, Iterable
from enum import Enum

from sail_core.theory import gat
from sail_core.theory.fibration import Theory
from sail_core.theory.gat import GAT, Equation, Model, Operation, Sort, Var
from sail_core.theory.moves import AnyMove
from sail_core.theory.state import SMALL_LIMITS, RoomState, Thresholds, state_grid

ROLE = Sort("Role")
_r, _other = gat.variables("r r2", ROLE())
ARM = Sort("Arm", (_r,))
MOVE = Sort("Move")
_a, _m = Var("a", ARM(_r)), Var("m", MOVE())
PAIR = Operation("move", (_r, _a), MOVE())
ROLE_OF = Operation("role", (_m,), ROLE())
ARM_OF = Operation("arm", (_m,), ARM(ROLE_OF(_m)))

MOVES = GAT(
    "Moves",
    (
        *(ROLE, ARM, MOVE, PAIR, ROLE_OF, ARM_OF),
        Equation("role-of-move", ROLE_OF(PAIR(_r, _a)), _r),
        Equation("arm-of-move", ARM_OF(PAIR(_r, _a)), _a),
        Equation("move-of-parts", PAIR(ROLE_OF(_m), ARM_OF(_m)), _m),
    ),
)
"""Move := Σ (r : Role) Arm(r)."""

STATE = Sort("RoomState")
LIMITS = Sort("Thresholds")
_s, _t = Var("s", STATE()), Var("t", LIMITS())
FIRES = Sort("Fires", (_s, _t, _r))
UNSCHEDULED = Sort("Unscheduled", (_s, _t, _r))
SAMPLED = Sort("Sampled", (_r, _a))
PLAYS = Sort("Plays", (_s, _t, _m))
_p = Var("p", FIRES(_s, _t, _r))
_DRAW = Operation(
    "bandit-draw",
    (_p, Var("q", UNSCHEDULED(_s, _t, _r)), Var("d", SAMPLED(_r, _a))),
    PLAYS(_s, _t, PAIR(_r, _a)),
)
_OWN_FIBER = Operation("own-fiber", (Var("p", PLAYS(_s, _t, _m)),), FIRES(_s, _t, ROLE_OF(_m)))

TURNS = MOVES.extend(
    "Turns",
    *(STATE, LIMITS, FIRES, UNSCHEDULED, SAMPLED, PLAYS, _DRAW, _OWN_FIBER),
    Equation("exclusive-guards", _r, _other, given=(_p, Var("q", FIRES(_s, _t, _other)))),
)
"""What every theory of moves shares."""

_EVIDENCE = "evidence"


def role_constant(role: Enum) -> Operation:
    """A role's constant. The quotes in its name keep it apart from every other symbol."""
    return Operation(f"'{role.value}'", (), ROLE())


def arm_constant(role: Enum, arm: Enum) -> Operation:
    return Operation(f"'{role.value}/{arm.value}'", (), ARM(role_constant(role)()))


def term_of(move: AnyMove) -> gat.Term:
    """A move as a closed term of the sort `MOVE`."""
    return PAIR(role_constant(move.role)(), arm_constant(move.role, move.arm)())


def proposition(holds: Callable[..., bool]) -> Callable[..., tuple[str, ...]]:
    """A predicate, as the meaning of a sort."""
    return lambda *args: (_EVIDENCE,) if holds(*args) else ()


def inference(*premises: object) -> str:
    """The meaning of any operation into a proposition."""
    return _EVIDENCE


def gat_of(theory: Theory[AnyMove]) -> GAT:
    """`TURNS`, with a constant for each of the theory's roles and arms."""
    return TURNS.extend(theory.name, *(constant for constant, _ in _constants(theory)))


def model_of(
    theory: Theory[AnyMove],
    *,
    states: Iterable[RoomState] | None = None,
    limits: Iterable[Thresholds] = (SMALL_LIMITS,),
) -> Model:
    """The theory's own enums, decoder, guards and schedules, over finitely many states.

    By default the counters run from 0 to 2, on both sides of thresholds of 2, 1 and 2, and any
    role's trigger may be latched.
    """
    fibers = {fiber.role: fiber for fiber in theory.fibers}
    if states is None:
        states = state_grid(range(3), [role.value for role in fibers])

    def plays(state: RoomState, limits: Thresholds, move: AnyMove) -> bool:
        return any(
            theory.guards[role](state, limits) and move in fiber.candidates(state, limits)
            for role, fiber in fibers.items()
        )

    return Model.of(
        gat_of(theory),
        {
            ROLE: fibers,
            ARM: lambda role: (move.arm for move in fibers[role].moves),
            MOVE: theory.moves,
            PAIR: lambda role, arm: theory.decode(role.value, arm.value),
            ROLE_OF: lambda move: move.role,
            ARM_OF: lambda move: move.arm,
            STATE: states,
            LIMITS: limits,
            FIRES: proposition(lambda s, t, role: theory.guards[role](s, t)),
            UNSCHEDULED: proposition(lambda s, t, role: fibers[role].schedule(s, t) is None),
            SAMPLED: proposition(lambda role, arm: any(m.arm is arm for m in fibers[role].sampled)),
            PLAYS: proposition(plays),
            _DRAW: inference,
            _OWN_FIBER: inference,
            **dict(_constants(theory)),
        },
    )


def _constants(theory: Theory[AnyMove]) -> Iterable[tuple[gat.Symbol, Enum]]:
    for fiber in theory.fibers:
        yield role_constant(fiber.role), fiber.role
        for move in fiber.moves:
            yield arm_constant(fiber.role, move.arm), move.arm
