"""SAIL's rule table as a GAT, stated apart from the guards so that one can check the other."""

import operator
from itertools import product

from sail_core.theory.fibration import Theory
from sail_core.theory.gat import Equation, Model, Operation, Sort, Var, variables
from sail_core.theory.moves import AnyMove, AskerArm, AskerMove, Role
from sail_core.theory.presentation import (
    FIRES,
    LIMITS,
    MOVE,
    PLAYS,
    STATE,
    gat_of,
    inference,
    model_of,
    proposition,
    role_constant,
    term_of,
)
from sail_core.theory.sail import SAIL_THEORY
from sail_core.theory.state import Thresholds, state_grid

_COUNT = Sort("Count")
_s, _t, _m = Var("s", STATE()), Var("t", LIMITS()), Var("m", MOVE())
_AT_LEAST, _BELOW, _MULTIPLE = (
    Sort(name, variables("i j", _COUNT())) for name in ("AtLeast", "Below", "MultipleOf")
)
_FIELDS = _question, _reply, _fires, _ask, _speak, _every = (
    Operation("msgs_since_question", (_s,), _COUNT()),
    Operation("msgs_since_reply", (_s,), _COUNT()),
    Operation("asker_fire_count", (_s,), _COUNT()),
    Operation("ask_after_no_question", (_t,), _COUNT()),
    Operation("speak_every", (_t,), _COUNT()),
    Operation("desirable_difficulty_every", (_t,), _COUNT()),
)

_unasked = Var("unasked", _AT_LEAST(_question(_s), _ask(_t)))
_asking = Var("asking", _BELOW(_question(_s), _ask(_t)))
_quiet = Var("quiet", _AT_LEAST(_reply(_s), _speak(_t)))
_due = Var("due", _MULTIPLE(_fires(_s), _every(_t)))
_asker = Var("p", FIRES(_s, _t, role_constant(Role.ASKER)()))
_driver = Var("p", FIRES(_s, _t, role_constant(Role.DISCOURSE_DRIVER)()))
_difficulty = term_of(AskerMove(arm=AskerArm.DESIRABLE_DIFFICULTY))
_override = Var("p", PLAYS(_s, _t, _difficulty))

# Each rule has its converse, or code that fired too often would still be a model.
_INFERENCES = (
    Operation("asker-intro", (_s, _t, _unasked), _asker.sort),
    Operation("asker-only-if-unasked", (_asker,), _unasked.sort),
    Operation("driver-intro", (_s, _t, _asking, _quiet), _driver.sort),
    Operation("driver-only-if-asking", (_driver,), _asking.sort),
    Operation("driver-only-if-quiet", (_driver,), _quiet.sort),
    Operation("scheduled-override", (_asker, _due), _override.sort),
    Operation("override-only-if-due", (_override,), _due.sort),
)

SAIL_RULES = gat_of(SAIL_THEORY).extend(
    "SAIL with its rules",
    *(_COUNT, _AT_LEAST, _BELOW, _MULTIPLE, *_FIELDS, *_INFERENCES),
    Equation("override-alone", _m, _difficulty, given=(_asker, _due, Var("q", PLAYS(_s, _t, _m)))),
)


def sail_model(theory: Theory[AnyMove] = SAIL_THEORY) -> Model:
    """SAIL's code as a model of `SAIL_RULES`, with counters on both sides of each threshold."""
    counts = 4
    limits = [
        Thresholds(ask_after_no_question=ask, speak_every=speak, desirable_difficulty_every=every)
        for ask, speak, every in product((0, 2), (0, 2), (1, 2, 3))
    ]
    return model_of(theory, states=state_grid(range(counts)), limits=limits).extend(
        SAIL_RULES,
        {
            _COUNT: range(counts),
            _AT_LEAST: proposition(operator.ge),
            _BELOW: proposition(operator.lt),
            _MULTIPLE: proposition(lambda i, j: i % j == 0 if j else i == 0),
            **{field: operator.attrgetter(field.name) for field in _FIELDS},
            **dict.fromkeys(_INFERENCES, inference),
        },
    )
