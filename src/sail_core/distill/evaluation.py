"""Compares the candidates on groups that they did not see.

The cross-validation is nested: whatever is chosen for a fold is chosen on the other folds alone,
so the reported figures are not flattered by the choice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sail_core.distill.features import MEASURES
from sail_core.distill.fitting import FREEDOMS, Setting, fit_linker
from sail_core.distill.linker import METHODS, Method
from sail_core.distill.pairs import Pairs
from sail_core.distill.report import Auc, CurvePoint, Progress
from sail_core.errors import needs_extra
from sail_core.readers.encoder import Floats

with needs_extra("distill"):
    from sklearn.metrics import roc_auc_score

_FALSE_ALARMS = 0.05
"""The share of unseen, unlinked pairs that the threshold lets through."""

_SHARES = (1 / 8, 1 / 4, 1 / 2)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    winner: Setting
    auc: Auc
    """Of the whole procedure, the choice of method included."""
    candidates: dict[Method, Auc]
    threshold: float
    recall: float


def compare_candidates(pairs: Pairs, method: Method | None, progress: Progress) -> Comparison:
    """Every candidate is measured. The winner is the best of them, unless `method` names one."""
    folds = pairs.testable()
    settings = [Setting(name, freedom) for name in METHODS for freedom in FREEDOMS]
    withheld = [*combinations(folds, 1), *combinations(folds, 2)]
    scores: dict[tuple[Setting, frozenset[int]], Floats] = {}
    for setting in settings:
        for out in withheld:
            linker = fit_linker(pairs, pairs.outside(*out), setting)
            scores[setting, frozenset(out)] = linker.compile()(pairs.features)
            progress("Comparing", len(scores), len(settings) * len(withheld))

    def best(among: Sequence[Setting], *unseen: int) -> Setting:
        def inner(setting: Setting) -> float:
            others = [fold for fold in folds if fold not in unseen]
            return held_out(pairs, lambda f: scores[setting, frozenset({f, *unseen})], others).mean

        return max(among, key=inner)

    def nested(among: Sequence[Setting]) -> Auc:
        return held_out(pairs, lambda fold: scores[best(among, fold), frozenset({fold})], folds)

    of = {name: [setting for setting in settings if setting.method == name] for name in METHODS}
    candidates = {name: nested(of[name]) for name in METHODS}
    winner = best(of[method or max(candidates, key=lambda name: candidates[name].mean)])
    unseen = np.hstack([scores[winner, frozenset({f})][pairs.within(f)] for f in folds])
    linked = np.hstack([pairs.linked[pairs.within(fold)] for fold in folds])
    threshold = float(np.quantile(unseen[~linked], 1 - _FALSE_ALARMS))
    return Comparison(
        winner=winner,
        auc=candidates[method] if method else nested(settings),
        candidates=candidates,
        threshold=threshold,
        recall=float(np.mean(unseen[linked] > threshold)),
    )


def baselines(pairs: Pairs) -> dict[str, Auc]:
    """What needs no fitting, on the same pairs."""

    def alone(measure: str) -> Auc:
        scores = pairs.features.measures[:, MEASURES.index(measure)]
        return held_out(pairs, lambda fold: scores, pairs.testable())

    return {measure: alone(measure) for measure in ("word overlap", "cosine")}


def learning_curve(
    pairs: Pairs, setting: Setting, rng: np.random.Generator, progress: Progress
) -> tuple[CurvePoint, ...]:
    """The winner again, fitted on fewer of the connections."""
    # A response stays or goes with all of its pairs, as it would in a younger corpus.
    luck = rng.random(len(pairs.split.folds))[pairs.ends[:, 1]]
    folds = pairs.testable()

    def point(share: float) -> CurvePoint:
        rows = {fold: pairs.outside(fold) & (luck < share) for fold in folds}
        fitted = {fold: fit_linker(pairs, rows[fold], setting).compile() for fold in folds}
        return CurvePoint(
            connections=round(np.mean([pairs.linked[rows[fold]].sum() for fold in folds])),
            auc=held_out(pairs, lambda fold: fitted[fold](pairs.features), folds),
        )

    points = []
    for share in (*_SHARES, 1):
        points.append(point(share))
        progress("Learning curve", len(points), len(_SHARES) + 1)
    return tuple(points)


def held_out(pairs: Pairs, scores: Callable[[int], Floats], folds: Sequence[int]) -> Auc:
    """The AUC within each fold, averaged by size. `scores` gives every pair's, for a fold."""
    rows = [pairs.within(fold) for fold in folds]
    aucs = [
        roc_auc_score(pairs.linked[inside], scores(fold)[inside])
        for fold, inside in zip(folds, rows, strict=True)
    ]
    mean = np.average(aucs, weights=[inside.sum() for inside in rows])
    return Auc(mean=float(mean), error=float(np.std(aucs, ddof=1) / np.sqrt(len(aucs))))
