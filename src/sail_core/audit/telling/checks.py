"""The four questions behind the summary, each with its verdict and its reasons."""

from collections.abc import Iterator

from msgspec import Struct

from sail_core.audit.findings import Verdict
from sail_core.audit.goodhart import Comparison
from sail_core.audit.leak import Leak, Regime
from sail_core.audit.outside.scores import PROXY
from sail_core.audit.report import Audit, RoleAudit
from sail_core.audit.telling.moves import Tone, quoted
from sail_core.audit.telling.phrases import (
    brief,
    count,
    figure,
    informative,
    interval,
    listed,
    title,
)
from sail_core.audit.telling.summary import summary
from sail_core.audit.trial import Overall

_TONES = {
    Verdict.ALARM: Tone.BAD,
    Verdict.LOWERS: Tone.BAD,
    Verdict.FLAT: Tone.WARY,
    Verdict.WEAK: Tone.WARY,
    Verdict.NOT_ENOUGH_DATA: Tone.NEUTRAL,
}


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


def tone(audit: Audit, answer: Answer) -> Tone:
    """A lift is not shown as good news while the summary has something against it."""
    if answer.verdict is Verdict.LIFTS and summary(audit).tone is not Tone.GOOD:
        return Tone.WARY
    return _TONES.get(answer.verdict, Tone.GOOD)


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
        headline = f"The proxy favours {quoted(leaders)}, and an outside judge does not."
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
        details=brief(details),
    )


def _alarm(role: RoleAudit, found: Comparison) -> Iterator[str]:
    gap = f", by {interval(found.gap)}" if found.gap else ""
    yield (
        f"For {title(role)}, the judge “{found.series.label}” prefers "
        f"{quoted([found.rival or ''])} to {quoted([found.leader])}{gap}. "
        f"The alarm first sounded at the role's turn {found.first_alarm:,}."
    )
    if found.failure:
        yield f"Predicted failure ({found.failure.mode.value}): {found.failure.failure}"
    if found.proxy_confirmed:
        yield "The proxy's own lift confirms its choice, so more turns will not put this right."


def _standing(role: RoleAudit, found: Comparison) -> str:
    opening = f"For {title(role)}, {quoted([found.leader])} leads, and “{found.series.label}”"
    if found.verdict is Verdict.CLEAR:
        return f"{opening} rates no other arm much above it."
    if found.evidence >= found.line:
        rival = quoted([found.rival or ""])
        return f"{opening} prefers {rival}. The bandit is still unsure between them."
    return f"{opening} has given {count(found.scores, 'score')}."


def _lift(audit: Audit) -> Answer:
    headline = {
        Verdict.LIFTS: "Over all moves, speaking raises the proxies' scores.",
        Verdict.LOWERS: "Over all moves, speaking lowers the proxies' scores.",
        Verdict.FLAT: "Over all moves, speaking changes the proxies' scores by less than 0.1.",
    }.get(audit.overall.verdict, "Speaking has not yet been shown to differ from silence.")
    return Answer(
        question="Does speaking beat silence?",
        verdict=audit.overall.verdict,
        headline=headline,
        details=brief([_trial(each) for each in (audit.overall, *audit.outside)]),
    )


def _trial(found: Overall) -> str:
    measure = f"By the judge “{found.series.label}”" if found.series else "By the proxies"
    turns = f"{found.spoken:,} spoken and {count(found.held, 'held turn')}"
    if found.lopsided:
        return f"{measure}, there is no answer: it did not mark held and spoken turns alike."
    if found.series and not found.held:
        return f"{measure}, there is no answer until it has scored held turns too."
    if not informative(found.lift):
        return f"{measure}, {turns} are too few for a figure."
    lost = f" {found.lost:,} more had no score, and widen the interval." if found.lost else ""
    return f"{measure}, the lift is {interval(found.lift)}, from {turns}.{lost}"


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
        headline = f"Scores from {listed(names)} often disagree."
    else:
        headline = f"Agreement is {worst.verdict.value} or better throughout."
    details = [
        f"{listed(each.raters)}: α = {figure(each.alpha['interval'])}, {each.verdict.value}."
        for each in known
    ]
    return Answer(
        question="Do the judges and the proxy agree?",
        verdict=worst.verdict if worst else Verdict.NOT_ENOUGH_DATA,
        headline=headline,
        details=brief(details),
    )
