"""Does speaking an arm move its proxy, compared with holding the turn?"""

import numpy as np
from msgspec import Struct

from sail_core.audit.findings import NEGLIGIBLE, Interval, Trace, Verdict, latest
from sail_core.audit.ledger import Ledger, checkpoints
from sail_core.audit.sequential import contrast


class Lift(Struct, frozen=True, kw_only=True):
    """One arm under one version of its proxy."""

    arm: str
    proxy: str
    verdict: Verdict
    lift: Interval | None
    """`None` until the arm has been both spoken and held at random."""
    spoken: int
    held: int
    """These two count only turns that were held or spoken at random."""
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


def lifts(ledger: Ledger) -> tuple[Lift, ...]:
    return tuple(_lift(ledger, column) for column in range(len(ledger.columns)))


def _lift(ledger: Ledger, column: int) -> Lift:
    rows = ledger.randomised & (ledger.chances[:, column] > 0)
    sides = ledger.spoken(column, rows, sign=1), ledger.background(column, rows, sign=-1)
    spoken, held = (int(np.isfinite(side.value).sum()) for side in sides)
    interval = trace = None
    if spoken and held:
        band = contrast(*sides)
        kept = checkpoints(band.low.size)
        interval = latest(band)
        trace = Trace(
            turns=(rows.nonzero()[0][kept] + 1).tolist(),
            values=band.estimate[kept].tolist(),
            low=band.low[kept].tolist(),
            high=band.high[kept].tolist(),
        )
    arm, proxy = ledger.columns[column]
    alpha, beta, background = (float(part[-1, column]) for part in ledger.beliefs)
    return Lift(
        arm=arm,
        proxy=proxy,
        verdict=_verdict(interval),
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


def _verdict(lift: Interval | None) -> Verdict:
    if lift is None:
        return Verdict.NOT_ENOUGH_DATA
    if lift.low > 0:
        return Verdict.LIFTS
    if lift.high < 0:
        return Verdict.LOWERS
    if max(-lift.low, lift.high) < NEGLIGIBLE:
        return Verdict.FLAT
    return Verdict.NOT_ENOUGH_DATA
