"""`sail export`: a bot's event log, for analysis elsewhere."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from sail_core.adapters import export, open_store
from sail_core.adapters.pseudonyms import read_key
from sail_core.adapters.writing import writing
from sail_core.cli.output import json_option, print_json, progress


@click.command()
@click.argument("database")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A new file to write.")
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv"]),
    help="By default csv if the output ends in .csv, and otherwise jsonl.",
)
@click.option("--text", is_flag=True, help="Include what was said around each turn.")
@click.option("--authors", is_flag=True, help="Include that text with who said it.")
@click.option(
    "--key-file",
    type=click.File("rb"),
    help="Replace every id with a pseudonym that is the same in each export with this secret.",
)
@json_option
def command(
    database: str,
    output: Path | None,
    format: str | None,
    text: bool,
    authors: bool,
    key_file: BinaryIO | None,
    as_json: bool,
) -> None:
    """Write the events in DATABASE, a file or a postgresql:// URL, with their propensities."""
    text = text or authors
    as_csv = format == "csv" if format else output is not None and output.suffix.lower() == ".csv"
    if as_json and as_csv and output is None:
        raise click.UsageError("--json and --format csv cannot both go to standard output")
    if output is not None and output.exists():
        raise click.UsageError(f"{output} already exists; name a new file")
    key = None if key_file is None else read_key(key_file)

    with open_store(database, readonly=True) as store:
        records = export.records(store, text=text, authors=authors, key=key)
        if as_json and output is None:
            print_json({"events": list(records)})
            return
        # The byte-order mark is what tells Excel that a CSV file is UTF-8.
        encoding = "utf-8-sig" if as_csv else "utf-8"
        target = nullcontext(sys.stdout) if output is None else writing(output, encoding=encoding)
        with target as file, progress() as bars:
            tracked = records if output is None else bars.track(records, description="Exporting")
            if as_csv:
                header = export.COLUMNS + (export.TEXT_COLUMNS if text else ())
                export.write_csv(file, header, (r for rec in tracked for r in export.flatten(rec)))
            else:
                export.write_json_lines(file, tracked)
    if as_json:
        print_json({"output": str(output)})
    elif output is not None:
        click.echo(f"Wrote {output}")
