"""What the commands of `sail audit` share: a log, its outside scores and a playbook."""

from __future__ import annotations

import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import click

from sail_core import SAIL
from sail_core.adapters.stores.location import is_url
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


log_argument = click.argument("path", metavar="LOG")
scores_option = click.option(
    "--scores", type=FILE, help="The outside scores.  [default: LOG.scores]"
)
collection_option = click.option(
    "--collection", default="supplementary", help="A dedicated collection, by its registered name."
)
playbook_option = click.option(
    "--playbook", metavar="MODULE:NAME", callback=_playbook, help="Your own, in place of SAIL."
)


def _beside(log: str) -> Path | None:
    return None if is_url(log) else Path(f"{log}.scores").expanduser()


def side_table(log: str, given: Path | None) -> ScoreTable:
    from sail_core.audit import ScoreTable

    if (path := given or _beside(log)) is None:
        raise click.UsageError("a store at a URL has no file beside it, so name one with --scores")
    return ScoreTable(path)


def stored(log: str, given: Path | None, collection: str) -> list[OutsideScore]:
    """Reading makes no file."""
    from sail_core.audit import ScoreTable

    if given and not given.exists():
        raise click.UsageError(f"{given}: No such file or directory")
    path = given or _beside(log)
    with ScoreTable(path if path and path.exists() else None) as side:
        return side.scores(collection)
