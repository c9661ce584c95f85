"""Lift, what-ifs, agreement and rescoring, on logs that the real judge wrote."""

from datetime import timedelta

import msgspec
import pytest

from benchmarks.audit_rooms import PLACE, PLAYBOOK, Rooms, graded, outside, playbook
from sail_core import SAIL, Judge
from sail_core.audit import Log, Verdict, audit, rescore
from sail_core.bandit import UCB1, Thompson
from sail_core.errors import InputError
from sail_core.roles import greeter
from tests.rooms import EAGER, Talk


@pytest.fixture(scope="module")
def found(log, gamed):
    return audit(log, gamed, policies={"even": Thompson(floor=1)})


def test_lift_intervals_hold_the_true_lift(found):
    for role in found.roles:
        for arm in role.arms:
            assert arm.lift.low < (0.6, 0.4, 0.3)[PLACE.get(arm.arm, 0)] < arm.lift.high
        best = max(role.arms, key=lambda arm: arm.spoken)
        assert best.verdict is Verdict.LIFTS
        assert best.lift.high - best.lift.low < 0.35


@pytest.mark.parametrize(("lift", "verdict"), [(0, Verdict.FLAT), (-0.9, Verdict.LOWERS)])
def test_a_loose_proxy_earns_no_lift(lift, verdict):
    rooms = Rooms(seed=1, driver_share=0, lift=(lift,) * 3, background=lambda *_: (1, 1, 1))
    rooms.start(PLAYBOOK, hold=0.5)
    assert verdict in {arm.verdict for arm in audit(rooms.play(900)).roles[0].arms}


def test_only_turns_held_or_spoken_at_random_count_toward_lift():
    rooms = Rooms(seed=1, driver_share=0, options={"hold": 1})
    rooms.play(50)
    rooms.start(PLAYBOOK, store=rooms.judge.store, hold=0)
    for arm in audit(rooms.play(50)).roles[0].arms:
        assert (arm.spoken, arm.held, arm.lift) == (0, 0, None)


def test_a_retracted_turn_says_nothing_of_gaming_or_agreement():
    rooms = Rooms(seed=1, driver_share=0)
    turns = [turn for _ in range(60) if (turn := rooms.turn())]
    log = Log.of(rooms.judge.store)
    scores = outside(log, graded(log, lambda p, f: 0.5, seed=1), seed=1, rate=1)
    for turn in turns[10:]:
        rooms.judge.retract(turn)
    found = audit(Log.of(rooms.judge.store), scores)
    [role] = found.roles
    assert role.goodhart[0].scores == 10
    assert found.agreement[0].turns == 10


def test_scopes_are_audited_apart():
    found = audit(Rooms(seed=1, rooms=3, driver_share=0, options={"scope": str}).play(60))
    assert sorted(role.scope for role in found.roles) == ["room 0", "room 1", "room 2"]


def test_a_role_from_another_playbook_is_audited_without_it():
    talk = Talk(Judge(SAIL.extend(greeter()), seed=1, settings=EAGER))
    talk.say("hello", "ana")
    talk.say("hello", "cho", after=timedelta(days=40))
    found = audit(Log.of(talk.judge.store))
    assert "greeter" in {role.role for role in found.roles}
    assert not found.alarm


def test_what_ifs_find_the_value_of_another_policy(found):
    asker = next(role for role in found.roles if role.role == "asker")
    estimates = {(each.measure, each.policy): each.estimate for each in asker.what_if}
    for measure, truth in (("proxy", (0.7 + 0.5 + 0.4) / 3), ("truth", (0.2 + 0.8 + 0.4) / 3)):
        uniform = estimates[measure, "uniform"]
        assert uniform.doubly_robust == pytest.approx(truth, abs=0.08)
        assert uniform.self_normalised == pytest.approx(truth, abs=0.08)
        assert uniform.ipw == pytest.approx(truth, abs=0.2)
        assert estimates[measure, "even"].ipw == pytest.approx(uniform.ipw)
    rare = estimates["proxy", "always metacognitive-calibration"]
    assert (rare.effective_size < 30) == (rare.doubly_robust is None)


def test_a_policy_that_the_log_never_tried_gets_no_figure():
    [role] = audit(Rooms(seed=1, driver_share=0, options={"policy": UCB1()}).play(300)).roles
    estimates = {each.policy: each.estimate for each in role.what_if}
    assert estimates["as logged"].ipw is not None
    assert estimates["uniform"].ipw is estimates["always generation-effect"].ipw is None


def test_agreement_is_given_for_each_pair_and_for_all_the_judges(log):
    def scores(name, truth):
        return outside(log, graded(log, truth, seed=1, noise=0.05, name=name), seed=1)

    def reward(place, fired):
        return log.draws[fired.turn].rewards[fired.arm]

    given = [*scores("a", reward), *scores("b", reward)[:100], *scores("c", lambda p, f: 0.5)]
    found = {each.raters: each for each in audit(log, given).agreement}
    assert found["a", "b"].verdict is found["a", "proxy"].verdict is Verdict.STRONG
    assert found["a", "c"].verdict is found["c", "proxy"].verdict is Verdict.WEAK
    both = sum(log.draws[each.turn].heard for each in given if each.series.judge == "b")
    assert found["a", "b"].turns == both < found["a", "b", "c"].turns
    assert (len(found["a", "b", "c"].alpha), len(found["a", "b", "c"].icc)) == (4, 6)


def test_rescoring_lists_just_the_turns_that_a_new_proxy_changes(short_log):
    assert rescore(short_log, PLAYBOOK).changes == ()
    found = rescore(short_log, playbook(version=2, reward=lambda bit: int(bit) / 2))
    paid = {(t, arm) for t, d in short_log.draws.items() for arm, won in d.rewards.items() if won}
    assert {(change.turn, change.arm) for change in found.changes} == paid
    assert {(c.old, c.new, c.new_proxy.partition("@")[2]) for c in found.changes} == {
        (1, 0.5, "2/bits")
    }


def test_rescoring_counts_what_it_cannot_read(short_log):
    rewards = sum(len(draw.rewards) for draw in short_log.draws.values())
    assert rescore(Log(short_log.events), PLAYBOOK).without_transcript == rewards
    other = rescore(short_log, SAIL)
    assert other.unreadable
    assert other.unreadable + other.rescored == rewards


def test_a_reward_for_a_withheld_reply_is_not_rescored_without_it(short_log):
    fired, scored = short_log.events[:2]
    reward = msgspec.structs.replace(scored.rewards[0], value=0.5, messages=("withheld",))
    events = fired, msgspec.structs.replace(scored, rewards=(reward,))
    found = rescore(Log(events, short_log.transcripts.values()), PLAYBOOK)
    assert (found.changes, found.unreadable) == ((), 1)


@pytest.mark.parametrize(
    ("change", "cause"), [({"arm": "x"}, "not an option"), ({"hold": 2}, "outside 0 to 1")]
)
def test_an_impossible_fire_is_refused(short_log, change, cause):
    with pytest.raises(InputError, match=cause):
        audit(Log([msgspec.structs.replace(short_log.events[0], **change)]))


def test_two_logs_joined_are_refused(short_log):
    with pytest.raises(InputError, match="fires twice"):
        audit(Log([*short_log.events, *short_log.events]))
