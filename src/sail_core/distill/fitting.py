"""Fits the three candidates. Each is a logistic regression, and they differ in what they see."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sail_core.distill.features import FACTS, MEASURES, SEMANTIC
from sail_core.distill.linker import Linker, Method, Rule
from sail_core.distill.pairs import Mask, Pairs
from sail_core.errors import needs_extra
from sail_core.readers.encoder import Floats

with needs_extra("distill"):
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import ThreadpoolController

FREEDOMS = (0.4, 1.0, 2.5)
"""How freely the many weights of vectors and rules may move, against those of the few measures."""

_MEASURES_OF = {"embedding": SEMANTIC, "rules": (), "hybrid": MEASURES}

# A column's scale sets how strongly the one penalty holds its weight.
_PENALTY = 0.03
_SENTENCE, _PRODUCT, _RULE = 2.0, 20.0, 1.0

_THREADS = ThreadpoolController()

_TYPES, _RULES_A_TYPE, _RULES_OVERALL = 8, 20, 120
_SURPRISE = 2.0
"""How many standard errors a rule's rate among links must be from its rate among the rest."""


@dataclass(frozen=True)
class Setting:
    method: Method
    freedom: float


def fit_linker(pairs: Pairs, rows: Mask, setting: Setting) -> Linker:
    features, linked = pairs.features[rows], pairs.linked[rows]
    if len(set(linked)) < 2:
        return Linker(method=setting.method, bias=0, measures={}, rules=(), vectors=())
    names = _MEASURES_OF[setting.method]
    measures = features.measures[:, : len(names)]
    found = {} if setting.method == "embedding" else _mine(features.facts, pairs.types[rows])
    first, second = np.array(list(found), np.intp).reshape(-1, 2).T
    width = 0 if setting.method == "rules" else features.vectors.shape[1]

    fired = features.facts[:, first] * features.facts[:, second]
    free = [_RULE] * len(found) + [*np.repeat([_SENTENCE, _SENTENCE, _PRODUCT], width // 3)]
    scales = np.hstack([1 / (measures.std(axis=0) + 0.01), np.multiply(free, setting.freedom)])
    columns = np.hstack([measures, fired, features.vectors[:, :width]])
    bias, weights = regress(columns, linked, scales, balanced=True)
    for_measures, for_rules, for_vectors = np.split(weights, np.cumsum([len(names), len(found)]))
    rules = (
        Rule(when=tuple(FACTS[fact] for fact in sorted(set(facts))), type=kind, weight=weight)
        for (facts, kind), weight in zip(found.items(), for_rules.tolist(), strict=True)
    )
    return Linker(
        method=setting.method,
        bias=bias,
        measures=dict(zip(names, for_measures.tolist(), strict=True)),
        rules=tuple(sorted(rules, key=lambda rule: -abs(rule.weight))),
        vectors=tuple(for_vectors.tolist()),
    )


def regress(
    columns: Floats, outcome: Mask, scales: NDArray[np.floating], *, balanced: bool
) -> tuple[float, NDArray[np.float64]]:
    """A bias, and weights for the columns as they were given. `columns` is overwritten."""
    if not columns.shape[1] or len(set(outcome)) < 2:
        odds = 1 if balanced else (outcome.sum() + 1) / ((~outcome).sum() + 1)
        return float(np.log(odds)), np.zeros(columns.shape[1])
    centre = columns.mean(axis=0)
    columns -= centre
    columns *= scales.astype(np.float32)
    model = LogisticRegression(
        class_weight="balanced" if balanced else None, tol=3e-4, max_iter=1000
    )
    # Equal to `C=_PENALTY`, a parameter that scikit-learn 1.10 renames.
    trust = np.full(len(outcome), _PENALTY, np.float32)
    # NumPy and SciPy each bring a pool of threads. A fit alternates between them, and the idle
    # pool spins against the busy one, so a single thread is several times faster.
    with _THREADS.limit(limits=1):
        model.fit(columns, outcome, sample_weight=trust)
    weights = (model.coef_[0].astype(np.float64) * scales).round(5)
    return round(float(model.intercept_[0] - weights @ centre), 5), weights


def _mine(facts: Floats, types: NDArray[np.str_]) -> dict[tuple[int, int], str | None]:
    """The pairs of facts that best mark each common link type, and links as a whole.

    Facts name the earlier or the later text, so a rule has a direction. An undirected link is in
    the table both ways round, so its rules have none.
    """
    unlinked = facts[types == ""]
    common = Counter(types[types != ""].tolist()).most_common(_TYPES)
    found: dict[tuple[int, int], str | None] = {}
    for kind, _ in common:
        surprise = _surprise(facts[types == kind], unlinked)
        found = dict.fromkeys(_best(surprise, _RULES_A_TYPE), kind) | found
    overall = np.abs(_surprise(facts[types != ""], unlinked))
    return dict.fromkeys(_best(overall, _RULES_OVERALL)) | found


def _surprise(linked: Floats, unlinked: Floats) -> NDArray[np.floating]:
    """For every two facts, the z-score of how much more often both hold in the first table."""
    sizes = max(len(linked), 1), max(len(unlinked), 1)
    counts = linked.T @ linked, unlinked.T @ unlinked
    pooled = (counts[0] + counts[1] + 1) / (sum(sizes) + 2)
    error = np.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]))
    return np.asarray(np.triu((counts[0] / sizes[0] - counts[1] / sizes[1]) / error))


def _best(surprise: NDArray[np.floating], most: int) -> list[tuple[int, int]]:
    top = np.argsort(-surprise, axis=None, kind="stable")[:most]
    return [divmod(int(cell), len(FACTS)) for cell in top if surprise.flat[cell] >= _SURPRISE]
