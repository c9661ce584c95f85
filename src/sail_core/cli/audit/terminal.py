"""An audit in the terminal. It holds no chat text, because this output often ends up in a log."""

import textwrap

import click
from rich.console import Console

from sail_core.audit import Audit, Log
from sail_core.audit.telling import checks, phrases, tables
from sail_core.audit.telling.moves import MOST_MOVES, Tone, moves, plain_name, unlisted
from sail_core.audit.telling.summary import summary
from sail_core.audit.telling.turns import example_groups, scoring
from sail_core.cli.output import console, plain, table
from sail_core.judge.digest import Digest

_STYLES = {Tone.GOOD: "green", Tone.WARY: "yellow", Tone.BAD: "red", Tone.NEUTRAL: "default"}


def show(audit: Audit, log: Log, *, what_if: bool) -> None:
    out, found = console(), summary(audit)
    out.print(phrases.TITLE, style="bold")
    out.print(plain(found.answer), style=f"bold {_STYLES[found.tone]}")
    _paragraphs(out, *found.details, phrases.extent(audit))
    click.echo()
    _paragraphs(out, f"Next step: {found.next_step}", indent="")
    if any(series.mock for series in audit.judges):
        _paragraphs(out, phrases.MOCK, indent="")
    _moves(out, audit)
    for heading, examples in example_groups(audit):
        out.print(f"\n{heading}", style="bold")
        for each in examples:
            place = f"{phrases.moment(each.at)} in {each.room}"
            _paragraphs(out, f"{place}: {plain_name(each.arm)}. {scoring(each)}", hang="    ")
    if log.digests:
        out.print(f"\n{phrases.DIGEST}", style="bold")
        _paragraphs(out, *phrases.brief([_tally(each) for each in log.digests]), hang="    ")
    for answer in checks.answers(audit):
        out.print(f"\n{answer.question} ", style="bold", end="")
        out.print(answer.verdict.value.upper(), style=_STYLES[checks.tone(audit, answer)])
        _paragraphs(out, answer.headline, *answer.details)
    for role in audit.roles[: phrases.SHOWN] if what_if else ():
        header, rows, labels = tables.what_if_table(role)
        out.print(f"\nWhat if {plain(phrases.title(role))} had chosen otherwise?", style="bold")
        out.print(table(header, rows, labels=labels) if rows else "  There are too few turns.")


def _moves(out: Console, audit: Audit) -> None:
    listing = moves(audit)
    if rated := [move for move in listing if move.is_rated][:MOST_MOVES]:
        rows = [
            (m.name, m.standing.words, phrases.points(m.effect) if m.effect else "") for m in rated
        ]
        out.print("", table(("move", "verdict", "against silence"), rows, labels=3), sep="\n")
        _paragraphs(out, *unlisted(listing), indent="")


def _tally(digest: Digest) -> str:
    counts = {
        "sign{} of confusion": sum(len(each.remarks) for each in digest.confusions),
        "unanswered question{}": len(digest.questions),
        "open dispute{}": len(digest.disputes),
    }
    found = (f"{n:,} {kind.format('s' * (n > 1))}" for kind, n in counts.items() if n)
    return f"{digest.room}: {phrases.listed(found)}."


def _paragraphs(out: Console, *sentences: str, indent: str = "  ", hang: str = "") -> None:
    wrapper = textwrap.TextWrapper(out.width, indent, hang or indent, break_on_hyphens=False)
    for sentence in sentences:
        click.echo(wrapper.fill(plain(sentence)))
