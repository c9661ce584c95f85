"""The foot of the page: the statistics behind the answer, each with what it means."""

import math
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from sail_core.audit.findings import Trace, Verdict
from sail_core.audit.offpolicy import MIN_EFFECTIVE
from sail_core.audit.page.chart import Curve, chart, step
from sail_core.audit.page.markup import table, tag
from sail_core.audit.report import Audit, RoleAudit
from sail_core.audit.telling.checks import Answer, answers, tone
from sail_core.audit.telling.moves import plain_name
from sail_core.audit.telling.phrases import SHOWN, count, informative, title
from sail_core.audit.telling.tables import agreement_table, lift_table, what_if_table

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLOTTED = 6
"""Past this many arms the charts keep those with the most spoken turns."""

_METHOD = (
    "Each time the bot is about to speak, a coin decides whether it does or holds the turn back. "
    "Either way, the next few messages are scored from 0 to 1 by a rule that suits the move, which "
    "is called its proxy. The lift is how much higher that score is after speaking than after "
    "holding back. Because a coin chose, the difference is the bot's doing.",
    "An interval is the range of lifts that fit the turns so far. However often you look, the "
    "overall interval has at most a 5% chance of ever missing the truth. The same goes for all the "
    "moves' intervals taken together. A move is also called an arm, and the bot chooses among the "
    "arms of each of its roles.",
)


def evidence(audit: Audit) -> Iterator[Element]:
    yield tag(
        "section",
        tag("h2", "The statistics behind the answer"),
        *(tag("p", paragraph) for paragraph in _METHOD),
        tag("div.row.checks", *(_answer(audit, answer) for answer in answers(audit))),
        tag("div.row", *_overall(audit)),
    )
    roles = [role for role in audit.roles if lift_table(role).rows or role.alarm]
    for role in roles[:SHOWN]:
        yield tag("section", *_role(role))
    if more := len(roles[SHOWN:]):
        yield tag("p.note", f"The JSON output has {count(more, 'more bandit')}.")
    if audit.leak.verdict is not Verdict.NOT_ENOUGH_DATA:
        yield tag("section", *_leak(audit))
    if audit.judges:
        yield tag("section", *_agreement(audit))


def _answer(audit: Audit, answer: Answer) -> Element:
    return tag(
        f"div.check.{tone(audit, answer).value}",
        tag("div.question", tag("h4", answer.question), tag("span.badge", answer.verdict.value)),
        *(tag("p", sentence.replace("`", "")) for sentence in (answer.headline, *answer.details)),
    )


def _overall(audit: Audit) -> Iterator[Element]:
    for each in (audit.overall, *audit.outside):
        if each.trace and informative(each.lift):
            measure = f"the judge “{each.series.label}”" if each.series else "the proxies"
            yield _lift(f"Overall lift, by {measure}", each.trace, colour=0)


def _lift(heading: str, trace: Trace, *, colour: int) -> Element:
    return chart(
        heading,
        "The line is the estimated lift, and the band is its interval.",
        [Curve(name=heading, trace=trace, colour=colour)],
        turns=trace.turns[-1],
        ticks=(-1, -0.5, 0, 0.5, 1),
    )


def _role(role: RoleAudit) -> Iterator[Element]:
    yield tag("h3", f"The role {title(role)} ", tag("small", count(role.turns, "turn")))
    if (figures := lift_table(role)).rows:
        yield table(*figures)
        yield tag("p.note", "Only turns that were spoken or held at random are counted.")
    yield tag("div.row", *_charts(role))
    if (figures := what_if_table(role)).rows:
        note = (
            "The mean score for a spoken turn, had the bot chosen this way, by three methods. A "
            f"policy is left out if the log is worth fewer than {MIN_EFFECTIVE} of its turns."
        )
        summary = tag("summary", "What if it had chosen otherwise?")
        yield tag("details", summary, tag("p.note", note), table(*figures))


def _charts(role: RoleAudit) -> Iterator[Element]:
    arms = sorted((arm for arm in role.arms if arm.current), key=lambda arm: -arm.spoken)[:_PLOTTED]
    for colour, arm in enumerate(arms):
        if arm.lift_trace and informative(arm.lift):
            yield _lift(plain_name(arm.arm), arm.lift_trace, colour=colour)
    yield chart(
        "What the bot believes",
        "The score that it expects from each move, before it takes off what silence would get.",
        [
            Curve(name=plain_name(arm.arm), trace=arm.posterior_trace, colour=colour)
            for colour, arm in enumerate(arms)
        ],
        turns=role.turns,
        ticks=(0, 0.25, 0.5, 0.75, 1),
    )
    if judged := [each for each in role.goodhart if each.evidence > 0]:
        yield _odds(
            "Evidence against the bot's favourite",
            "The odds that an outside judge prefers another move to the one that leads.",
            [
                Curve(name=f"judge “{each.series.label}”", trace=each.trace, colour=-1 - i)
                for i, each in enumerate(judged)
            ],
            turns=role.turns,
            line=judged[0].line,
        )


def _odds(
    heading: str, caption: str, curves: Sequence[Curve], *, turns: int, line: float
) -> Element:
    """A chart in powers of ten."""
    values = [value for curve in curves for value in curve.trace.values]
    least, most = min(0, *values), max(line * 1.2, *values)
    size = step(most - least)

    def label(power: float) -> str:
        return f"{10**power:g}" if abs(power) < 3 else "10" + f"{power}".translate(_SUPERSCRIPTS)

    return chart(
        heading,
        caption,
        curves,
        turns=turns,
        ticks=range(math.floor(least / size) * size, math.ceil(most / size) * size + 1, size),
        label=label,
        line=(line, f"alarm at {10**line:,.0f} to 1"),
    )


def _leak(audit: Audit) -> Iterator[Element]:
    leak = audit.leak
    yield tag("h3", "Leak test")
    plot = _odds(
        "Evidence of dependent draws",
        "The odds that one role's moves predict another's. Below 1, they count against that.",
        [Curve(name="all roles", trace=leak.trace, colour=-1)],
        turns=audit.turns,
        line=leak.line,
    )
    if leak.miscredited:
        learning = f"The record does not add up for {count(len(leak.miscredited), 'turn')}."
    elif leak.recomputed:
        learning = "Every posterior in the log follows from its own role's rewards."
    else:
        learning = "This log does not allow the posteriors to be learned again."
    text = (
        "Each role is meant to learn from its own rewards, and to choose its moves without regard "
        "to any other role. The audit checks the first by learning the whole log again, and the "
        "second by betting that one role's moves predict another's."
    )
    yield tag("div.beside", plot, tag("div", tag("p", text), tag("p", learning)))


def _agreement(audit: Audit) -> Iterator[Element]:
    yield tag("h3", "Outside judges")
    if (figures := agreement_table(audit)).rows:
        text = (
            "Krippendorff's α and the intraclass correlations (ICC) are 1 when raters always "
            "agree, and 0 at chance. Interval α is strong from 0.7 and usable from 0.5."
        )
        yield tag("p.note", text)
        yield table(*figures)
    judges = [
        (each.label, each.rubric, each.rubric_sha256, each.collection, str(each.epoch))
        for each in audit.judges
    ]
    yield table(("judge", "rubric", "SHA-256", "collection", "epoch"), judges, labels=4)
