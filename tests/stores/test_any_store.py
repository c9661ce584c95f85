"""One suite for every store."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from functools import reduce

import pytest

from sail_core import LESSON, SAIL, AskerArm, Judge, Mode, Playbook, SailError, Settings
from sail_core.judge import Abandoned, Scored
from sail_core.judge.engine.learning import learn
from sail_core.roles import greeter, minder, synthesizer
from sail_core.theory import Morphism
from tests.rooms import CLAIM, EAGER, REASON, START, Talk, converse, study_group

EVERYTHING = SAIL.extend(synthesizer()).extend(minder()).extend(greeter())


def everything_kept(store):
    return repr(
        [[store.room(name) for name in store.rooms()], *store.transcripts(), *store.events()]
    )


def test_a_judge_restarted_at_every_message_gives_the_same_events(store):
    messages, steady = study_group(2), Judge(EVERYTHING, seed=4)
    expected = converse(steady, messages)
    turns = [Judge(EVERYTHING, seed=4, store=store).observe(message) for message in messages]
    assert [turn for turn in turns if turn] == expected
    assert list(store.events()) == steady.events()
    assert list(store.transcripts()) == list(steady.store.transcripts())
    assert store.learning("") == reduce(learn, store.events(), {})


def test_the_seed_and_the_settings_are_kept(store):
    first = Judge(store=store)
    first.configure("r", LESSON)
    second = Judge(store=store)
    assert (second.rules.seed, second.settings("r")) == (first.rules.seed, LESSON)


def test_threads_lose_nothing(store):
    judge = Judge(seed=1, store=store)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda room: converse(judge, study_group(room=room)), "aabb"))
    assert [judge.explain(room).heard for room in "ab"] == [len(study_group())] * 2
    assert store.learning("") == reduce(learn, store.events(), {})


def test_another_playbook_is_refused_by_name(store):
    Judge(store=store)
    other = Playbook(replace(SAIL.theory, name="Other"), SAIL.tactics.__getitem__)
    with pytest.raises(SailError, match="'SAIL', not 'Other'"):
        Judge(other, store=store)
    assert store.charter().playbook == "SAIL"


def test_adding_and_removing_a_role_keeps_what_was_learned(store):
    judge = Judge(seed=1, store=store)
    converse(judge, study_group())
    assert store.learning("")
    assert judge.beliefs("r").items() <= Judge(EVERYTHING, store=store).beliefs("r").items()
    Judge(SAIL.extend(minder()), store=store)
    with pytest.raises(SailError, match=r"minder/name-the-recurrence.*migrate="):
        Judge(SAIL.extend(greeter()), store=store)


def test_merged_arms_pool_their_evidence_once_and_can_still_be_retracted(store):
    talk = Talk(store=store)
    turns = [talk.provoke() for _ in range(8)]
    talk.judge.tick(talk.now + timedelta(hours=1))
    asker, driver = SAIL.theory.fibers
    kept, _, merged = asker.sampled
    assert merged in [turn.move for turn in turns]
    theory = replace(SAIL.theory, fibers=(replace(asker, sampled=asker.sampled[:2]), driver))
    morphism = Morphism(source=SAIL.theory, target=theory, moves={merged: kept})
    for _ in range(2):
        judge = Judge(Playbook(theory, SAIL.tactics.__getitem__), store=store, migrate=morphism)
        assert judge.beliefs("r")[kept].failures == 8
    for turn in turns:
        judge.retract(turn)
    assert store.learning("") == reduce(learn, store.events(), {}) == {}


def test_a_migration_that_only_swaps_names_is_refused(store):
    first, second, _ = SAIL.theory.fibers[0].sampled
    swap = Morphism(source=SAIL.theory, target=SAIL.theory, moves={first: second, second: first})
    with pytest.raises(SailError, match="must retire a name"):
        Judge(store=store, migrate=swap)


@pytest.mark.parametrize("target", [{"author": "ana"}, {"message": "2"}, {"room": "r"}])
@pytest.mark.parametrize("replies", [0, 3])
def test_forgetting_removes_the_text_and_keeps_the_counts(store, target, replies):
    talk = Talk(Judge(EVERYTHING, seed=1, hold=0, settings=EAGER, store=store))
    assert talk.provoke("I think the zircon crystal contains uranium")
    assert talk.judge.facts("r")
    for _ in range(replies):
        talk.say("is it?", "ben")
    assert "zircon" in everything_kept(store)
    before = talk.state, store.learning("")
    talk.judge.forget(**target)
    assert "zircon" not in everything_kept(store)
    assert "'ana'" not in everything_kept(store)
    assert (talk.state, store.learning("")) == before


def test_forgetting_leaves_other_people_and_rooms_alone(store):
    here = Talk(store=store)
    there = Talk(here.judge, "other")
    here.provoke()
    here.say(REASON, "ben")
    there.provoke()
    here.judge.forget(author="ben")
    here.judge.forget(room="other", message="1")
    here.judge.forget(room="unheard-of")
    assert REASON not in everything_kept(store)
    assert [line.id for line in store.room("r").lines] == ["1", "2"]
    assert [line.id for line in store.room("other").lines] == ["2"]
    assert not here.events(Abandoned)
    assert store.rooms() == ["other", "r"]


@pytest.mark.parametrize("flagged", [True, False])
def test_an_edited_message_is_never_quoted_in_its_old_form(store, flagged):
    talk = Talk(store=store)
    talk.say(CLAIM)
    original = talk.last
    talk.judge.observe(replace(original, text=CLAIM.replace("heavier", "denser"), edited=flagged))
    talk.judge.observe(original)
    turn = talk.say("ok", "ben")
    assert "denser" in turn.text
    assert "heavier" not in turn.text + turn.prompt + everything_kept(store)


def test_text_expires_even_in_a_room_that_has_gone_quiet(store):
    talk = Talk(store=store, retention=timedelta(days=3))
    talk.provoke()
    talk.judge.tick(talk.now + timedelta(days=2))
    assert "heavier" in repr(list(store.transcripts()))
    talk.judge.tick(talk.now + timedelta(days=3))
    assert "heavier" not in everything_kept(store)
    assert len(talk.events(Scored)) == 1
    assert store.rooms(due=talk.now + timedelta(days=99)) == []


def test_the_scheduled_arm_learns_apart_from_the_draw(store):
    limits = replace(EAGER.thresholds, desirable_difficulty_every=1)
    talk = Talk(store=store, settings=replace(EAGER, thresholds=limits))
    assert talk.provoke().move.arm is AskerArm.DESIRABLE_DIFFICULTY
    talk.judge.tick(talk.now + timedelta(hours=1))
    assert [arm for _, arm, _ in store.learning("")] == ["desirable-difficulty"]


@pytest.mark.parametrize("overtaker", ["edit", "deletion"])
def test_a_message_overtaken_by_its_edit_or_deletion_is_never_quoted(store, overtaker):
    talk = Talk(store=store)
    original = talk.message(CLAIM)
    if overtaker == "edit":
        talk.judge.observe(replace(original, text="never mind", edited=True))
    else:
        talk.judge.forget(room="r", message=original.id)
    talk.judge.observe(original)
    assert not talk.chatter(3)
    assert "heavier" not in everything_kept(store)


def test_a_backlog_that_follows_a_tick_keeps_its_own_times(store):
    talk = Talk(store=store)
    talk.say("ok")
    backlog = [talk.message("ok") for _ in range(700)]
    talk.judge.tick(START + timedelta(days=20))
    talk.judge.catch_up(backlog[:600])
    talk.judge.tick(START + timedelta(days=22))
    talk.judge.catch_up(backlog)
    assert talk.judge.explain("r").heard == 701
    talk.judge.tick(START + timedelta(days=31))
    assert store.room("r").lines == ()


@pytest.mark.parametrize(("text", "kept"), [(CLAIM, True), ("never mind", False)])
def test_an_unflagged_edit_reaches_a_message_that_has_scrolled_away(store, text, kept):
    talk = Talk(Judge(SAIL.extend(minder()), store=store, settings=Settings(mode=Mode.PAUSED)))
    talk.say(CLAIM)
    talk.chatter(40)
    talk.say(text, id="1")
    assert ("heavier" in repr(store.room("r"))) is kept
