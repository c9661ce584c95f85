import math

import numpy as np
import pytest

from sail_core.audit import icc, krippendorff_alpha
from sail_core.audit.agreement import LEVELS
from sail_core.errors import UsageError

_ = math.nan

# The worked examples of Krippendorff (2011) and of Shrout and Fleiss (1979).
KRIPPENDORFF = np.array(
    [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
).T
SHROUT_FLEISS = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
]


def by_definition(scores, level):
    items = [row[~np.isnan(row)] for row in scores]
    items = [item for item in items if len(item) > 1]
    pooled = np.concatenate(items)
    if level == "ordinal":
        *items, pooled = (
            (x[:, None] > pooled).sum(1) + (x[:, None] == pooled).sum(1) / 2
            for x in [*items, pooled]
        )

    def disagreement(x):
        gap, size = np.subtract.outer(x, x), np.add.outer(x, x)
        if level == "ratio":
            gap = gap / np.where(size, size, 1)
        return np.square(gap != 0 if level == "nominal" else gap).sum() / (len(x) - 1)

    return 1 - sum(map(disagreement, items)) / disagreement(pooled)


@pytest.mark.parametrize(
    ("level", "alpha"),
    [
        ("nominal", 0.743421052631579),
        ("ordinal", 0.8153875037548814),
        ("interval", 0.8491071428571428),
        ("ratio", 0.7974027747116121),
    ],
)
def test_alpha_matches_the_published_example(level, alpha):
    assert krippendorff_alpha(KRIPPENDORFF, level=level) == pytest.approx(alpha, abs=1e-12)


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("1,1", 0.1657417684054755),
        ("2,1", 0.28976377952755916),
        ("3,1", 0.7148407148407154),
        ("1,k", 0.44279713367926876),
        ("2,k", 0.6200505475989893),
        ("3,k", 0.9093155423770697),
    ],
)
def test_icc_matches_the_published_example(form, value):
    assert icc(SHROUT_FLEISS, form=form) == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("judges", "missing", "scale"),
    [
        pytest.param(3, 0.2, lambda x: np.round(x * 2), id="short scale with zeros"),
        pytest.param(3, 0.2, lambda x: x, id="continuous"),
        pytest.param(2, 0.0, lambda x: 10 ** (x * 20 - 10), id="twenty orders of magnitude"),
        pytest.param(2, 0.0, lambda x: x + 1000, id="far from zero"),
        pytest.param(80, 0.97, lambda x: np.round(x * 5), id="a crowd"),
    ],
)
def test_alpha_matches_its_definition(level, judges, missing, scale):
    rng = np.random.default_rng(1)
    scores = scale((rng.random((150, 1)) + rng.random((150, judges))) / 2)
    scores[rng.random(scores.shape) < missing] = np.nan
    before = scores.copy()
    assert krippendorff_alpha(scores, level) == pytest.approx(
        by_definition(scores, level), abs=1e-10
    )
    np.testing.assert_array_equal(scores, before)


def test_agreement_is_undefined_when_nothing_varies():
    assert math.isnan(krippendorff_alpha(np.full((5, 2), 0.1)))
    assert math.isnan(icc(np.full((5, 2), 0.1)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: krippendorff_alpha([[1, 2]], "fuzzy"), "level must be"),
        (lambda: krippendorff_alpha([1, 2]), "two judges"),
        (lambda: krippendorff_alpha([[1, "x"]]), "table of numbers"),
        (lambda: krippendorff_alpha([[1, math.inf]]), "finite"),
        (lambda: krippendorff_alpha([[1, _], [_, 2]]), "at least one item"),
        (lambda: krippendorff_alpha(np.full((99, 2), _)), "at least one item"),
        (lambda: krippendorff_alpha(np.empty((0, 2))), "at least one item"),
        (lambda: krippendorff_alpha([[1, -2]], "ratio"), "0 or more"),
        (lambda: icc([[1, 2], [3, 4]], "4,1"), "form must be"),
        (lambda: icc(KRIPPENDORFF), "needs every score"),
        (lambda: icc([[1, 2]]), "two items"),
    ],
)
def test_bad_tables_are_refused(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()
