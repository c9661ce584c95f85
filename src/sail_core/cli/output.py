"""What every subcommand prints with. Other people's text is shown, and never interpreted."""

import json
import re
from collections.abc import Iterable

import click
import msgspec
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for a program.")

# C0 and C1 controls, the marks that reorder text, and halves of surrogate pairs.
_CONTROLS = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def plain(text: str) -> str:
    """One line with no control codes."""
    return _CONTROLS.sub("", " ".join(text.split()))


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup. Pass other people's text through `plain` first."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(header: Iterable[str], rows: Iterable[Iterable[object]], *, labels: int = 1) -> Table:
    """A table whose first `labels` columns are words and whose others are figures."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        grid.add_column(plain(name), justify="left" if index < labels else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(plain(str(cell)) for cell in row))
    return grid


def progress() -> Progress:
    """Progress bars on standard error, if a person is watching it."""
    errors = console(stderr=True)
    return Progress(
        console=errors, transient=True, redirect_stdout=False, disable=not errors.is_terminal
    )


def print_json(value: object) -> None:
    """Print records as JSON in ASCII, so that it carries no control codes. NaN becomes null."""
    click.echo(json.dumps(json.loads(msgspec.json.encode(value)), indent=2))
