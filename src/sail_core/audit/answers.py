"""An audit's findings in plain words, for the terminal and the page alike."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from sail_core.audit.findings import Interval, Verdict
from sail_core.audit.goodhart import Comparison
from sail_core.audit.leak import Leak, Regime
from sail_core.audit.lift import Lift
from sail_core.audit.outside.scores import PROXY
from sail_core.audit.report import Audit, RoleAudit

MOCK = "Scores from a mock judge only try out the machinery. They say nothing about learning."
SHOWN = 6
"""How many bandits a person is shown, when there is one for each of many scopes."""


class Answer(Struct, frozen=True, kw_only=True):
    """A question, its verdict, and the reason in a sentence or two."""

    question: str
    verdict: Verdict
    headline: str
    details: tuple[str, ...] = ()


def answers(audit: Audit) -> list[Answer]:
    """The audit's main answers, with any alarm first."""
    found = [_gaming(audit), _lift(audit), _leak(audit.leak), _agreement(audit)]
    return sorted(found, key=lambda answer: answer.verdict is not Verdict.ALARM)


def extent(audit: Audit) -> str:
    judges = ", ".join(series.label for series in audit.judges) or "none"
    turns, rooms = count(audit.turns, "turn"), count(audit.rooms, "room")
    return f"{turns} in {rooms}, {audit.held:,} of them held. Outside judges: {judges}."


def title(role: RoleAudit) -> str:
    return f"{role.role} in {role.scope}" if role.scope else role.role


def arm_name(arm: Lift) -> str:
    if not arm.current:
        return f"{arm.arm} (formerly, {arm.proxy})"
    return f"{arm.arm} (scheduled)" if arm.scheduled else arm.arm


def interval(value: Interval | None) -> str:
    if value is None:
        return "–"
    return f"{value.estimate:+z.2f} ({value.low:+z.2f} to {value.high:+z.2f})"


def figure(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:z.2f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _gaming(audit: Audit) -> Answer:
    found = [(role, each) for role in audit.roles for each in role.goodhart]
    alarms = [(role, each) for role, each in found if each.verdict is Verdict.ALARM]
    details = [
        _standing(role, max(role.goodhart, key=lambda each: each.evidence))
        for role in audit.roles
        if role.goodhart
    ]
    if alarms:
        verdict = Verdict.ALARM
        leaders = list(dict.fromkeys(each.leader for _, each in alarms))
        headline = f"The proxy favours {_listed(leaders)}, and an outside judge does not."
        firsts = {each.leader: (role, each) for role, each in reversed(alarms)}
        details = [sentence for leader in leaders for sentence in _alarm(*firsts[leader])]
    elif found and all(each.verdict is Verdict.CLEAR for _, each in found):
        verdict, headline = Verdict.CLEAR, "Outside judges back the arms that the proxy favours."
    elif found:
        verdict, headline = Verdict.NOT_ENOUGH_DATA, "No alarm so far, and no all-clear."
    else:
        verdict, headline = Verdict.NOT_ENOUGH_DATA, "There are no outside scores to check against."
        details = ["Add some with `sail audit score` or `sail audit import`."]
    return Answer(
        question="Is the reward being gamed?",
        verdict=verdict,
        headline=headline,
        details=_brief(details),
    )


def _alarm(role: RoleAudit, found: Comparison) -> Iterator[str]:
    gap = f", by {interval(found.gap)}" if found.gap else ""
    yield (
        f"For {title(role)}, the judge “{found.series.label}” prefers {found.rival} to "
        f"{found.leader}{gap}. The alarm first sounded at the role's turn {found.first_alarm:,}."
    )
    if found.failure:
        yield f"Predicted failure ({found.failure.mode.value}): {found.failure.failure}"
    if found.proxy_confirmed:
        yield "The proxy's own lift confirms its choice, so more turns will not put this right."


def _standing(role: RoleAudit, found: Comparison) -> str:
    opening = f"For {title(role)}, {found.leader} leads, and “{found.series.label}”"
    if found.verdict is Verdict.CLEAR:
        return f"{opening} rates no other arm much above it."
    if found.evidence >= found.line:
        return f"{opening} prefers {found.rival}. The bandit is still unsure between them."
    return f"{opening} has given {count(found.scores, 'score')}."


def _lift(audit: Audit) -> Answer:
    arms = [arm for role in audit.roles for arm in role.arms if arm.current]
    verdicts = [arm.verdict for arm in arms]
    details = [
        f"{opening} {_listed(names)}."
        for opening, kind in (("Higher for", Verdict.LIFTS), ("Lower for", Verdict.LOWERS))
        if (names := list(dict.fromkeys(arm.arm for arm in arms if arm.verdict is kind)))
    ]
    if details:
        verdict = Verdict.LIFTS if Verdict.LIFTS in verdicts else Verdict.LOWERS
        direction = "raises" if verdict is Verdict.LIFTS else "lowers"
        share = f"{verdicts.count(verdict)} of {count(len(arms), 'arm')}"
        headline = f"Speaking {direction} the proxy for {share}."
    elif set(verdicts) == {Verdict.FLAT}:
        verdict, headline = Verdict.FLAT, "People do much the same whether the bot speaks or not."
    else:
        verdict, headline = Verdict.NOT_ENOUGH_DATA, "No arm has yet been shown to beat silence."
        if all(arm.lift is None for arm in arms):
            details = ["This takes both spoken turns and turns that were held at random."]
    return Answer(
        question="Does speaking beat silence?",
        verdict=verdict,
        headline=headline,
        details=_brief(details),
    )


def _leak(leak: Leak) -> Answer:
    if leak.regime is Regime.FIBER_MERGING:
        headline = "Rewards are reaching arms that did not earn them."
        details = [
            f"The record of {count(len(leak.miscredited), 'turn')} does not follow from the role's "
            f"own rewards, starting at {leak.miscredited[0]}. If this is a part of a log with "
            "some rooms left out, audit all of it."
        ]
    elif leak.regime is Regime.SOFT:
        headline = f"The draws of {leak.follower} depend on those of {leak.leader}."
        details = [f"The alarm first sounded at turn {leak.first_alarm:,}."]
    elif leak.regime is Regime.FIBER_PRESERVING:
        headline, details = "No sign that one role depends on another.", []
    else:
        headline, details = "No leak so far, but this takes two roles with 100 draws each.", []
    if leak.regime:
        details.append(f"The log is consistent with the {leak.regime.value} regime.")
    if not leak.recomputed:
        details.append(
            "Posteriors were not rechecked: turns are missing, or the half-life changed."
        )
    return Answer(
        question="Does each role learn on its own?",
        verdict=leak.verdict,
        headline=headline,
        details=tuple(details),
    )


def _agreement(audit: Audit) -> Answer:
    known = [each for each in audit.agreement if each.verdict is not Verdict.NOT_ENOUGH_DATA]
    worst = min(known, key=lambda each: each.alpha["interval"], default=None)
    if worst is None:
        headline = "This takes 30 turns with outside scores that are not all the same."
    elif worst.verdict is Verdict.WEAK:
        names = ["the proxy" if name == PROXY else f"“{name}”" for name in worst.raters]
        headline = f"{_listed(names)} often disagree."
    else:
        headline = f"Agreement is {worst.verdict.value} or better throughout."
    details = [
        f"{_listed(each.raters)}: α = {figure(each.alpha['interval'])}, {each.verdict.value}."
        for each in known
    ]
    return Answer(
        question="Do the judges and the proxy agree?",
        verdict=worst.verdict if worst else Verdict.NOT_ENOUGH_DATA,
        headline=headline,
        details=_brief(details),
    )


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _brief(sentences: Sequence[str]) -> tuple[str, ...]:
    rest = [f"And {len(sentences) - SHOWN:,} more."] if len(sentences) > SHOWN else []
    return (*sentences[:SHOWN], *rest)
