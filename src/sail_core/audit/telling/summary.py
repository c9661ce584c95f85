"""The one answer that a report leads with, and what to do next."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from sail_core.audit.findings import Verdict
from sail_core.audit.report import Audit
from sail_core.audit.telling.moves import Standing, Tone, moves, quoted
from sail_core.audit.telling.phrases import count, duration, informative, listed, points, roughly
from sail_core.audit.trial import Overall

_MANY_LOST = 0.1


class Summary(Struct, frozen=True, kw_only=True):
    """An answer to the report's title, for someone who will read nothing else."""

    tone: Tone
    answer: str
    details: tuple[str, ...]
    next_step: str


def summary(audit: Audit) -> Summary:
    """The gravest finding gives the answer. Only a lift with nothing against it is good news."""
    found = _alarm(audit) or _harm(audit) or _verdict(audit)
    found = replace(found, details=(*found.details, *_cautions(audit)))
    if not audit.failing:
        return found
    rooms = listed(f"“{each.room}”" for each in audit.failing)
    step = f"Check that the bot has permission to post in {rooms}."
    if found.tone in (Tone.NEUTRAL, Tone.GOOD):
        return replace(found, tone=Tone.WARY, next_step=step)
    return replace(found, next_step=f"{step} {found.next_step}")


def _alarm(audit: Audit) -> Summary | None:
    if alarms := [role.alarm for role in audit.roles if role.alarm]:
        names, first = quoted(alarm.leader for alarm in alarms), alarms[0]
        return Summary(
            tone=Tone.BAD,
            answer="Don't trust its scores: the bot is being gamed.",
            details=(
                f"The bot favours {names}, because the replies pass its own check. An outside "
                f"judge finds better replies after {quoted([first.rival or ''])}.",
                *([f"The likely cause: {first.failure.failure}"] if first.failure else []),
            ),
            next_step=f"Read the turns on which they disagree. Until the scoring is fixed, switch "
            f"off {names}: {_leave_out(alarm.leader for alarm in alarms)}.",
        )
    if audit.leak.verdict is Verdict.ALARM:
        return Summary(
            tone=Tone.BAD,
            answer="This log cannot tell: the bot's records do not add up.",
            details=("What the bot chose or learned does not follow from its own history.",),
            next_step="Show the leak test in this report to whoever maintains the bot.",
        )
    return None


def _harm(audit: Audit) -> Summary | None:
    overall = audit.overall
    harmful = [move.arm.arm for move in moves(audit) if move.standing is Standing.HARMS]
    if any(each.verdict is Verdict.LOWERS for each in (overall, *audit.outside)):
        return Summary(
            tone=Tone.BAD,
            answer="No. Replies are worse when the bot speaks.",
            details=tuple(_effects(audit)),
            next_step="Pause the bot, and read the turns that went poorly to see why.",
        )
    if not harmful:
        return None
    share = f"{len(set(harmful))} of its {count(len({m.arm.arm for m in moves(audit)}), 'move')}"
    harm = f"{share} {'does' if len(set(harmful)) == 1 else 'do'} harm."
    helps = overall.verdict is Verdict.LIFTS
    return Summary(
        tone=Tone.WARY if helps else Tone.BAD,
        answer=f"Only in part: {harm}" if helps else f"Not as it stands: {harm}",
        details=(
            f"Replies are worse after {quoted(harmful)} than after silence.",
            *_effects(audit),
        ),
        next_step=f"Switch off what does harm: {_leave_out(harmful)}.",
    )


def _verdict(audit: Audit) -> Summary:
    details = tuple(_effects(audit))
    outside = {each.verdict for each in audit.outside if each.series and not each.series.mock}
    match audit.overall.verdict:
        case Verdict.LIFTS if Verdict.FLAT in outside:
            tone, answer = Tone.WARY, "Only by its own scores. An outside judge sees no gain."
            step = "Read the turns that scored well, and see whether you agree with the bot."
        case Verdict.LIFTS:
            tone, answer = Tone.GOOD, "Yes. Replies are better when the bot speaks."
            step = "Keep it running."
            if Verdict.LIFTS not in outside:
                step += " The scores are the bot's own, so read some turns to see that you agree."
        case Verdict.FLAT:
            tone, answer = Tone.WARY, "No. Replies are much the same whether or not it speaks."
            step = "Read the turns that went poorly. Give the bot your course notes, or pause it."
        case _:
            return _waiting(audit)
    return Summary(tone=tone, answer=answer, details=details, next_step=step)


def _waiting(audit: Audit) -> Summary:
    answer, details = "It is too early to tell.", tuple(_effects(audit))
    if wait := audit.wait:
        pace = f", which is about {duration(wait.days)} at this pace" if wait.days else ""
        more = count(roughly(wait.spoken), "more time")
        step = f"Keep it running. Expect an answer once it has spoken roughly {more}{pace}."
    elif audit.turns < 10:
        step = "Keep it running. An answer usually takes between 30 and 120 spoken turns."
    elif audit.held == audit.turns:
        answer = "This log cannot tell: the bot has never spoken."
        step = "Take it out of shadow mode, so that there is something to compare with silence."
    else:
        answer = "This log cannot tell: the bot is not holding turns back at random."
        step = "Set its hold to 0.5, so that speaking can be compared with silence."
    return Summary(tone=Tone.NEUTRAL, answer=answer, details=details, next_step=step)


def _leave_out(arms: Iterable[str]) -> str:
    return f"leave {listed(arms)} out of the setting “arms”"


def _effects(audit: Audit) -> Iterator[str]:
    if informative(lift := audit.overall.lift):
        # The estimate assumes that lost turns were like the rest, and only the interval does not.
        change = points(lift, estimate=not _many_lost(audit.overall))
        yield (
            "The bot scores the replies to each turn out of 100. Compared with staying silent, "
            f"speaking changes that score by {change}."
        )
    for each in audit.outside:
        if each.series and informative(each.lift):
            yield f"By the outside judge “{each.series.label}”, the change is {points(each.lift)}."


def _cautions(audit: Audit) -> Iterator[str]:
    if failing := audit.failing:
        rooms = listed(f"“{each.room}”" for each in failing)
        failed, spoken = sum(r.retracted for r in failing), sum(r.spoken for r in failing)
        yield (
            f"Posts are failing in {rooms}: {failed} of the last {spoken} were taken back. They "
            "still count as spoken, which makes any effect harder to see."
        )
    if _many_lost(audit.overall):
        yield (
            f"{audit.overall.lost:,} turns ended without a score. They might have gone either way, "
            "so the answer allows for both."
        )


def _many_lost(overall: Overall) -> bool:
    return overall.lost > max(_MANY_LOST * (overall.spoken + overall.held), 1)
