"""The shipped suite, and what a judge needs of a store across restarts, on every store."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import structs

from sail_core import LESSON, SAIL, Judge, MemoryStore, Playbook, SailError
from sail_core.judge.engine.learning import Learning
from sail_core.roles import greeter, minder, synthesizer
from sail_core.testing import store_tests, stores
from sail_core.theory import Morphism
from tests.rooms import START, Talk, converse, study_group
from tests.stores.contents import CLAIMS, READER, is_folded
from tests.stores.merging import KEPT, MERGE, RETIRED, SMALLER

EVERYTHING = SAIL.extend(synthesizer()).extend(minder()).extend(greeter())

test_the_shipped_suite = store_tests()
test_the_shipped_suite_with_a_factory = store_tests(MemoryStore)


class Unlocked(MemoryStore):
    def transaction(self, room):
        return nullcontext()


class Hoarding(MemoryStore):
    def commit(self, changes):
        super().commit(structs.replace(changes, erasures=()))


class Unlearning(MemoryStore):
    def learning(self, scope, room=None):
        return Learning(scope=super().learning(scope).scope)


@pytest.mark.parametrize(
    ("broken", "check"),
    [
        (Unlocked, stores.threads_lose_no_change_and_no_reward),
        (Hoarding, stores.an_erasure_drops_just_the_records_that_it_reaches),
        (Hoarding, stores.receipts_are_replaced_and_expire),
        (Unlearning, stores.the_log_keeps_its_order_and_learning_is_its_fold),
    ],
)
def test_the_suite_fails_a_broken_store(broken, check):
    with pytest.raises(AssertionError):
        store_tests(broken)(check)


def test_a_judge_restarted_at_every_message_gives_the_same_events(store):
    options = {"seed": 4, "reader": READER, "settings": LESSON}
    messages, steady = study_group(), Judge(EVERYTHING, **options)
    expected = converse(steady, messages)
    turns = [Judge(EVERYTHING, store=store, **options).observe(message) for message in messages]
    assert [turn for turn in turns if turn] == expected != []
    assert list(store.events()) == steady.events()
    assert list(store.transcripts()) == list(steady.store.transcripts())
    assert store.room("study") == steady.store.room("study")


def test_the_seed_and_the_settings_are_kept(store):
    first = Judge(store=store)
    first.configure("r", LESSON)
    second = Judge(store=store)
    assert (second.rules.seed, second.settings("r")) == (first.rules.seed, LESSON)


def test_threads_lose_nothing(store):
    judge, steady = Judge(seed=1, store=store, reader=READER), Judge(seed=1, reader=READER)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda room: converse(judge, study_group(room=room)), "aabb"))
    converse(steady, study_group())
    assert [judge.explain(room).heard for room in "ab"] == [steady.explain("study").heard] * 2
    assert is_folded(store)


def test_another_playbook_is_refused_by_name(store):
    Judge(store=store)
    other = Playbook(replace(SAIL.theory, name="Other"), SAIL.tactics.__getitem__)
    with pytest.raises(SailError, match="'SAIL', not 'Other'"):
        Judge(other, store=store)
    assert store.charter().playbook == "SAIL"


def test_adding_and_removing_a_role_keeps_what_was_learned(store):
    judge = Talk(store=store).judge
    Talk(judge).provoke()
    judge.tick(START + timedelta(hours=1))
    assert judge.counts()
    assert judge.counts() == Judge(EVERYTHING, store=store).counts()
    Judge(SAIL.extend(minder()), store=store)
    with pytest.raises(SailError, match=r"minder/name-the-recurrence.*migrate="):
        Judge(SAIL.extend(greeter()), store=store)


def test_merged_arms_pool_their_evidence_once_and_can_still_be_retracted(store):
    talk = Talk(store=store)
    turns = [turn for claim in CLAIMS if (turn := talk.provoke(claim))]
    talk.judge.tick(talk.now + timedelta(hours=1))
    assert RETIRED in [turn.move for turn in turns]
    for _ in range(2):
        judge = Judge(SMALLER, store=store, migrate=MERGE)
        assert sum(judge.counts()[""][KEPT]) == pytest.approx(len(turns))
    for turn in turns:
        judge.retract(turn)
    assert judge.counts() == {}
    assert is_folded(store)


def test_a_migration_that_only_swaps_names_is_refused(store):
    first, second, _ = SAIL.theory.fibers[0].sampled
    swap = Morphism(source=SAIL.theory, target=SAIL.theory, moves={first: second, second: first})
    with pytest.raises(SailError, match="must retire a name"):
        Judge(store=store, migrate=swap)
