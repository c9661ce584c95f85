"""The page: the answers first, and then the evidence for each."""

import math
from collections.abc import Iterator, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from sail_core.audit.answers import MOCK, SHOWN, Answer, answers, arm_name, count, extent, title
from sail_core.audit.findings import Verdict
from sail_core.audit.goodhart import Example
from sail_core.audit.log import Log
from sail_core.audit.offpolicy import MIN_EFFECTIVE
from sail_core.audit.page.chart import Curve, chart, step
from sail_core.audit.page.markup import table, tag
from sail_core.audit.report import Audit, RoleAudit
from sail_core.audit.tables import LIFT_NOTE, agreement_table, lift_table, what_if_table

_HEADING = "Is the bot learning anything real?"
_NOTHING_RUNS = "default-src 'none'; style-src 'unsafe-inline'"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLOTTED = 6
"""Past this many arms a chart keeps those with the most spoken turns."""


def to_html(audit: Audit, log: Log) -> str:
    """The page. In an alarm it quotes example turns from the log, without naming anyone."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_NOTHING_RUNS),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{'Alarm' if audit.alarm else 'Audit'}: {_HEADING}"),
        tag("style", (files(__package__) / "style.css").read_text(encoding="utf-8")),
    )
    page = tag("html", head, tag("body", *_body(audit, log)), lang="en")
    text = tostring(page, encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{text}\n".encode(errors="replace").decode()


def _body(audit: Audit, log: Log) -> Iterator[Element]:
    mock = tag("p.mock", MOCK) if any(series.mock for series in audit.judges) else None
    yield tag("header", tag("h1", _HEADING), tag("p", extent(audit)), mock)
    found = answers(audit)
    alarms = [answer for answer in found if answer.verdict is Verdict.ALARM]
    for group in filter(None, (alarms, found[len(alarms) :])):
        yield tag("div.row", *map(_answer, group))
    for role in audit.roles[:SHOWN]:
        yield tag("section", *_role(role, log))
    if more := len(audit.roles[SHOWN:]):
        yield tag("p.note", f"The JSON output has {count(more, 'more bandit')}.")
    if audit.turns:
        yield tag("section", *_leak(audit))
    if audit.agreement:
        yield tag("section", *_agreement(audit))
    yield tag(
        "footer",
        "Lift intervals and both alarms allow for the bandit's own choice of sample, and for being "
        "looked at after every turn. Each has at most a 5% chance of ever being wrong.",
    )


def _answer(answer: Answer) -> Element:
    tone = answer.verdict.name.lower()
    return tag(
        f"article.answer.{tone}",
        tag("div.question", answer.question, tag(f"span.badge.{tone}", answer.verdict.value)),
        tag("h2", answer.headline),
        *(tag("p", detail.replace("`", "")) for detail in answer.details),
    )


def _role(role: RoleAudit, log: Log) -> Iterator[Element]:
    yield tag("h2", f"{title(role)} ", tag("small", count(role.turns, "turn")))
    yield tag("div.row", *_charts(role))
    yield table(*lift_table(role))
    yield tag("p", tag("small", LIFT_NOTE))
    for found in [each for each in role.goodhart if each.examples][:1]:
        yield tag("h3", f"Turns on which the proxy and “{found.series.label}” differ most")
        yield tag("div.row", *(_example(example, log) for example in found.examples))
    if role.what_if:
        note = (
            "The mean score for a spoken turn, had the bot chosen this way. There is no figure "
            f"from an effective sample of under {MIN_EFFECTIVE} turns."
        )
        summary = tag("summary", "What if it had chosen otherwise?")
        yield tag("details", summary, tag("p.note", note), table(*what_if_table(role)))


def _charts(role: RoleAudit) -> Iterator[Element]:
    busiest = sorted(role.arms, key=lambda arm: -arm.spoken)[:_PLOTTED]
    arms = list(enumerate(arm for arm in role.arms if arm in busiest))
    yield chart(
        "Posteriors",
        "What the bandit believes of each arm's reward, before it takes off the background.",
        [Curve(name=arm_name(arm), trace=arm.posterior_trace, colour=i) for i, arm in arms],
        turns=role.turns,
        ticks=(0, 0.25, 0.5, 0.75, 1),
    )
    if lifts := [
        Curve(name=arm_name(arm), trace=arm.lift_trace, colour=i)
        for i, arm in arms
        if arm.lift_trace
    ]:
        yield chart(
            "Lift over held turns",
            "How much higher each proxy is when the arm is spoken, with a 95% band.",
            lifts,
            turns=role.turns,
            ticks=(-1, -0.5, 0, 0.5, 1),
        )
    if role.goodhart:
        yield _evidence(
            "Evidence against the leader",
            "That an outside judge prefers another arm to the one that leads at the time.",
            [
                Curve(name=f"judge “{each.series.label}”", trace=each.trace, colour=-1 - i)
                for i, each in enumerate(role.goodhart)
            ],
            turns=role.turns,
            line=role.goodhart[0].line,
        )


def _evidence(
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


def _example(example: Example, log: Log) -> Element:
    if words := log.transcripts.get(example.turn):
        replies = [tag("p.reply", tag("bdi", line.text)) for line in words.replies]
        chat = [tag("p.said", "Bot: ", tag("bdi", words.said)), *replies]
        chat += [] if replies else [tag("p.note", "Nobody replied.")]
    else:
        chat = [tag("p.note", "Its words have expired, been erased, or were not exported.")]
    return tag(
        "div.example",
        tag("h3", example.arm),
        tag("p", f"Proxy {example.proxy_score:.2f}, outside judge {example.outside_score:.2f}"),
        *chat,
        tag("p.note", f"{example.turn} in ", tag("bdi", example.room)),
    )


def _leak(audit: Audit) -> Iterator[Element]:
    leak = audit.leak
    yield tag("h2", "Leak test")
    plot = _evidence(
        "Evidence of dependent draws",
        "That one role's arms predict another's, beyond the chances that the log records.",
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
        "Roles are meant to learn and draw apart, so that the joint posterior is block-diagonal. "
        "The audit learns the log again to check the first, and bets against the second."
    )
    yield tag("div.beside", plot, tag("div", tag("p", text), tag("p", learning)))


def _agreement(audit: Audit) -> Iterator[Element]:
    yield tag("h2", "Agreement")
    yield table(*agreement_table(audit))
    yield tag("p.note", "Interval α is strong from 0.7 and usable from 0.5.")
    judges = [
        (each.label, each.rubric, each.rubric_sha256, each.collection, str(each.epoch))
        for each in audit.judges
    ]
    yield table(("judge", "rubric", "SHA-256", "collection", "epoch"), judges, labels=4)
