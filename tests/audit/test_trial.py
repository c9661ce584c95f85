"""The overall verdict, on logs that the real judge wrote."""

from dataclasses import replace
from statistics import median

import msgspec
import pytest

from benchmarks.audit_rooms import Rooms, Trouble, graded, outside
from sail_core.audit import THINKING, Log, Verdict, audit, join, marked
from sail_core.audit.trial import by_proxies
from sail_core.judge import Fired, Retracted, Scored

NO_LIFT = (0, 0, 0)
HELPING = {"lift": (0.3,) * 3, "background": lambda *_: (0.18, 0.45, 0.69)}
SETTLED = {Verdict.LIFTS, Verdict.LOWERS}


def uneven(quiet_room):
    """Room 0 is much duller or much livelier than the others, so leaving its turns out misleads."""
    return lambda room, step: (0.05 if (room == 0) == quiet_room else 0.9,) * 3


def verdicts(found):
    arms = (arm for role in found.roles for arm in role.arms)
    return {each.verdict for each in (found.overall, *found.outside, *arms)}


def knows_the_reward(log):
    return graded(log, lambda p, fired: log.draws[fired.turn].rewards[fired.arm], seed=1)


@pytest.fixture(scope="module", params=[True, False], ids=["a dull room", "a lively room"])
def muted(request):
    trouble, background = Trouble(muted=True), uneven(request.param)
    return Rooms(seed=1, rooms=3, lift=NO_LIFT, background=background, trouble=trouble).play(900)


def test_a_lift_is_found_within_a_course():
    logs = [Rooms(seed=seed, **HELPING).play(100) for seed in range(21)]
    assert median(by_proxies(log).first_verdict or 99 for log in logs) <= 40


def test_the_first_verdict_is_when_somebody_watching_would_have_seen_it():
    rooms = Rooms(seed=0, **HELPING)
    while (overall := audit(rooms.play(1)).overall).verdict is not Verdict.LIFTS:
        assert overall.lift is None or overall.lift.low <= 0
    assert overall.lift.low > 0
    assert audit(rooms.play(50)).overall.first_verdict == overall.spoken


@pytest.mark.parametrize(("lift", "verdict"), [(-0.4, Verdict.LOWERS), (0, Verdict.FLAT)])
def test_harm_and_no_effect_are_found_too(lift, verdict):
    log = Rooms(seed=1, lift=(lift,) * 3, background=lambda *_: (0.9,) * 3).play(900)
    overall = audit(log).overall
    assert overall.verdict is verdict
    assert overall.lift.low < lift < overall.lift.high


def test_a_muted_room_gives_no_verdict_and_is_named(muted):
    found = audit(muted, outside(muted, knows_the_reward(muted), seed=1, rate=1))
    assert verdicts(found).isdisjoint(SETTLED)
    assert [(each.room, each.retracted) for each in found.failing] == [("room 0", 10)]
    assert found.overall.lost == 0
    assert abs(found.overall.spoken - found.overall.held) < 90


def test_retracted_turns_with_no_score_give_no_verdict(muted):
    """That is how format 1 logged them."""
    taken_back = {event.turn for event in muted.events if isinstance(event, Retracted)}
    events = (e for e in muted.events if not (isinstance(e, Scored) and e.turn in taken_back))
    log = Log(events, muted.transcripts.values())
    marks = {turn: 4 * d.rewards[d.fired.arm] for turn, d in log.draws.items() if d.rewards}
    scores = marked(log, marks, judge="quiz", rubric=THINKING)
    found = audit(log, [*scores, *outside(log, knows_the_reward(log), seed=1, rate=1)])
    assert verdicts(found).isdisjoint(SETTLED)
    assert found.overall.lost == len(taken_back) - 1  # A room's first turn is not randomised.


@pytest.mark.parametrize("quiet_room", [True, False])
def test_interruptions_that_strike_only_spoken_turns_give_no_verdict(quiet_room):
    trouble = Trouble(erasure=0.9, invitations=0.3, distress=0.02)
    rooms = Rooms(seed=1, rooms=3, lift=NO_LIFT, background=uneven(quiet_room), trouble=trouble)
    found = audit(rooms.play(900))
    assert found.overall.lost > 80
    assert verdicts(found).isdisjoint(SETTLED)


def test_windows_that_close_sooner_when_they_go_well_give_no_verdict():
    log = Rooms(seed=1, lift=NO_LIFT, background=lambda *_: (0.5,) * 3).play(400)
    slow = {t for t, d in log.draws.items() if d.heard and not d.rewards[d.fired.arm]}
    found = audit(Log(e for e in log.events if isinstance(e, Fired) or e.turn not in slow))
    assert verdicts(found).isdisjoint(SETTLED)


def test_open_windows_in_many_rooms_do_not_hide_a_verdict():
    log = Rooms(seed=1, rooms=3, lift=(0.6,) * 3).play(90)
    last = log.events[-1]
    waiting = [
        msgspec.structs.replace(last, turn=f"open {n}", room=f"new {n}", held=False, hold=0.5)
        for n in range(60)
    ]
    assert audit(Log([*log.events, *waiting])).overall.lift == audit(log).overall.lift
    assert audit(log).overall.verdict is Verdict.LIFTS


def test_rooms_that_hold_different_shares_are_compared_each_with_itself():
    rooms = Rooms(seed=1, rooms=2, lift=NO_LIFT, background=uneven(True))
    for room, hold in (("room 0", 0.8), ("room 1", 0.2)):
        rooms.judge.configure(room, replace(rooms.judge.settings(room), hold=hold))
    assert verdicts(audit(rooms.play(800))).isdisjoint(SETTLED)


def test_without_a_coin_there_is_no_interval_and_no_forecast():
    found = audit(Rooms(seed=1, options={"hold": 0}).play(40))
    assert (found.overall.lift, found.overall.spoken, found.wait) == (None, 0, None)


def test_the_forecast_follows_the_pace_and_the_share_held():
    log = Rooms(seed=1, lift=(0.2,) * 3).play(12)
    wait = audit(log).wait
    assert 40 < wait.spoken < 100
    assert wait.days * 86400 == pytest.approx(2 * wait.spoken, rel=0.05)  # A turn each second.
    rarely = audit(Rooms(seed=1, lift=(0.2,) * 3, options={"hold": 0.1}).play(12)).wait
    assert rarely.spoken > 3 * wait.spoken


def test_an_outside_judge_answers_the_same_question_by_its_own_measure(log):
    def scores(name, lift):
        judge = graded(log, lambda p, fired: 0.5 + lift * (not fired.held), seed=1, name=name)
        return outside(log, judge, seed=1, rate=0.5)

    found = audit(log, [*scores("agrees", 0.25), *scores("objects", -0.25), *scores("shrugs", 0)])
    assert [each.verdict for each in found.outside] == [Verdict.LIFTS, Verdict.LOWERS, Verdict.FLAT]
    assert found.outside[0].lift.low < 0.25 < found.outside[0].lift.high


def test_the_sample_is_weighed_back_to_the_moves_that_the_bot_plays(log):
    """Nearly every turn is of a first arm, though the sample has about as many of the others."""

    def truth(place, fired):
        return 0.5 + (not fired.held) * (-0.3 if place else 0.2)

    [found] = audit(log, outside(log, graded(log, truth, seed=1), seed=1, rate=0.2)).outside
    assert found.verdict is Verdict.LIFTS


def test_scores_that_leave_out_held_turns_give_no_verdict(log):
    """Released versions scored only spoken turns, and a run now fills in what it still can."""
    scores = outside(log, graded(log, lambda p, fired: 0.9, seed=1), seed=1, rate=1)
    spoken = [each for each in scores if log.draws[each.turn].heard]
    held = [each for each in scores if log.draws[each.turn].fired.held]
    assert audit(log, spoken).outside[0].lift is None
    for some in (held[:5], held[-5:], held[::50]):
        assert audit(log, spoken + some).outside[0].verdict not in SETTLED
    marks = {each.turn: 4 for each in spoken + held[::50]}
    [found] = audit(log, marked(log, marks, judge="quiz", rubric=THINKING)).outside
    assert (found.lopsided, found.lift) == (True, None)


def test_the_joined_table_keeps_a_retracted_turns_reward(muted):
    rows = [row for row in join(muted).rows if muted.draws[row["turn"]].retracted]
    assert sum(row["reward"] is None for row in rows) <= 1 < len(rows)
