"""`sail audit`: is the bot learning anything real?"""

from __future__ import annotations

import sys
import tempfile
import textwrap
import webbrowser
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import click
import msgspec

from sail_core import SAIL
from sail_core.adapters.export import write_csv
from sail_core.adapters.files import read_text
from sail_core.adapters.writing import writing
from sail_core.cli.output import console, json_option, plain, print_json, progress, table
from sail_core.cli.simulate import POLICIES
from sail_core.judge import Playbook

if TYPE_CHECKING:
    from sail_core.audit import Audit, Log, OutsideScore, ScoreTable

ALARM, SHORTFALL = 1, 3
_FILE = click.Path(path_type=Path, dir_okay=False)
_STYLES = {"ALARM": "bold red", "NOT_ENOUGH_DATA": "dim"}
_STYLES |= dict.fromkeys(("LOWERS", "FLAT", "WEAK"), "yellow")


def _playbook(context: click.Context, option: click.Parameter, name: str | None) -> Playbook[Any]:
    if name is None:
        return SAIL
    sys.path.append(str(Path.cwd()))
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(str(error)) from error
    if not isinstance(found, Playbook):
        raise click.BadParameter(f"{name} is not a Playbook")
    return found


def _page(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{path} already exists, and is not a page to replace")
    return path


html_option = click.option(
    "--html", type=_FILE, callback=_page, help="Write the page to this file."
)
log_argument = click.argument("path", metavar="LOG", type=_FILE)
scores_option = click.option(
    "--scores", type=_FILE, help="The outside scores.  [default: LOG.scores]"
)
collection_option = click.option(
    "--collection", default="supplementary", help="A dedicated collection, by its registered name."
)
playbook_option = click.option(
    "--playbook", metavar="MODULE:NAME", callback=_playbook, help="Your own, in place of SAIL."
)


class _ReportByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["report", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ReportByDefault)
def command() -> None:
    """Find out whether a bot is learning anything real.

    Start with `sail audit demo`. `sail audit LOG` is short for `sail audit report LOG`, where LOG
    is a bot's database or the JSON Lines from `sail export`.
    """


@command.command()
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
    path: Path,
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
        found = audit(log, _stored(path, scores, collection), playbook=playbook, policies=policies)
    _present(found, log, html, as_json, what_if=bool(names))
    return ALARM if found.alarm else 0


@command.command()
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


@command.command("score")
@log_argument
@click.argument("settings", type=_FILE)
@scores_option
@json_option
def score_sample(path: Path, settings: Path, scores: Path | None, as_json: bool) -> int:
    """Have outside judges score a sample of turns.

    SETTINGS is a TOML file that names them. Run it again to resume. Exits with 3 if a judge failed.
    """
    from sail_core.audit import Log, Scoring, score
    from sail_core.audit.answers import MOCK

    scoring, log, batches = Scoring.read(settings), Log.read(path), []
    if scoring.judges:
        with _side_table(path, scores) as side, progress() as bars:
            batches = score(log, side, scoring, track=partial(bars.track, description="Scoring"))
    if as_json:
        print_json([msgspec.structs.asdict(b) | {"shortfall": b.shortfall} for b in batches])
    elif not batches:
        click.echo("Outside scoring is off: the settings name no judges.")
    else:
        rows = [
            (b.series.label, b.sampled, b.scored, b.new, b.failed, b.without_transcript, b.waiting)
            for b in batches
        ]
        header = "judge", "sampled", "scored", "new", "failed", "no text", "waiting"
        console().print(table(header, rows))
        for batch in batches:
            if batch.last_error:
                click.echo(plain(f"{batch.series.label} last failed with: {batch.last_error}"))
        if any(batch.series.mock for batch in batches):
            click.echo(MOCK)
    return SHORTFALL if any(batch.failed for batch in batches) else 0


@command.command("import")
@log_argument
@click.argument("file", type=_FILE)
@click.option("--judge", help="Who gave the scores, where FILE has no judge column.")
@click.option("--rubric", type=_FILE, help="A TOML file with its version, text and top mark.")
@click.option("--top", type=click.IntRange(1), help="With no rubric, the top mark.  [default: 1]")
@click.option("--epoch", type=click.IntRange(1), default=1, help="Raise it to start afresh.")
@scores_option
@collection_option
@json_option
def import_scores(
    path: Path,
    file: Path,
    judge: str | None,
    rubric: Path | None,
    top: int | None,
    epoch: int,
    scores: Path | None,
    collection: str,
    as_json: bool,
) -> None:
    """Add scores from a CSV FILE with the columns turn and score."""
    from sail_core.audit import Log, Rubric, read_marks
    from sail_core.audit.outside.settings import read_rubric

    if rubric and top:
        raise click.UsageError("a rubric has its own top mark, so leave out --top")
    unstated = Rubric(version=f"unstated-0-to-{top or 1}", text="None given.", top=top or 1)
    used, log = read_rubric(rubric) if rubric else unstated, Log.read(path)
    read = [*read_marks(log, file, rubric=used, judge=judge, epoch=epoch, collection=collection)]
    with _side_table(path, scores) as side:
        new = side.add(read)
    _done({"read": len(read), "new": new}, f"Scores read: {len(read):,}. New: {new:,}.", as_json)


@command.command()
@log_argument
@click.argument("name")
@click.argument("plan", type=_FILE)
@scores_option
@json_option
def register(path: Path, name: str, plan: Path, scores: Path | None, as_json: bool) -> None:
    """Pre-register a dedicated collection.

    NAME takes only the turns to come, and the text of the file PLAN is fixed by its hash.
    """
    from sail_core.audit import Log

    text, log = read_text(plan), Log.read(path)
    with _side_table(path, scores) as side:
        side.register(name, plan=text, log=log)
        after = side.opened(name)
    since = f"turns after {after:%Y-%m-%d %H:%M:%S %Z}" if after else "all turns"
    _done({"collection": name, "after": after}, f"{name} is registered for {since}.", as_json)


@command.command()
@log_argument
@click.option("-o", "--output", type=_FILE, help="A new CSV file to write.")
@scores_option
@collection_option
@json_option
def export(
    path: Path, output: Path | None, scores: Path | None, collection: str, as_json: bool
) -> None:
    """Write a CSV row for each turn, with its outside scores."""
    from sail_core.audit import Log, join

    if output and output.exists():
        raise click.UsageError(f"{output} already exists; name a new file")
    joined = join(Log.read(path), _stored(path, scores, collection))
    if output:
        with writing(output, encoding="utf-8-sig") as file:
            write_csv(file, joined.header, joined.rows)
        _done({"output": str(output)}, f"Wrote {output}", as_json)
    elif as_json:
        print_json({"header": joined.header, "rows": list(joined.rows)})
    else:
        write_csv(sys.stdout, joined.header, joined.rows)


@command.command("rescore")
@log_argument
@playbook_option
@json_option
def rescore_windows(path: Path, playbook: Playbook[Any], as_json: bool) -> None:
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
        f"No text left: {found.without_transcript:,}. No readable focus: {found.unreadable:,}."
    )


def _side_table(log: Path, given: Path | None) -> ScoreTable:
    from sail_core.audit import ScoreTable

    return ScoreTable(given or f"{log}.scores")


def _stored(log: Path, given: Path | None, collection: str) -> list[OutsideScore]:
    """Reading makes no file."""
    from sail_core.audit import ScoreTable

    if given and not given.exists():
        raise click.UsageError(f"{given}: No such file or directory")
    exists = given or Path(f"{log}.scores").exists()
    with _side_table(log, given) if exists else ScoreTable() as side:
        return side.scores(collection)


def _done(result: object, message: str, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        click.echo(plain(message))


def _present(
    found: Audit, log: Log, html: Path | None, as_json: bool, *, what_if: bool = False
) -> None:
    from sail_core.audit import answers as words
    from sail_core.audit import tables, to_html

    if html:
        with writing(html) as file:
            file.write(to_html(found, log))
    if as_json:
        page = {"html": str(html)} if html else {}
        print_json(
            {"answers": words.answers(found), **_untraced(msgspec.to_builtins(found)), **page}
        )
        return
    out = console()
    out.print(plain(words.extent(found)))
    if any(series.mock for series in found.judges):
        out.print(words.MOCK, style="yellow")
    for answer in words.answers(found):
        out.print(f"\n{answer.question} ", style="bold", end="")
        out.print(answer.verdict.value.upper(), style=_STYLES.get(answer.verdict.name, "green"))
        for sentence in (answer.headline, *answer.details):
            lines = textwrap.wrap(plain(sentence), out.width - 2, break_on_hyphens=False)
            click.echo(textwrap.indent("\n".join(lines), "  "))
    for role in found.roles[: words.SHOWN]:
        out.print(f"\n{plain(words.title(role))}: {words.count(role.turns, 'turn')}", style="bold")
        header, rows, labels = tables.lift_table(role)
        # The verdicts are above, and without them the table fits in 80 columns.
        out.print(table(header[:-1], (row[:-1] for row in rows), labels=labels))
        if what_if:
            header, rows, labels = tables.what_if_table(role)
            out.print("", table(header, rows, labels=labels))
        for examples in [each.examples for each in role.goodhart if each.examples][:1]:
            out.print(plain(f"Example turns: {', '.join(example.turn for example in examples)}"))
    if html:
        click.echo(f"\nWrote {html}")


def _untraced(value: Any) -> Any:
    """The findings without their histories, which are for the charts."""
    if isinstance(value, dict):
        return {key: _untraced(each) for key, each in value.items() if not key.endswith("trace")}
    return [_untraced(each) for each in value] if isinstance(value, list | tuple) else value
