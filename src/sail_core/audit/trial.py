"""The first question: over all moves, does speaking beat silence?

Every turn that a coin made held or spoken is one point of a randomised trial, and counts on the
side that the coin chose, whatever happened next. A retracted turn counts with its scored window.
A turn with no score counts as the worst that it could have been for each verdict.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from sail_core.audit.contrast import Side, Terms, contrast
from sail_core.audit.findings import Interval, Trace, Verdict, conclude, verdict_on
from sail_core.audit.guesses import guess
from sail_core.audit.ledger import Draw, Ledger
from sail_core.audit.log import Log
from sail_core.audit.outside.sampling import inclusions, lot
from sail_core.audit.outside.scores import Marks, Series
from sail_core.audit.sequential import ALPHA, Flags, Floats

_RISKS = (0.8 * ALPHA, 0.2 * ALPHA)
"""Most of the 5% goes to showing a lift, which is the question. Each arm is tested for harm too."""

_LOPSIDED = 3.5
"""Standard deviations by which the held share of some marks can differ from the coin's."""


class Overall(Struct, frozen=True, kw_only=True):
    """Speaking against silence, over all roles, arms and rooms, by one measure."""

    series: Series | None
    """The outside judge whose scores are compared, or `None` for the bot's own proxies."""
    verdict: Verdict
    lift: Interval | None
    """`None` until both a spoken turn and a held one have been scored."""
    spoken: int
    held: int
    """These two count only scored turns that were held or spoken at random."""
    lost: int
    """Turns of the trial that ended with no score."""
    first_verdict: int | None
    """The spoken turns after which somebody who watched would first have seen zero ruled out."""
    lopsided: bool
    """The judge chose its turns by whether they were spoken, so there is no verdict."""
    trace: Trace | None


def by_proxies(log: Log) -> Overall:
    draws = [draw for draw in log.draws.values() if draw.randomised]
    scored = np.array([draw.fired.arm in draw.rewards for draw in draws], dtype=np.bool_)
    waiting = np.array([draw.open for draw in draws], dtype=np.bool_)
    terms = None
    if draws:
        places = np.concatenate([ledger.opened[ledger.randomised] for ledger in log.ledgers])
        terms = Terms.merged([_terms(ledger) for ledger in log.ledgers], places.argsort())
    return _overall(None, draws, terms, scored=scored, waiting=waiting)


def _terms(ledger: Ledger) -> Terms:
    """One bandit's turns.

    A held window is scored for every arm on offer. Their mean, by each one's chance of being drawn,
    estimates the same background as the drawn arm's score does, with less noise.
    """
    rows, guesses = ledger.randomised, ledger.guesses
    held, hold, chances = ledger.held[rows], ledger.hold[rows], ledger.chances[rows]
    played = rows.nonzero()[0], ledger.drawn[rows]
    spoken = ledger.spoken_rewards[played]
    silent = (chances * np.where(chances > 0, ledger.held_rewards[rows], 0)).sum(axis=1)
    terms = Terms.of(
        Side(
            sign=1,
            chance=1 - hold,
            value=spoken,
            lost=~held & np.isnan(spoken),
            guess=guesses.spoken[played],
        ),
        Side(
            sign=-1,
            chance=hold,
            value=silent,
            lost=held & np.isnan(silent),
            guess=(chances * guesses.held[rows]).sum(axis=1),
        ),
    )
    # The bet is placed before the arm is drawn, so its guess is the mean over the arms.
    expected = (chances * (guesses.spoken - guesses.held)[rows]).sum(axis=1)
    return terms._replace(guess=terms.weight * expected)


def by_judge(log: Log, marks: Marks) -> Overall:
    """The same question, put to an outside judge's scores for the drawn sample."""
    panel = _panel(log, marks)
    draws = [draw for draw, _ in panel]
    found = (marks.scores.get(draw.fired.turn) for draw in draws)
    values = np.array([score.value if score else np.nan for score in found])
    scored, terms = np.isfinite(values), None
    if draws:
        held, hold = _coins(draws)
        opened, closed = np.array([(draw.opened, draw.closed) for draw in draws]).T
        said, silent = guess(values[:, None], held=held, opened=opened, closed=closed)
        sides = (
            Side(
                sign=sign,
                chance=chance,
                value=np.where(fell, values, np.nan),
                lost=fell & ~scored,
                guess=expected[:, 0],
            )
            for sign, chance, fell, expected in (
                (1, 1 - hold, ~held, said),
                (-1, hold, held, silent),
            )
        )
        terms = Terms.of(*sides, scale=np.array([weight for _, weight in panel]))
    due = np.array([draw.open or bool(draw.rewards) for draw in draws], dtype=np.bool_)
    return _overall(marks.series, draws, terms, scored=scored, waiting=due & ~scored)


def _panel(log: Log, marks: Marks) -> list[tuple[Draw, float]]:
    """The turns that a judge should have scored, with weights that undo the sample's tilt."""
    series, scores = marks.series, marks.scores
    if series.rate is not None:
        picked = inclusions(log, rate=series.rate, seed=series.seed or 0)
        panel = [(draw, odds.least / odds.chance) for draw, odds in picked]
    else:
        # Nobody can mark a window that was never scored, so a like share of those counts as lost.
        windows = [turn in scores for turn, draw in log.draws.items() if draw.rewards]
        share = sum(windows) / max(len(windows), 1)
        panel = [
            (draw, 1.0)
            for turn, draw in log.draws.items()
            if turn in scores or (not draw.rewards and lot("lost", turn) < share)
        ]
    panel = [(draw, weight) for draw, weight in panel if draw.randomised]
    marked = [place for place, (draw, _) in enumerate(panel) if draw.fired.turn in scores]
    # Scoring may have begun late, or with spoken turns alone. The trial starts once it has reached
    # a held one, which is itself left out because it was chosen for being held.
    start = next((place + 1 for place in marked if panel[place][0].fired.held), len(panel))
    return panel[start : marked[-1] + 1] if marked else []


def _coins(draws: Sequence[Draw]) -> tuple[Flags, Floats]:
    """Whether each turn was held, and the chance that it had of that."""
    held = np.array([draw.fired.held for draw in draws], dtype=np.bool_)
    return held, np.array([draw.fired.hold for draw in draws])


def _overall(
    series: Series | None,
    draws: Sequence[Draw],
    terms: Terms | None,
    *,
    scored: Flags,
    waiting: Flags,
) -> Overall:
    held, hold = _coins(draws)
    spoken_count, held_count = int((scored & ~held).sum()), int((scored & held).sum())
    chosen_elsewhere = series is not None and series.rate is None
    lopsided = chosen_elsewhere and (held - hold).sum() ** 2 > _LOPSIDED**2 * (hold @ (1 - hold))
    lift = trace = first = None
    if terms and spoken_count and held_count and not lopsided:
        band = contrast(terms, risks=_RISKS)
        lift, trace = conclude(band, turns=np.arange(len(draws)) + 1, waiting=waiting)
        if (settled := (band.low > 0) | (band.high < 0)).any():
            first = int((~held[: settled.argmax() + 1]).sum())
    return Overall(
        series=series,
        verdict=verdict_on(lift),
        lift=lift,
        spoken=spoken_count,
        held=held_count,
        lost=int((~scored & ~waiting).sum()),
        first_verdict=first,
        lopsided=bool(lopsided),
        trace=trace,
    )
