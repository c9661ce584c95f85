"""Does speaking an arm move its proxy, compared with holding the turn?"""

import numpy as np
from msgspec import Struct

from sail_core.audit.contrast import Terms, contrast
from sail_core.audit.findings import Interval, Trace, Verdict, conclude, verdict_on
from sail_core.audit.ledger import Ledger


class Lift(Struct, frozen=True, kw_only=True):
    """One arm under one version of its proxy."""

    arm: str
    proxy: str
    verdict: Verdict
    lift: Interval | None
    """`None` until the arm has been both spoken and held at random."""
    spoken: int
    held: int
    """These two count only scored turns that were held or spoken at random."""
    scheduled: bool
    current: bool
    """False if a newer proxy has replaced this one, or the arm is no longer offered."""
    posterior: tuple[float, float]
    """The α and β of the bandit's own Beta posterior, when the arm was last on offer."""
    background: float
    """What the bandit then took the proxy's rate to be when the bot is silent."""
    lift_trace: Trace | None
    posterior_trace: Trace
    """The posterior mean and its central 95%."""


def lifts(ledger: Ledger, *, risk: float) -> tuple[Lift, ...]:
    """`risk` is each interval's chance of ever missing."""
    return tuple(_lift(ledger, column, risk) for column in range(len(ledger.columns)))


def _lift(ledger: Ledger, column: int, risk: float) -> Lift:
    rows = ledger.randomised & (ledger.chances[:, column] > 0)
    sides = ledger.spoken(column, rows, sign=1), ledger.background(column, rows, sign=-1)
    spoken, held = (int(np.isfinite(side.value).sum()) for side in sides)
    interval = trace = None
    if spoken and held:
        band = contrast(Terms.of(*sides), risks=(risk / 2, risk / 2))
        interval, trace = conclude(band, turns=rows.nonzero()[0] + 1, waiting=ledger.open[rows])
    arm, proxy = ledger.columns[column]
    alpha, beta, background = (float(part[-1, column]) for part in ledger.beliefs)
    return Lift(
        arm=arm,
        proxy=proxy,
        verdict=verdict_on(interval),
        lift=interval,
        spoken=spoken,
        held=held,
        scheduled=bool(ledger.scheduled[column]),
        current=bool(ledger.current[-1, column]),
        posterior=(alpha, beta),
        background=background,
        lift_trace=trace,
        posterior_trace=_posterior_trace(ledger, column),
    )


def _posterior_trace(ledger: Ledger, column: int) -> Trace:
    from scipy.special import betaincinv  # Slow to import, and α and the rubrics do without it.

    rows = ledger.checkpoints[ledger.current[ledger.checkpoints, column]]
    alpha, beta, _ = (part[rows, column] for part in ledger.beliefs)
    return Trace(
        turns=(rows + 1).tolist(),
        values=(alpha / (alpha + beta)).tolist(),
        low=betaincinv(alpha, beta, 0.025).tolist(),
        high=betaincinv(alpha, beta, 0.975).tolist(),
    )
