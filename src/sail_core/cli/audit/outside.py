"""The commands that gather outside scores and hand them on."""

import sys
from functools import partial
from pathlib import Path

import click
import msgspec

from sail_core.adapters.export import write_csv
from sail_core.adapters.files import read_text
from sail_core.adapters.writing import writing
from sail_core.cli.audit.options import (
    FILE,
    collection_option,
    log_argument,
    scores_option,
    side_table,
    stored,
)
from sail_core.cli.output import console, json_option, plain, print_json, progress, table

SHORTFALL = 3


@click.command("score")
@log_argument
@click.argument("settings", type=FILE)
@scores_option
@json_option
def score_sample(path: str, settings: Path, scores: Path | None, as_json: bool) -> int:
    """Have outside judges score a sample of turns.

    SETTINGS is a TOML file that names them. Run it again to resume. Exits with 3 if a judge failed.
    """
    from sail_core.audit import Log, Scoring, score
    from sail_core.audit.telling.phrases import MOCK

    scoring, log, batches = Scoring.read(settings), Log.read(path), []
    if scoring.judges:
        with side_table(path, scores) as side, progress() as bars:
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


@click.command("import")
@log_argument
@click.argument("file", type=FILE)
@click.option("--judge", help="Who gave the scores, where FILE has no judge column.")
@click.option("--rubric", type=FILE, help="A TOML file with its version, text and top mark.")
@click.option("--top", type=click.IntRange(1), help="With no rubric, the top mark.  [default: 1]")
@click.option("--epoch", type=click.IntRange(1), default=1, help="Raise it to start afresh.")
@scores_option
@collection_option
@json_option
def import_scores(
    path: str,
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
    with side_table(path, scores) as side:
        new = side.add(read)
    _done({"read": len(read), "new": new}, f"Scores read: {len(read):,}. New: {new:,}.", as_json)


@click.command()
@log_argument
@click.argument("name")
@click.argument("plan", type=FILE)
@scores_option
@json_option
def register(path: str, name: str, plan: Path, scores: Path | None, as_json: bool) -> None:
    """Pre-register a dedicated collection.

    NAME takes only the turns to come, and the text of the file PLAN is fixed by its hash.
    """
    from sail_core.audit import Log

    text, log = read_text(plan), Log.read(path)
    with side_table(path, scores) as side:
        side.register(name, plan=text, log=log)
        after = side.opened(name)
    since = f"turns after {after:%Y-%m-%d %H:%M:%S %Z}" if after else "all turns"
    _done({"collection": name, "after": after}, f"{name} is registered for {since}.", as_json)


@click.command()
@log_argument
@click.option("-o", "--output", type=FILE, help="A new CSV file to write.")
@scores_option
@collection_option
@json_option
def export(
    path: str, output: Path | None, scores: Path | None, collection: str, as_json: bool
) -> None:
    """Write a CSV row for each turn, with its outside scores."""
    from sail_core.audit import Log, join

    if output and output.exists():
        raise click.UsageError(f"{output} already exists; name a new file")
    joined = join(Log.read(path), stored(path, scores, collection))
    if output:
        with writing(output, encoding="utf-8-sig") as file:
            write_csv(file, joined.header, joined.rows)
        _done({"output": str(output)}, f"Wrote {output}", as_json)
    elif as_json:
        print_json({"header": joined.header, "rows": list(joined.rows)})
    else:
        write_csv(sys.stdout, joined.header, joined.rows)


def _done(result: object, message: str, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        click.echo(plain(message))
