"""Turns and their outside scores in one table, for analysis elsewhere."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sail_core.audit.log import Log
from sail_core.audit.outside.scores import NAMESPACE, Marks, OutsideScore, by_series

VERSION = 1
HEADER = (
    *("export_version", "turn", "room", "at", "scope", "role", "arm", "proxy"),
    *("scheduled", "held", "hold", "propensity", "reward"),
)
"""Frozen: any change to these, or to those below, is a new `VERSION`."""

JUDGE_COLUMNS = ("score", "inclusion", "rubric_sha256", "collection")


@dataclass(frozen=True, kw_only=True)
class Joined:
    """A row for each turn. Each series of scores adds its columns to the right of all others."""

    header: tuple[str, ...]
    rows: Iterable[dict[str, object]]


def join(log: Log, scores: Iterable[OutsideScore] = ()) -> Joined:
    """The scores must be from one collection. The table has no chat text."""
    judges = [(marks, _columns(marks)) for marks in by_series(log, scores)]
    added = (name for _, columns in judges for name in columns)
    return Joined(header=(*HEADER, *added), rows=_rows(log, judges))


def _columns(marks: Marks) -> list[str]:
    series = marks.series
    prefix = f"{NAMESPACE}{series.label}.{series.rubric}.epoch{series.epoch}"
    return [f"{prefix}.{name}" for name in JUDGE_COLUMNS]


def _rows(log: Log, judges: list[tuple[Marks, list[str]]]) -> Iterator[dict[str, object]]:
    for turn, draw in log.draws.items():
        fired = draw.fired
        place = [option.arm for option in fired.options].index(fired.arm)
        values = (
            *(VERSION, turn, fired.room, fired.at.isoformat(), fired.scope, fired.role, fired.arm),
            *(fired.options[place].proxy, fired.scheduled, fired.held, fired.hold),
            *(draw.chances[place], draw.rewards.get(fired.arm)),
        )
        row: dict[str, object] = dict(zip(HEADER, values, strict=True))
        for marks, columns in judges:
            if score := marks.scores.get(turn):
                series = score.series
                cells = score.value, score.inclusion, series.rubric_sha256, series.collection
                row.update(zip(columns, cells, strict=True))
        yield row
