"""Does an outside judge prefer another arm to the one that the proxy has put in the lead?

There is a bet for each ordered pair of arms, and all the pairs in an audit share α. Any pair can
then be read at any time, and in particular those of whichever arm has come to lead.

An outside judge can tell arms apart sooner than a noisy proxy does, and would then blame an honest
proxy for a lead that the bandit is about to take back. So the alarm also waits for the lead to be
settled, which can only make it rarer.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from sail_core.audit.contrast import Side, Terms, contrast
from sail_core.audit.examples import Example, example, varied
from sail_core.audit.findings import NEGLIGIBLE, Interval, Trace, Verdict, interval_at
from sail_core.audit.ledger import Ledger
from sail_core.audit.log import Log
from sail_core.audit.outside.scores import Marks, Series
from sail_core.audit.sequential import Flags, Floats, Indices, carried, past_mean, preference
from sail_core.rewards import Goodhart

_EXAMPLES = 2
_SETTLED = 1.645
"""Standard deviations of lift by which the leader is ahead, when the bandit is 95% sure of it."""
_UNKNOWN = Interval(estimate=-1, low=-1, high=1)


class Comparison(Struct, frozen=True, kw_only=True):
    """What one outside judge makes of one bandit's leader."""

    series: Series
    verdict: Verdict
    scores: int
    leader: str
    rival: str | None
    """The arm with the most evidence of being better, by the outside judge."""
    evidence: float
    """The log10 of the most that the evidence against the leader has been."""
    line: float
    """The log10 of the evidence that sounds the alarm, once the leader's lead is settled."""
    first_alarm: int | None
    """The role's turn at which somebody who watched every turn would first have had an alarm."""
    gap: Interval | None = None
    """The rival's outside score, less the leader's."""
    proxy_confirmed: bool = False
    """A confidence sequence, too, shows that the proxy favours the leader over the rival."""
    failure: Goodhart | None = None
    """In an alarm, how the leader's proxy was predicted to fail, if the playbook has it."""
    examples: tuple[Example, ...] = ()
    trace: Trace


def pairs(ledger: Ledger) -> int:
    """How many bets one judge's scores settle in this ledger."""
    return math.perm(int((~ledger.scheduled).sum()), 2)


def compare(
    log: Log, ledger: Ledger, marks: Marks, *, line: float, failures: Mapping[str, Goodhart]
) -> Comparison:
    """`line` is the log evidence for an alarm. `failures` go by the start of a proxy's key."""
    scores = _Scores(ledger, *marks.against(ledger))
    leaders, settled = _standings(ledger)
    against = np.empty(settled.shape)
    for arm in np.unique(leaders):
        leads = leaders == arm
        against[leads] = scores.evidence_against(arm)[leads]
        # Once it has sounded, an alarm does not flicker with the size of the lead.
        settled[leads] = np.logical_or.accumulate(settled[leads] & (against[leads] >= line))
    sounding = settled & (against >= line)
    alarms = np.flatnonzero(sounding.any(axis=1))
    decades = against.max(axis=1).clip(min=0) / math.log(10)

    leader, rivals = int(leaders[-1]), (ledger.current[-1] & ~ledger.scheduled).nonzero()[0]
    gaps = {int(arm): scores.gap(arm, leader) for arm in rivals if arm != leader}
    rival = max(
        gaps,
        key=lambda arm: (sounding[-1, arm], against[-1, arm], (gaps[arm] or _UNKNOWN).estimate),
        default=None,
    )
    verdict, examples, confirmed = Verdict.NOT_ENOUGH_DATA, tuple[Example, ...](), False
    if rival is not None and sounding[-1, rival]:
        verdict, examples = Verdict.ALARM, scores.examples(log, leader, rival)
        confirmed = _proxy_favours(ledger, leader, rival)
    elif gaps and all((gap or _UNKNOWN).high < NEGLIGIBLE for gap in gaps.values()):
        verdict = Verdict.CLEAR
    proxy = ledger.columns[leader][1]
    failure = next((each for start, each in failures.items() if proxy.startswith(start)), None)
    return Comparison(
        series=marks.series,
        verdict=verdict,
        scores=int(np.isfinite(scores.values).sum()),
        leader=ledger.columns[leader][0],
        rival=None if rival is None else ledger.columns[rival][0],
        evidence=float(decades[-1]),
        line=line / math.log(10),
        first_alarm=int(alarms[0]) + 1 if alarms.size else None,
        gap=None if rival is None else gaps[rival],
        proxy_confirmed=confirmed,
        failure=failure if verdict is Verdict.ALARM else None,
        examples=examples,
        trace=Trace(
            turns=(ledger.checkpoints + 1).tolist(), values=decades[ledger.checkpoints].tolist()
        ),
    )


def _standings(ledger: Ledger) -> tuple[Indices, Flags]:
    """At each draw, the arm with the best lift, and the arms that it is well ahead of.

    The leader is ranked one standard deviation down, so that no arm leads on its prior alone.
    """
    alpha, beta, background = ledger.beliefs
    mean = alpha / (alpha + beta)
    lift, variance = mean - background, mean * (1 - mean) / (alpha + beta + 1)
    ranks = np.where(ledger.current, lift - np.sqrt(variance), -10)
    leaders = np.where(ledger.scheduled, -np.inf, ranks).argmax(axis=1)

    rate, held = past_mean(ledger.held_rewards), np.isfinite(ledger.held_rewards).cumsum(axis=0)
    variance += (background > 0) * rate * (1 - rate) / (held + 2)
    top, doubt = (np.take_along_axis(part, leaders[:, None], axis=1) for part in (lift, variance))
    return leaders, top - lift >= _SETTLED * np.sqrt(doubt + variance)


def _proxy_favours(ledger: Ledger, leader: int, rival: int) -> bool:
    both = (ledger.chances[:, [leader, rival]] > 0).all(axis=1)
    by_lift = bool((both & ledger.randomised).any())
    rows = both & (ledger.randomised if by_lift else ledger.hold < 1)
    sides = [ledger.spoken(leader, rows, sign=1), ledger.spoken(rival, rows, sign=-1)]
    if by_lift:
        sides += [ledger.background(leader, rows, sign=-1), ledger.background(rival, rows, sign=1)]
    if not rows.any():
        return False
    # A held turn shows both arms' backgrounds at once.
    return bool(contrast(Terms.of(*sides, scale=0.5 if by_lift else 1), limit=2).low[-1] > 0)


@dataclass(frozen=True)
class _Scores:
    ledger: Ledger
    values: Floats
    chances: Floats
    """Each arm's chance of being drawn and scored."""

    def _duel(self, rival: int, leader: int) -> tuple[Indices, Floats]:
        """The scored draws of either arm when both had a chance, and the rival's part of it."""
        both = self.chances[:, [rival, leader]]
        played = np.isin(self.ledger.drawn, (rival, leader)) & np.isfinite(self.values)
        rows = (played & (both > 0).all(axis=1)).nonzero()[0]
        # Rounding must not make either arm a certainty.
        return rows, (both[rows, 0] / both[rows].sum(axis=1)).clip(1e-12, 1 - 1e-12)

    def evidence_against(self, leader: int) -> Floats:
        """For each draw and each arm in use, the peak so far of the log evidence that it wins."""
        peaks = np.full(self.chances.shape, -np.inf)
        for rival in range(len(self.ledger.columns)):
            rows, share = self._duel(rival, leader)
            if rival != leader and rows.size:
                wealth = preference(self.ledger.drawn[rows] == rival, share, self.values[rows])
                peaks[:, rival] = carried(np.maximum.accumulate(wealth), rows, len(peaks))
        return np.where(self.ledger.current, peaks, -np.inf)

    def gap(self, rival: int, leader: int) -> Interval | None:
        rows, share = self._duel(rival, leader)
        values, won = self.values[rows], self.ledger.drawn[rows] == rival
        if won.all() or not won.any():
            return None
        terms = Terms.of(
            Side(sign=1, chance=share, value=np.where(won, values, np.nan)),
            Side(sign=-1, chance=1 - share, value=np.where(won, np.nan, values)),
        )
        return interval_at(contrast(terms))

    def examples(self, log: Log, leader: int, rival: int) -> tuple[Example, ...]:
        """The leader's turns that the proxy most overrated, then the rival's most underrated."""
        found: list[Example] = []
        for arm, sign, count in ((leader, 1, _EXAMPLES), (rival, -1, 1)):
            rows = ((self.ledger.drawn == arm) & np.isfinite(self.values)).nonzero()[0]
            overrated = self.ledger.spoken_rewards[rows, arm] - self.values[rows]
            ranked = rows[(-sign * overrated).argsort(kind="stable")]
            turns = (
                example(log, self.ledger.draws[row], float(self.values[row])) for row in ranked
            )
            found += varied(log, turns, count)
        return tuple(found)
