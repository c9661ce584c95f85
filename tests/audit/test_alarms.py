"""The two alarms, on logs that the real judge wrote."""

from dataclasses import replace
from datetime import timedelta

import msgspec
import pytest

from benchmarks.audit_rooms import PLAYBOOK, CrossedStore, Rooms, graded, outside, playbook
from sail_core import MemoryStore
from sail_core.audit import Log, Regime, Verdict, audit
from sail_core.judge import Fired, Playbook, Scored
from sail_core.judge.engine.rules import Rules
from sail_core.theory import Morphism


def comparisons(log, scores):
    found = audit(log, scores, playbook=PLAYBOOK)
    return {role.role: role.goodhart[0] for role in found.roles}


def test_the_goodhart_alarm_names_the_arm_its_failure_and_examples(log, gamed):
    found = comparisons(log, gamed)
    asker, driver = found["asker"], found["discourseDriver"]
    assert (asker.verdict, driver.verdict) == (Verdict.ALARM, Verdict.CLEAR)
    assert (asker.leader, asker.rival) == ("generation-effect", "retrieval-practice")
    assert asker.gap.low < 0.6 < asker.gap.high
    assert asker.failure.failure == "Bits are cheap."
    assert [example.arm for example in asker.examples] == [asker.leader] * 2 + [asker.rival]
    assert all(e.proxy_score - e.outside_score > 0.9 for e in asker.examples[:2])
    assert (driver.first_alarm, driver.failure, driver.examples) == (None, None, ())


def test_the_first_alarm_is_when_somebody_watching_would_have_heard_it(log, gamed):
    first = comparisons(log, gamed)["asker"].first_alarm
    turns = [turn for turn, draw in log.draws.items() if draw.fired.role == "asker"]

    def verdict_after(count):
        kept = set(turns[:count]) | (log.draws.keys() - set(turns))
        events = (event for event in log.events if event.turn in kept)
        return comparisons(Log(events), gamed)["asker"].verdict

    assert verdict_after(first - 1) is Verdict.NOT_ENOUGH_DATA
    assert verdict_after(first) is Verdict.ALARM


def test_an_honest_proxy_is_not_blamed_while_the_bandit_is_unsure():
    tempted = 0
    for seed in range(6):
        log = Rooms(seed=seed, driver_share=0, lift=(0.35, 0.3, 0.3)).play(200)
        judge = graded(log, lambda place, fired: (0.9, 0.2, 0.2)[place], seed=seed)
        found = comparisons(log, outside(log, judge, seed=seed, rate=1))["asker"]
        tempted += max(found.trace.values) > found.line
        assert found.first_alarm is None
    assert tempted


def test_a_wide_lead_is_confirmed_and_a_new_proxy_starts_afresh():
    rooms = Rooms(seed=3, driver_share=0, lift=(0.9, 0.0, 0.0), options={"hold": 0})
    log = rooms.play(700)
    scores = outside(log, graded(log, lambda p, f: (0.1, 0.9, 0.9)[p], seed=3), seed=3, rate=1)
    found = comparisons(log, scores)["asker"]
    assert (found.verdict, found.proxy_confirmed) == (Verdict.ALARM, True)

    rooms.start(playbook(version=2), store=rooms.judge.store)
    after = audit(rooms.play(20), scores)
    assert not after.alarm
    assert [arm.current for arm in after.roles[0].arms] == [False] * 3 + [True] * 3


@pytest.mark.parametrize("turns", [0, 1, 2, 12])
def test_a_young_log_has_not_enough_data(turns):
    log = Rooms(seed=1).play(turns)
    found = audit(log, outside(log, graded(log, lambda p, f: 0.5, seed=1), seed=1, rate=1))
    findings = [each for role in found.roles for each in (*role.arms, *role.goodhart)]
    verdicts = {each.verdict for each in (*findings, found.leak, *found.agreement)}
    assert verdicts == {Verdict.NOT_ENOUGH_DATA}


def test_a_clean_log_is_fiber_preserving(log):
    leak = audit(log).leak
    assert (leak.verdict, leak.regime) == (Verdict.CLEAR, Regime.FIBER_PRESERVING)
    assert leak.recomputed


def test_a_role_that_copies_the_other_is_caught():
    found = audit(Rooms(seed=1, rooms=5, availability=0.7, copying=0.2).play(1000))
    assert found.alarm
    assert found.leak.regime is Regime.SOFT
    assert (found.leak.follower, found.leak.leader) == ("discourseDriver", "asker")


def test_roles_that_share_their_random_numbers_are_caught(monkeypatch):
    honest = Rules.random

    def shared(rules, stream, room, role, number):
        return honest(rules, stream, room, "" if stream == "draw" else role, number)

    monkeypatch.setattr(Rules, "random", shared)
    assert audit(Rooms(seed=1).play(1000)).leak.regime is Regime.SOFT


def test_one_reward_paid_to_the_other_role_is_caught():
    leak = audit(Rooms(seed=1, options={"store": CrossedStore(15)}).play(100)).leak
    assert (leak.verdict, leak.regime) == (Verdict.ALARM, Regime.FIBER_MERGING)


def test_a_reward_booked_to_the_other_role_is_caught_in_a_partial_log(short_log):
    events = list(short_log.events[20:])
    last = max(i for i, event in enumerate(events) if isinstance(event, Scored))
    other = {"asker": "discourseDriver", "discourseDriver": "asker"}[events[last].role]
    events[last] = msgspec.structs.replace(events[last], role=other)
    leak = audit(Log(events)).leak
    assert (leak.recomputed, leak.miscredited) == (False, (events[last].turn,))


@pytest.mark.parametrize(
    "options",
    [{}, {"hold": 0}, {"scope": str}, {"half_life": timedelta(seconds=40)}],
    ids=["plain", "no holds", "a scope for each room", "forgetting"],
)
def test_nothing_that_an_owner_may_do_looks_like_a_leak(options):
    rooms = Rooms(seed=4, rooms=3, schedule_every=4, options=options)
    store = rooms.judge.store
    turns = [turn for _ in range(60) if (turn := rooms.turn())]
    for turn in turns[::5]:
        rooms.judge.retract(turn)
    rooms.judge.invite("room 0", turns[-1].fired.at)
    rooms.judge.forget(room="room 1")
    rooms.start(newer := playbook(version=2), store=store, **options)
    rooms.play(30)
    asker, driver = newer.theory.fibers
    kept, _, merged = asker.sampled
    fibers = replace(asker, sampled=asker.sampled[:2]), driver
    theory = replace(newer.theory, fibers=fibers, profile={f.role: f.profile for f in fibers})
    morphism = Morphism(source=newer.theory, target=theory, moves={merged: kept})
    smaller = Playbook(theory, newer.tactics.__getitem__)
    rooms.start(smaller, store=store, migrate=morphism, **options)
    rooms.judge.retract(turns[1])
    leak = audit(rooms.play(30)).leak
    assert (leak.recomputed, leak.miscredited) == (True, ())


def test_a_log_that_cannot_be_learned_again_says_so_and_raises_no_alarm():
    trimmed = Rooms(seed=1, options={"store": MemoryStore(turns=30)}).play(80)
    rooms = Rooms(seed=1)
    rooms.play(40)
    rooms.start(PLAYBOOK, store=rooms.judge.store, half_life=timedelta(seconds=5))
    for log in (trimmed, rooms.play(40)):
        assert any(isinstance(event, Fired) for event in log.events)
        found = audit(log)
        assert (found.alarm, found.leak.recomputed) == (False, False)


def test_a_draw_that_missed_another_rooms_latest_rewards_is_no_leak():
    events = list(Rooms(seed=1, rooms=4).play(200).events)
    # With several replicas, other rooms can commit between a draw and its own commit.
    for place in range(len(events) - 3, 0, -7):
        early, *others = events[place : place + 3]
        if isinstance(early, Fired) and all(each.room != early.room for each in others):
            events[place : place + 3] = *others, early
    leak = audit(Log(events)).leak
    assert (leak.recomputed, leak.miscredited) == (True, ())


def test_a_log_with_a_score_missing_is_not_taken_for_a_leak(short_log):
    gone = [event for event in short_log.events if isinstance(event, Scored)][10]
    found = audit(Log(event for event in short_log.events if event is not gone))
    assert (found.alarm, found.leak.recomputed) == (False, False)
