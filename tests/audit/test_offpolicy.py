import numpy as np
import pytest

from sail_core.audit import off_policy
from sail_core.errors import UsageError

LOG = {"actions": [0, 0, 0, 1] * 20, "rewards": [1, 0, 0, 1] * 20}
LOG["propensities"] = [0.8, 0.8, 0.8, 0.2] * 20


def test_the_estimates_match_a_worked_example():
    estimate = off_policy(**LOG, target=[0.5, 0.5], model=[0.2, 0.6])
    # The weights are 0.625, 0.625, 0.625 and 2.5.
    assert estimate.ipw == pytest.approx(3.125 / 4)
    assert estimate.self_normalised == pytest.approx(3.125 / 4.375)
    assert estimate.doubly_robust == pytest.approx(0.4 + (0.625 * 0.4 + 2.5 * 0.4) / 4)
    assert estimate.effective_size == pytest.approx(20 * 4.375**2 / (3 * 0.625**2 + 2.5**2))
    assert estimate.max_weight == 2.5


def test_a_tiny_effective_sample_gives_no_figure():
    estimate = off_policy(**LOG, target=[0, 1])
    assert estimate.effective_size == pytest.approx(20)
    assert estimate.ipw is estimate.self_normalised is estimate.doubly_robust is None
    assert off_policy(**LOG, target=[0, 0, 1]).effective_size == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rewards": [1]}, "one entry for each"),
        ({"target": [0.5, 0.6]}, "sum to 1"),
        ({"target": np.full((3, 2), 0.5)}, "or one row"),
        ({"target": [1.0]}, "from 0 to 0"),
        ({"propensities": [0] * 80}, "above 0"),
        ({"model": np.nan}, "finite"),
    ],
)
def test_bad_logs_are_refused(change, cause):
    with pytest.raises(UsageError, match=cause):
        off_policy(**{**LOG, "target": [0.5, 0.5], **change})
