import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from pathlib import Path

import numpy as np
import pytest

from sail_core.bandit import Bandit, Belief, EpsilonGreedy, Prior, Thompson
from sail_core.errors import InputError, UsageError
from sail_core.theory import SAIL_THEORY, AskerArm

BAD_REWARDS = [math.nan, -1, 1.5, math.inf, None, "1", 1j, [1.0]]


@pytest.fixture
def unchanged():
    """A bandit that the test must leave as it was."""
    bandit = Bandit(["a", "b"], seed=1, half_life=10)
    bandit.update("a", 1, at=0)
    before = bandit.to_json()
    yield bandit
    assert bandit.to_json() == before


@pytest.mark.parametrize("reward", [0.3, 1, True, np.True_, np.float32(0.3), np.int64(0)])
def test_a_reward_counts_as_the_fraction_that_it_is(reward):
    bandit = Bandit(["a", "b"])
    bandit.update("a", reward)
    assert bandit.counts() == {"a": (float(reward), 1 - float(reward)), "b": (0, 0)}


@pytest.mark.parametrize("reward", BAD_REWARDS)
def test_a_bad_reward_is_refused(unchanged, reward):
    with pytest.raises(UsageError, match="reward"):
        unchanged.update("a", reward, at=5)
    with pytest.raises(UsageError, match="reward"):
        unchanged.update_many(["b", "a"], [1, reward], at=[5, 5])


@pytest.mark.parametrize("arm", ["c", "ab", None, 0, ["a"]])
def test_an_unknown_arm_is_refused(unchanged, arm):
    for call in (
        lambda: unchanged.update(arm, 1, at=5),
        lambda: unchanged.update_many(["a", arm], [1, 1], at=[5, 5]),
        lambda: unchanged.choose(among=["a", arm]),
        lambda: unchanged.probabilities(among=[arm]),
        lambda: unchanged.retire(arm),
    ):
        with pytest.raises(UsageError, match="arm"):
            call()


def test_other_bad_calls_are_refused(unchanged):
    for call, cause in (
        (lambda: unchanged.choose(among=[]), "no arm"),
        (lambda: unchanged.add("a"), "twice"),
        (lambda: unchanged.add("c", Prior()), "Belief"),
        (lambda: unchanged.update("a", 1), "needs at="),
        (lambda: unchanged.update("a", 1, at=math.nan), "time"),
        (lambda: unchanged.tick(math.inf), "time"),
        (lambda: unchanged.update_many(["a"], [1]), "at must"),
        (lambda: unchanged.update_many(["a"], [1], at=[5, 6]), "as many times"),
        (lambda: unchanged.update_many(["a", "b"], [1], at=[5]), "as many rewards"),
    ):
        with pytest.raises(UsageError, match=cause):
            call()


@pytest.mark.parametrize(
    ("arms", "options", "cause"),
    [
        ([], {}, "at least one"),
        (["a", "a"], {}, "twice"),
        ([["a"]], {}, "hashable"),
        (3, {}, "collection"),
        (["a"], {"policy": Thompson}, "policy"),
        (["a"], {"seed": -1}, "seed"),
        (["a"], {"half_life": 0}, "half_life"),
        (["a"], {"priors": {"b": Prior()}}, "'b' is not"),
        (["a"], {"priors": Prior()}, "mapping"),
        (["a"], {"backgrounds": {"a": 2}}, "background"),
    ],
)
def test_a_bad_bandit_is_refused(arms, options, cause):
    with pytest.raises(UsageError, match=cause):
        Bandit(arms, **options)


def test_arms_come_and_go():
    bandit = Bandit(["a", "b"], seed=1, backgrounds={"b": 0.25})
    bandit.update("a", 1)
    bandit.update("b", 0.5)
    bandit.add("c")
    known = bandit.retire("a")
    assert {bandit.choose() for _ in range(50)} == {"b", "c"}
    with pytest.raises(UsageError):
        bandit.update("a", 1)
    bandit.add("a", known)
    assert bandit.beliefs() == {
        "b": Belief(successes=0.5, failures=0.5, background=0.25),
        "c": Belief(),
        "a": Belief(successes=1),
    }


def test_the_available_arms_may_be_worked_out_from_the_bandit():
    bandit = Bandit("ab")
    bandit.update("a", 1)
    assert bandit.choose(among=(arm for arm in "ab" if bandit.counts()[arm] == (0, 0))) == "b"


def test_the_last_arm_stays():
    bandit = Bandit(["a"])
    with pytest.raises(UsageError, match="at least one"):
        bandit.retire("a")
    assert (bandit.choose(), bandit.probabilities()) == ("a", {"a": 1})


@pytest.mark.parametrize("form", [list, np.array, lambda log: np.repeat(log, 2)[::2]])
@pytest.mark.parametrize(
    "arms", [[5, 0, 2], [-1, 10**12], ["b", "", "é" * 9, "ab"], list(AskerArm), range(300)]
)
def test_a_log_teaches_what_its_rows_would(arms, form):
    rng = np.random.default_rng(1)
    played = [arms[i] for i in rng.integers(len(arms), size=5000)]
    rewards = rng.random(5000).tolist()
    at_once, one_by_one = Bandit(arms), Bandit(arms)
    at_once.update_many(form(played), form(rewards))
    at_once.update_many([], [])
    for arm, reward in zip(played, rewards, strict=True):
        one_by_one.update(arm, reward)
    np.testing.assert_allclose([*at_once.counts().values()], [*one_by_one.counts().values()])


@pytest.mark.parametrize(
    ("arms", "stray"),
    [([0, 2], 1), ([0, 2], -1), ([0, 2], 3), (["a", "c"], "b"), (["a", "cd"], "c"), (["a"], "z")],
)
def test_an_array_with_one_unknown_arm_is_refused(arms, stray):
    with pytest.raises(UsageError, match=f"{stray!r} is not"):
        Bandit(arms).update_many(np.array([arms[0]] * 9999 + [stray]), np.ones(10_000))


def test_forgetting_leaves_the_prior_whole():
    prior = Prior(alpha=3, beta=7)
    bandit = Bandit(["a"], priors={"a": prior}, half_life=10)
    bandit.update("a", 0.75, at=0)
    bandit.tick(20)
    bandit.tick(5)
    assert bandit.beliefs()["a"] == Belief(successes=0.75 / 4, failures=0.25 / 4, prior=prior)
    bandit.tick(1e9)
    assert bandit.beliefs()["a"] == Belief(prior=prior)


def test_a_late_reward_weighs_what_it_would_have_on_time():
    log = [("a", 1.0, 0), ("b", 0.5, 10), ("a", 0.0, 20)]
    on_time, late, at_once = (Bandit("ab", half_life=10) for _ in range(3))
    for bandit, rows in ((on_time, log), (late, log[::-1])):
        for arm, reward, at in rows:
            bandit.update(arm, reward, at=at)
    arms, rewards, times = zip(*log, strict=True)
    at_once.update_many(arms, rewards, at=times)
    expected = {"a": (0.25, 1), "b": (0.25, 0.25)}
    assert on_time.counts() == late.counts() == at_once.counts() == expected


def test_forgetting_follows_a_room_that_drifts():
    def reward_after_the_change(half_life):
        bandit = Bandit([0, 1], seed=1, half_life=half_life)
        bandit.update_many([0, 1] * 500, [0.8, 0.2] * 500, at=np.arange(1000))
        chosen = []
        for step in range(1000, 1400):
            chosen.append(bandit.choose())
            bandit.update(chosen[-1], [0.2, 0.8][chosen[-1]], at=step)
        return np.mean(chosen)

    assert reward_after_the_change(50) > 0.7 > 0.1 > reward_after_the_change(None)


@pytest.mark.parametrize("half_life", [None, 3])
def test_a_greedy_bandit_plays_the_leader_however_the_lead_changes(half_life):
    rng, greedy = np.random.default_rng(1), EpsilonGreedy(epsilon=0)
    bandit = Bandit("abc", policy=greedy, backgrounds={"c": 0.02}, half_life=half_life, seed=1)
    for step in range(600):
        arm = bandit.choose()
        assert bandit.probabilities()[arm] > 0
        bandit.update(rng.choice([arm, arm, arm, *"abc"]), rng.integers(2), at=step // 4)


def test_no_update_is_lost_between_threads():
    bandit = Bandit("ab", seed=1)

    def work(thread):
        for step in range(1500):
            bandit.update(bandit.choose(among="ab"), 0.5)
            if step % 10 == 0:
                bandit.add(thread)
                bandit.retire(thread)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert np.sum([*bandit.counts().values()]) == 6000


@pytest.mark.parametrize(
    "arms", [SAIL_THEORY.moves, list(AskerArm), [("a", 1), frozenset("xyz"), None]]
)
def test_richer_arms_are_matched_up_on_loading(arms):
    bandit = Bandit(arms)
    bandit.update(bandit.arms[1], 1)
    text = bandit.to_json()
    assert Bandit.from_json(text, arms=bandit.arms[::-1]).beliefs() == bandit.beliefs()
    with pytest.raises(UsageError, match="pass them"):
        Bandit.from_json(text)
    with pytest.raises(UsageError, match="missing"):
        Bandit.from_json(text, arms=bandit.arms[1:])


@pytest.mark.parametrize("arms", [[print], ["a", Enum("Letter", {"A": "a"}).A], [math.nan]])
def test_arms_that_could_not_be_loaded_are_not_saved(arms):
    with pytest.raises(UsageError, match="JSON"):
        Bandit(arms).to_json()


def test_a_saved_bandit_survives_an_editor():
    bandit = Bandit(["é", 2**70, 0.5, None])
    pretty = json.dumps(json.loads(bandit.to_json()), indent=2, ensure_ascii=False)
    for edited in (pretty.replace("\n", "\r\n").encode("utf-8-sig"), "\ufeff" + pretty):
        assert Bandit.from_json(edited).to_json() == bandit.to_json()


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"arms": ["a"]},
        {"arms": ["a", "a"]},
        {"arms": [["a"], "b"]},
        {"beliefs": [{"successes": -1}, {}]},
        {"policy": {"name": "other"}},
        {"random": ["x", "y"]},
        {"random": ["-0x1", "0x1"]},
        {"half_life": 0},
        {"now": math.nan},
    ],
)
def test_damaged_state_is_refused(damage):
    text = Bandit("ab").to_json()
    for damaged in (json.dumps(json.loads(text) | damage), text[:-5]):
        with pytest.raises(InputError, match="not a saved bandit"):
            Bandit.from_json(damaged)


def test_choosing_and_learning_do_not_load_scipy():
    script = (
        "import sys; from sail_core.bandit import Bandit; b = Bandit('ab');"
        "b.update(b.choose(), 1); sys.exit('scipy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_bandit_that_the_released_code_saved_goes_on_as_it_would_have():
    flat = '"prior":{"alpha":1.0,"beta":1.0},"background":0.0'
    saved = (
        '{"version":1,"arms":["hint","quiz"],"plain_arms":true,"beliefs":['
        f'{{"successes":0.0,"failures":0.0,{flat}}},{{"successes":0.75,"failures":0.25,{flat}}}],'
        '"policy":{"name":"thompson","floor":0.1},"half_life":10.0,"now":5.0,"random":'
        '["0x9c5b484bfedb756c2a6e7d6f320fbc7e","0x922af2da2645f895a19857b95740937b"]}'
    )
    bandit = Bandit.from_json(saved)
    assert bandit.to_json() == saved
    assert [bandit.choose() for _ in range(8)] == [*["quiz"] * 3, "hint", *["quiz"] * 4]


@pytest.mark.parametrize(
    "run", json.loads((Path(__file__).parent / "released/runs.json").read_bytes())
)
def test_reading_random_numbers_ahead_changes_neither_choices_nor_saved_state(run):
    bandit = Bandit.from_json(run["saved"])
    for step, arm in enumerate(run["choices"]):
        assert bandit.choose() == arm
        bandit.update(arm, step % 3 / 2)
    assert bandit.to_json() == run["then"]
