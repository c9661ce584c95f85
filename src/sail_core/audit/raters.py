"""How far the outside judges agree with each other, and each of them with the proxies."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct

from sail_core.audit.agreement import FORMS, LEVELS, Form, Level, icc, krippendorff_alpha
from sail_core.audit.findings import Verdict
from sail_core.audit.log import Log
from sail_core.audit.outside.scores import PROXY, Marks
from sail_core.audit.sequential import Floats

_ENOUGH = 30
_STRONG, _USABLE = 0.7, 0.5


class Agreement(Struct, frozen=True, kw_only=True):
    """Some raters' agreement on the spoken turns that at least two of them scored."""

    raters: tuple[str, ...]
    verdict: Verdict
    """By α at the interval level: strong from 0.7, and usable from 0.5."""
    turns: int
    alpha: Mapping[Level, float]
    icc: Mapping[Form, float]
    """Over the turns that all of them scored. Both are empty while there are too few."""


def agreements(log: Log, judges: Sequence[Marks]) -> tuple[Agreement, ...]:
    """For every pair among the judges and the proxy, and for all the judges if there are more."""
    scored = {turn for marks in judges for turn in marks.scores}
    draws = {turn: draw for turn, draw in log.draws.items() if turn in scored and draw.heard}
    columns = [
        (m.series.label, np.array([m.scores[t].value if t in m.scores else np.nan for t in draws]))
        for m in judges
    ]
    proxy = PROXY, np.array([draw.rewards[draw.fired.arm] for draw in draws.values()])
    panels = [*combinations([*columns, proxy], 2), *([columns] if len(columns) > 2 else [])]
    return tuple(
        _agreement(tuple(name for name, _ in panel), np.array([values for _, values in panel]).T)
        for panel in panels
    )


def _agreement(raters: tuple[str, ...], scores: Floats) -> Agreement:
    given = np.isfinite(scores).sum(axis=1)
    turns, complete = int((given >= 2).sum()), scores[given == len(raters)]
    alpha = {level: krippendorff_alpha(scores, level) for level in LEVELS if turns >= _ENOUGH}
    headline = alpha.get("interval", math.nan)
    if math.isnan(headline):
        verdict = Verdict.NOT_ENOUGH_DATA
    elif headline >= _USABLE:
        verdict = Verdict.STRONG if headline >= _STRONG else Verdict.USABLE
    else:
        verdict = Verdict.WEAK
    return Agreement(
        raters=raters,
        verdict=verdict,
        turns=turns,
        alpha=alpha,
        icc={form: icc(complete, form) for form in FORMS if len(complete) >= _ENOUGH},
    )
