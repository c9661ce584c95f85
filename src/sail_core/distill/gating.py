"""Fits the frozen gate: given a text, does the response to it ask or tell?"""

from dataclasses import replace

import numpy as np

from sail_core.distill.artifact import GateWeights
from sail_core.distill.cues import CUES
from sail_core.distill.evaluation import held_out
from sail_core.distill.features import FACTS
from sail_core.distill.fitting import regress
from sail_core.distill.folds import FEWEST_FOLDS
from sail_core.distill.pairs import Mask, Pairs
from sail_core.distill.report import Auc
from sail_core.readers.encoder import Floats


def fit_gate(pairs: Pairs) -> tuple[GateWeights, Auc | None]:
    """The weights, and their AUC on unseen groups if enough of those have both kinds."""
    features, rows = pairs.features[pairs.linked], pairs.linked
    asks = features.facts[:, FACTS.index("later asks")] > 0
    width = features.vectors.shape[1] // 3
    prompts = np.hstack([features.facts[:, : len(CUES)], features.vectors[:, :width]])
    # The connections alone, with "asks" in the place of "linked", can be held out like any pairs.
    task = replace(
        pairs,
        features=features,
        linked=asks,
        types=pairs.types[rows],
        ends=pairs.ends[rows],
        fair=pairs.fair[rows],
    )

    def fit(rows: Mask) -> GateWeights:
        scales = np.full(prompts.shape[1], 2.0)
        bias, weights = regress(prompts[rows], asks[rows], scales, balanced=False)
        return GateWeights(bias=bias, weights=tuple(weights.tolist()))

    def scores(fold: int) -> Floats:
        return prompts @ np.array(fit(task.outside(fold)).weights, np.float32)

    folds = task.testable()
    auc = held_out(task, scores, folds) if len(folds) >= FEWEST_FOLDS else None
    return fit(task.outside()), auc
