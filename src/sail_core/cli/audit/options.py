"""What the commands of `sail audit` share: a log, its outside scores and a playbook."""

from __future__ import annotations

import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import click

from sail_core import SAIL
from sail_core.judge import Playbook

if TYPE_CHECKING:
    from sail_core.audit import OutsideScore, ScoreTable

FILE = click.Path(path_type=Path, dir_okay=False)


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


log_argument = click.argument("path", metavar="LOG", type=FILE)
scores_option = click.option(
    "--scores", type=FILE, help="The outside scores.  [default: LOG.scores]"
)
collection_option = click.option(
    "--collection", default="supplementary", help="A dedicated collection, by its registered name."
)
playbook_option = click.option(
    "--playbook", metavar="MODULE:NAME", callback=_playbook, help="Your own, in place of SAIL."
)


def side_table(log: Path, given: Path | None) -> ScoreTable:
    from sail_core.audit import ScoreTable

    return ScoreTable(given or f"{log}.scores")


def stored(log: Path, given: Path | None, collection: str) -> list[OutsideScore]:
    """Reading makes no file."""
    from sail_core.audit import ScoreTable

    if given and not given.exists():
        raise click.UsageError(f"{given}: No such file or directory")
    exists = given or Path(f"{log}.scores").exists()
    with side_table(log, given) if exists else ScoreTable() as side:
        return side.scores(collection)
