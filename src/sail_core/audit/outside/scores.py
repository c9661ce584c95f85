"""An outside score, and the series of scores that may be pooled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from msgspec import Struct

from sail_core.audit.ledger import Ledger
from sail_core.audit.log import Log
from sail_core.audit.outside.sampling import joint_chances
from sail_core.audit.sequential import Floats
from sail_core.bandit.arguments import settle
from sail_core.chat.message import require_name
from sail_core.errors import InputError, UsageError
from sail_core.theory.state import require_count

PROXY = "proxy"
"""The name under which the proxies' rewards stand beside the judges' scores."""

NAMESPACE = "governance."
"""The prefix of the columns that the audit writes. Nobody else may supply one."""

SUPPLEMENTARY = "supplementary"
"""The collection for scores that were not planned in advance."""


class Series(Struct, frozen=True, kw_only=True):
    """One judge under one rubric in one epoch. Scores from two series are never pooled."""

    judge: str
    rubric: str
    rubric_sha256: str
    epoch: int = 1
    mock: bool = False
    collection: str = SUPPLEMENTARY
    rate: float | None = None
    seed: int | None = None
    """The rate and seed of its sample. Both are `None` for scores from elsewhere."""

    def __post_init__(self) -> None:
        for field in ("judge", "rubric", "collection"):
            require_name(field, getattr(self, field))
        require_count("epoch", self.epoch, least=1)
        if self.judge == PROXY:
            raise UsageError(f"an outside judge cannot be named {PROXY!r}")

    @property
    def label(self) -> str:
        """The judge's name as a person should see it. A mock's always says so."""
        unmarked = self.mock and self.judge.partition(":")[0] != "mock"
        return f"{self.judge} (mock)" if unmarked else self.judge


class OutsideScore(Struct, frozen=True, kw_only=True):
    """One judge's score for one turn. It holds no text."""

    turn: str
    at: datetime
    """When the turn fired. Two judges with one seed use the same ids, and this tells them apart."""
    value: float
    """From 0 to 1."""
    inclusion: float
    """The chance that this turn had of being picked for scoring."""
    series: Series

    def __post_init__(self) -> None:
        settle(self, "value", 0, 1)
        settle(self, "inclusion", 1e-12, 1)


@dataclass(frozen=True, kw_only=True)
class Marks:
    """One series' scores, by turn."""

    series: Series
    scores: Mapping[str, OutsideScore]

    def against(self, ledger: Ledger) -> tuple[Floats, Floats]:
        """Each draw's score or NaN, and each arm's chance of being drawn and scored in it."""
        values = np.full(len(ledger.draws), np.nan)
        inclusion = np.ones(len(ledger.draws))
        for row, score in enumerate(map(self.scores.get, ledger.turns)):
            if score and ledger.heard[row]:
                values[row], inclusion[row] = score.value, score.inclusion
        if self.series.rate is None:
            return values, ledger.chances * inclusion[:, None]
        return values, joint_chances(ledger.chances, self.series.rate)


def by_series(log: Log, scores: Iterable[OutsideScore]) -> list[Marks]:
    """One collection's scores for this log, by series, in the order of first appearance."""
    groups: dict[Series, dict[str, OutsideScore]] = {}
    for score in scores:
        if (draw := log.draws.get(score.turn)) and draw.fired.at != score.at:
            raise InputError(f"the outside score for turn {score.turn!r} belongs to another log")
        groups.setdefault(score.series, {})[score.turn] = score
    if len({series.collection for series in groups}) > 1:
        raise UsageError("scores from two collections are never read together")
    return [Marks(series=series, scores=group) for series, group in groups.items()]


def newest(log: Log, scores: Iterable[OutsideScore]) -> list[Marks]:
    """Each judge's current series: its highest epoch, under the rubric that it took up last."""
    ordered = sorted(by_series(log, scores), key=lambda marks: marks.series.epoch)
    current = {marks.series.judge: marks for marks in ordered}
    return [current[judge] for judge in sorted(current)]
