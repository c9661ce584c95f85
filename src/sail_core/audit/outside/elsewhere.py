"""Scores that were given elsewhere: by a quiz, a person, or a count of reactions."""

import re
from collections.abc import Iterator, Mapping

from sail_core.adapters.files import Source, blame, read_csv
from sail_core.audit.log import Log
from sail_core.audit.outside.scores import NAMESPACE, SUPPLEMENTARY, OutsideScore, Series
from sail_core.audit.rubric import Rubric
from sail_core.bandit.arguments import require_between
from sail_core.errors import UsageError


def marked(
    log: Log,
    marks: Mapping[str, float],
    *,
    judge: str,
    rubric: Rubric,
    inclusion: float = 1.0,
    epoch: int = 1,
    collection: str = SUPPLEMENTARY,
) -> list[OutsideScore]:
    """Scores for `ScoreTable.add`, from marks by turn id that run from 0 to the rubric's top.

    `inclusion` is the chance that a turn had of being marked, whatever its arm.
    """
    series = Series(
        judge=judge,
        rubric=rubric.version,
        rubric_sha256=rubric.sha256,
        epoch=epoch,
        collection=collection,
    )
    if (unknown := next((turn for turn in marks if turn not in log.draws), None)) is not None:
        raise UsageError(f"the log has no turn {unknown!r}")
    return [
        OutsideScore(
            turn=turn,
            at=log.draws[turn].fired.at,
            value=require_between("a score", mark, 0, rubric.top) / rubric.top,
            inclusion=inclusion,
            series=series,
        )
        for turn, mark in marks.items()
    ]


def read_marks(
    log: Log,
    source: Source,
    *,
    rubric: Rubric,
    judge: str | None = None,
    epoch: int = 1,
    collection: str = SUPPLEMENTARY,
) -> Iterator[OutsideScore]:
    """The same from a CSV file with `turn` and `score`, and perhaps `judge` and `inclusion`.

    A row with no score is a turn that went unmarked.
    """
    for line, row in read_csv(source, required=[("turn", "turn_id"), "score"]):
        with blame(source, line):
            if reserved := next((name for name in row if name.startswith(NAMESPACE)), None):
                raise UsageError(f"the column {reserved!r} is reserved, like all of {NAMESPACE}*")
            if not (name := row.get("judge") or judge):
                raise UsageError("the row names no judge, and none was given for the file")
            if row["score"]:
                yield from marked(
                    log,
                    {row.get("turn") or row.get("turn_id", ""): _number(row["score"])},
                    judge=name,
                    rubric=rubric,
                    inclusion=_number(row.get("inclusion") or "1"),
                    epoch=epoch,
                    collection=collection,
                )


def _number(cell: str) -> float:
    try:
        # Read as a decimal, a thousands separator would give a mark that still looks valid.
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
            raise ValueError
        return float(cell.replace(",", "."))
    except ValueError:
        raise UsageError(f"{cell!r} is not a plain number, such as 3 or 0.75") from None
