"""Is the joint posterior block-diagonal? That is, does each role depend on its own past alone?

A role could leak through what it learns, or through how it draws. The first is checked
by learning the log again. The second is a bet that the other role's arms predict this one's.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import permutations

import numpy as np
from msgspec import Struct

from sail_core.audit.findings import Trace, Verdict
from sail_core.audit.ledger import Draw, checkpoints
from sail_core.audit.log import Log
from sail_core.audit.relearning import is_whole, misdirected, unexplained
from sail_core.audit.sequential import ALPHA, Floats, Indices, carried, dependence

_ENOUGH = 100
"""With fewer draws than this in a second role, even heavy copying could go unseen."""


class Regime(Enum):
    """The three ways in which a theory of moves can grow."""

    FIBER_PRESERVING = "fiber-preserving"
    """Each role learns and draws alone."""
    FIBER_MERGING = "fiber-merging"
    """Roles share what they learn."""
    SOFT = "soft"
    """One role's choice depends on what is going on in another."""


class Leak(Struct, frozen=True, kw_only=True):
    """The leak test, over all roles."""

    verdict: Verdict
    regime: Regime | None
    """The simplest regime that the log is consistent with."""
    miscredited: tuple[str, ...]
    """Turns whose reward went astray, or whose beliefs the rewards before them do not explain."""
    recomputed: bool
    """Whether the beliefs could be checked, which takes a whole log with one half-life."""
    evidence: float
    """The log10 of the most that the evidence of dependent draws has been."""
    line: float
    first_alarm: int | None
    """The turn at which that evidence reached the line."""
    follower: str | None
    leader: str | None
    """If draws depend on another role: the role that follows, and the one that it follows."""
    trace: Trace


def find_leak(log: Log, arms: Mapping[str, Sequence[str]]) -> Leak:
    """`arms` gives the order of each role's arms where it is known, for spotting a copied place."""
    draws = list(log.draws.values())
    recomputed = not log.cut and is_whole(draws)
    astray = dict.fromkeys(misdirected(log))
    if recomputed:
        astray.update(dict.fromkeys(unexplained(log.events)))

    total, peaks = np.full(len(draws), -np.inf), []
    for follower, leader, wealth in _bets(draws, arms):
        total = np.logaddexp(total, wealth)
        peaks.append((float(wealth.max()), follower, leader))
    evidence = (total - math.log(len(peaks))) / math.log(10) if peaks else np.zeros(len(draws))
    line = -math.log10(ALPHA)
    crossings = (evidence >= line).nonzero()[0]

    choices = Counter(draw.fired.role for draw in draws if len(draw.chances) > 1)
    if astray or crossings.size:
        verdict, regime = Verdict.ALARM, Regime.FIBER_MERGING if astray else Regime.SOFT
    elif sum(count >= _ENOUGH for count in choices.values()) >= 2:
        verdict, regime = Verdict.CLEAR, Regime.FIBER_PRESERVING
    else:
        verdict, regime = Verdict.NOT_ENOUGH_DATA, None
    kept = checkpoints(len(draws))
    return Leak(
        verdict=verdict,
        regime=regime,
        miscredited=tuple(astray),
        recomputed=recomputed,
        evidence=float(evidence.max(initial=0)),
        line=line,
        first_alarm=int(crossings[0]) + 1 if crossings.size else None,
        follower=max(peaks)[1] if crossings.size else None,
        leader=max(peaks)[2] if crossings.size else None,
        trace=Trace(turns=(kept + 1).tolist(), values=evidence[kept].tolist()),
    )


def _bets(
    draws: Sequence[Draw], arms: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, str, Floats]]:
    """For each role, each other role and each kind of cue, the log wealth after every turn."""
    places: defaultdict[str, dict[str, int]] = defaultdict(dict)
    places.update((role, {arm: i for i, arm in enumerate(known)}) for role, known in arms.items())
    turns: defaultdict[str, list[int]] = defaultdict(list)
    for turn, draw in enumerate(draws):
        if not draw.fired.scheduled:
            turns[draw.fired.role].append(turn)
            place = places[draw.fired.role]
            for option in draw.fired.options:
                place.setdefault(option.arm, len(place))

    for role, other in permutations(turns, 2):
        place, own = places[role], np.array(turns[role])
        mine = [draws[turn] for turn in turns[role]]
        rows = np.arange(own.size).repeat([len(draw.chances) for draw in mine])
        columns = [place[option.arm] for draw in mine for option in draw.fired.options]
        chances = np.zeros((own.size, len(place)))
        chances[rows, columns] = [chance for draw in mine for chance in draw.chances]
        drawn = np.array([place[draw.fired.arm] for draw in mine])
        for cues in _cues(draws, role, other, places[other]):
            yield role, other, carried(dependence(cues, drawn, chances), own, len(draws))


def _cues(draws: Sequence[Draw], role: str, other: str, place: Mapping[str, int]) -> Indices:
    """Three guesses at what a role might follow in the other.

    They are its last arm anywhere, its last arm in the room, and its arm at the same decision
    number, which is how a shared stream of random numbers would show.
    """
    last, cues = -1, list[int]()
    in_room: dict[str, int] = {}
    by_number = defaultdict[str, dict[int, int]](dict)
    for draw in draws:
        fired = draw.fired
        if fired.role == role and not fired.scheduled:
            cues += last, in_room.get(fired.room, -1), by_number[fired.room].get(fired.number, -1)
        elif fired.role == other and not fired.scheduled:
            last = in_room[fired.room] = by_number[fired.room][fired.number] = place[fired.arm]
    return np.reshape(cues, (-1, 3)).T
