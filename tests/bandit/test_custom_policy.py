"""A user's own policy works wherever a built-in one does, and is never taken for one."""

import copy

import msgspec
import numpy as np
import pytest

from sail_core import bandit
from sail_core.bandit import Bandit, CustomPolicy, PolicyRecord, fade, record_of, simulate
from sail_core.errors import UsageError


class LeastTried:
    def pick(self, beliefs, rng):
        return np.argmin([belief.successes + belief.failures for belief in beliefs])

    def probabilities(self, beliefs):
        return np.eye(len(beliefs))[self.pick(beliefs, None)]


class Thompson(bandit.Thompson, frozen=True):
    """It has the built-in's name and fields, and other behaviour."""

    pick, probabilities = LeastTried.pick, LeastTried.probabilities


@pytest.fixture(params=[LeastTried, Thompson])
def custom(request):
    return request.param()


def test_a_built_in_policy_is_its_own_record(kind):
    policy = kind(floor=0.1)
    assert record_of(policy) is policy
    assert msgspec.json.decode(msgspec.json.encode(policy), type=PolicyRecord) == policy


def test_any_other_policy_is_recorded_by_name(custom):
    record = msgspec.json.decode(msgspec.json.encode(record_of(custom)), type=PolicyRecord)
    assert {record} == {CustomPolicy(kind=f"{__name__}.{type(custom).__name__}")}


def test_a_bandit_follows_it_through_saving_and_copying(custom):
    original = Bandit("abc", policy=custom)
    original.update_many(["a", "c", "a"], [1, 1, 1])
    with pytest.raises(UsageError, match="pass it as policy="):
        Bandit.from_json(original.to_json())
    for each in (Bandit.from_json(original.to_json(), policy=custom), copy.deepcopy(original)):
        assert (each.choose(), each.choose(among="ca")) == ("b", "c")
        assert each.probabilities() == {"a": 0, "b": 1, "c": 0}


def test_a_simulation_follows_it(custom):
    result = simulate(custom, [[0.1, 0.5, 0.9]] * 2, steps=30, seed=1)
    assert (result.successes + result.failures == 10).all()


@pytest.mark.parametrize("answer", [-1, 2, 0.0, None, "a", [0.5, 0.6], [1.0], [np.nan, 1]])
def test_a_wrong_answer_names_the_method(answer):
    class Wrong:
        pick = probabilities = lambda *_: answer

    with pytest.raises(UsageError, match=r"Wrong\.pick"):
        Bandit("ab", policy=Wrong()).choose()
    with pytest.raises(UsageError, match=r"Wrong\.probabilities"):
        Bandit("ab", policy=Wrong()).probabilities()


def test_evidence_fades_and_never_grows():
    assert [fade(elapsed, 10) for elapsed in (-1e9, 0, 10, 20, 1e9)] == [1, 1, 0.5, 0.25, 0]
    assert fade(np.array([-5.0, 10.0]), 10).tolist() == [1, 0.5]
    assert fade(1e9, None) == 1
