"""The commands that read a log and say what it shows."""

from __future__ import annotations

import tempfile
import webbrowser
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from sail_core.adapters.writing import writing
from sail_core.cli.audit.options import (
    FILE,
    collection_option,
    log_argument,
    playbook_option,
    scores_option,
    stored,
)
from sail_core.cli.output import console, json_option, plain, print_json, progress, table
from sail_core.cli.simulate import POLICIES
from sail_core.judge import Playbook

if TYPE_CHECKING:
    from sail_core.audit import Audit, Log

ALARM = 1


def _page(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{path} already exists, and is not a page to replace")
    return path


html_option = click.option("--html", type=FILE, callback=_page, help="Write the page to this file.")


@click.command()
@log_argument
@html_option
@click.option("--since", type=click.DateTime(), metavar="TIME", help="Skip earlier turns. In UTC.")
@click.option(
    "--what-if",
    "names",
    multiple=True,
    type=click.Choice(list(POLICIES), case_sensitive=False),
    help="Also estimate what this policy would have earned.",
)
@scores_option
@collection_option
@playbook_option
@json_option
def report(
    path: str,
    html: Path | None,
    since: datetime | None,
    names: tuple[str, ...],
    scores: Path | None,
    collection: str,
    playbook: Playbook[Any],
    as_json: bool,
) -> int:
    """Audit a log, and exit with 1 if an alarm sounds."""
    from sail_core.audit import Log, audit

    with progress() as bars:
        bars.add_task("Auditing", total=None)
        log = Log.read(path)
        log = log.since(since.replace(tzinfo=UTC)) if since else log
        policies = {name: POLICIES[name]() for name in names}
        found = audit(log, stored(path, scores, collection), playbook=playbook, policies=policies)
    _present(found, log, html, as_json, what_if=bool(names))
    return ALARM if found.alarm else 0


@click.command()
@html_option
@click.option("--open/--no-open", "show", default=True, help="Open the page in a browser.")
@json_option
def demo(html: Path | None, show: bool, as_json: bool) -> None:
    """Simulate a room that games the bot, and open its audit."""
    from sail_core.audit import ScoreTable, audit, score
    from sail_core.audit.demo import SCORING, TURNS, gamed_room

    with progress() as bars, ScoreTable() as side:
        log = gamed_room(bars.track(range(TURNS), description="Playing a scripted room"))
        score(log, side, SCORING)
        found = audit(log, side.scores())
    if not as_json:
        click.echo("The people in this room are a model-written script.")
    html = html or Path(tempfile.mkdtemp(prefix="sail-")) / "audit.html"
    _present(found, log, html, as_json)
    if show and not as_json:
        webbrowser.open(html.resolve().as_uri())


@click.command("rescore")
@log_argument
@playbook_option
@json_option
def rescore_windows(path: str, playbook: Playbook[Any], as_json: bool) -> None:
    """List the turns that other proxies would score differently."""
    from sail_core.audit import Log, rescore

    found = rescore(Log.read(path), playbook)
    if as_json:
        print_json(found)
        return
    rows = [
        (c.turn, c.arm + " (held)" * c.held, c.new_reason, f"{c.old:.2f}", f"{c.new:.2f}")
        for c in found.changes
    ]
    if rows:
        console().print(table(("turn", "arm", "why now", "was", "now"), rows, labels=3))
    click.echo(
        f"Rewards rescored: {found.rescored:,}. Changed: {len(rows):,}. "
        f"No text left: {found.without_transcript:,}. Unreadable: {found.unreadable:,}."
    )


def _present(
    found: Audit, log: Log, html: Path | None, as_json: bool, *, what_if: bool = False
) -> None:
    from sail_core.audit import to_html
    from sail_core.audit.telling.checks import answers
    from sail_core.audit.telling.summary import summary
    from sail_core.cli.audit.terminal import show

    if html:
        with writing(html) as file:
            file.write(to_html(found, log))
    if as_json:
        words = {"summary": summary(found), "answers": answers(found)}
        page = {"html": str(html)} if html else {}
        print_json(words | _untraced(msgspec.to_builtins(found)) | page)
        return
    show(found, log, what_if=what_if)
    ending = f"Wrote {html}" if html else "To read the turns and the digest, add --html report.html"
    click.echo(f"\n{plain(ending)}")


def _untraced(value: Any) -> Any:
    """The findings without their histories, which are for the charts."""
    if isinstance(value, dict):
        return {key: _untraced(each) for key, each in value.items() if not key.endswith("trace")}
    return [_untraced(each) for each in value] if isinstance(value, list | tuple) else value
