"""The audit: every question, asked of one log."""

import math
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from sail_core.audit.examples import Example, good_and_poor
from sail_core.audit.findings import Verdict
from sail_core.audit.goodhart import Comparison, compare, pairs
from sail_core.audit.leak import Leak, find_leak
from sail_core.audit.lift import Lift, lifts
from sail_core.audit.log import Log
from sail_core.audit.outside.scores import Marks, OutsideScore, Series, newest
from sail_core.audit.progress import FailingRoom, Wait, failing_rooms, wait
from sail_core.audit.raters import Agreement, agreements
from sail_core.audit.sequential import ALPHA
from sail_core.audit.trial import Overall, by_judge, by_proxies
from sail_core.audit.whatif import WhatIf, what_if
from sail_core.bandit import Policy
from sail_core.judge import SAIL, Playbook
from sail_core.theory import AnyMove


class RoleAudit(Struct, frozen=True, kw_only=True):
    """The findings for one role's bandit in one scope."""

    scope: str
    role: str
    turns: int
    arms: tuple[Lift, ...]
    goodhart: tuple[Comparison, ...]
    """One for each outside judge that has scored this bandit's turns."""
    what_if: tuple[WhatIf, ...]

    @property
    def alarm(self) -> Comparison | None:
        """The first outside judge's comparison that sounds the Goodhart alarm, if any does."""
        return next((each for each in self.goodhart if each.verdict is Verdict.ALARM), None)


class Audit(Struct, frozen=True, kw_only=True):
    """All the findings. They hold no chat text."""

    alarm: bool
    """Whether the Goodhart alarm or the leak test has sounded."""
    overall: Overall
    """Whether speaking beats silence, by the bot's own proxies."""
    outside: tuple[Overall, ...]
    """The same question, for each outside judge."""
    wait: Wait | None
    failing: tuple[FailingRoom, ...]
    turns: int
    held: int
    rooms: int
    judges: tuple[Series, ...]
    roles: tuple[RoleAudit, ...]
    """Those with an alarm come first, and then the busiest."""
    leak: Leak
    agreement: tuple[Agreement, ...]
    good: tuple[Example, ...]
    poor: tuple[Example, ...]


def audit(
    log: Log,
    scores: Iterable[OutsideScore] = (),
    *,
    playbook: Playbook[AnyMove] = SAIL,
    policies: Mapping[str, Policy] | None = None,
) -> Audit:
    """Audit a log, with any outside scores from one collection.

    Any roles can be audited. The `playbook` only supplies its proxies' predicted failures and the
    order of its arms. `policies` are estimated, by name, beside the built-in what-ifs.
    """
    judges = newest(log, scores)
    panels = _panels(log, judges)
    bets = sum(pairs(each) * len(panel) for each, panel in zip(log.ledgers, panels, strict=True))
    line = math.log(max(bets, 1) / ALPHA)
    arms = sum(len(ledger.columns) for ledger in log.ledgers)
    failures = {each.proxy.key(""): each.proxy.goodhart for each in playbook.tactics.values()}
    roles = [
        RoleAudit(
            scope=ledger.scope,
            role=ledger.role,
            turns=len(ledger.draws),
            arms=lifts(ledger, risk=ALPHA / arms),
            goodhart=tuple(
                compare(log, ledger, marks, line=line, failures=failures)
                for marks in panel
                if pairs(ledger)
            ),
            what_if=what_if(ledger, panel, policies or {}),
        )
        for ledger, panel in zip(log.ledgers, panels, strict=True)
    ]
    fibers = playbook.theory.fibers
    leak = find_leak(log, {f.role.value: [move.arm.value for move in f.sampled] for f in fibers})
    overall, alarms = by_proxies(log), [role.alarm for role in roles if role.alarm]
    good, poor = good_and_poor(
        log,
        gamed={alarm.leader for alarm in alarms},
        shown={each.turn for alarm in alarms for each in alarm.examples},
    )
    return Audit(
        alarm=leak.verdict is Verdict.ALARM or bool(alarms),
        overall=overall,
        outside=tuple(by_judge(log, marks) for marks in judges),
        wait=wait(log, overall),
        failing=failing_rooms(log),
        turns=len(log.draws),
        held=sum(int(ledger.held.sum()) for ledger in log.ledgers),
        rooms=len({draw.fired.room for draw in log.draws.values()}),
        judges=tuple(marks.series for marks in judges),
        roles=tuple(sorted(roles, key=lambda role: not role.alarm)),
        leak=leak,
        agreement=agreements(log, judges),
        good=good,
        poor=poor,
    )


def _panels(log: Log, judges: Sequence[Marks]) -> list[list[Marks]]:
    """For each ledger, the judges that have scored any of its turns."""
    return [
        [m for m in judges if not m.scores.keys().isdisjoint(ledger.turns)]
        for ledger in log.ledgers
    ]
