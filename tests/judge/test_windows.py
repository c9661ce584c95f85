"""How a turn is scored, and what it teaches."""

from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import json

from sail_core import SAIL, AskerArm, AskerMove, Judge, Playbook, Role, SailError
from sail_core.bandit import KLUCB, UCB1, EpsilonGreedy, OptimisticGittins, Prior, fit_priors
from sail_core.judge import Abandoned, Event, Fired, Retracted, Scored, Sent
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from tests.rooms import EAGER, REASON, Talk

ANSWER = f"80% sure that {REASON}"


def test_a_window_closes_after_its_messages(store):
    talk = Talk(store=store)
    turn = talk.provoke()
    talk.say(ANSWER, "ben")
    assert not talk.events(Scored)
    talk.say("is it?")
    [scored] = talk.events(Scored)
    assert [(r.arm, r.value, r.messages) for r in scored.rewards] == [(turn.fired.arm, 1, ("3",))]
    assert talk.judge.beliefs("r")[turn.move].successes == 1
    assert scored.rewards[0].reason in str(talk.judge.explain("r"))


def test_silence_scores_zero_when_time_runs_out(store):
    talk = Talk(store=store)
    turn = talk.provoke()
    talk.judge.tick(talk.now + timedelta(minutes=9))
    assert not talk.events(Scored)
    talk.judge.tick(talk.now + timedelta(minutes=11))
    assert talk.judge.beliefs("r")[turn.move].failures == 1


def test_a_slow_room_gets_a_longer_window():
    talk = Talk()
    talk.provoke(after=timedelta(hours=1))
    talk.say(ANSWER, after=timedelta(hours=3))
    talk.say("is it?")
    assert talk.events(Scored)[0].rewards[0].value == 1


def test_a_reply_after_the_deadline_does_not_score():
    talk = Talk()
    talk.provoke()
    talk.say(ANSWER, after=timedelta(hours=1))
    assert talk.events(Scored)[0].replies == 0


def test_a_message_written_before_the_turn_is_no_reply():
    talk = Talk()
    talk.provoke()
    talk.say(ANSWER, at=talk.now - timedelta(minutes=5))
    talk.say("is it?")
    assert talk.events(Scored)[0].rewards[0].value == 0


def test_only_its_own_thread_scores_a_turn():
    talk = Talk()
    turn = talk.provoke(thread="t")
    assert (turn.thread, turn.about) == ("t", "2")
    talk.say(ANSWER)
    talk.say(ANSWER, thread="u")
    talk.say("ok", thread="t")
    talk.say("is it?", thread="t")
    assert [(e.replies, e.rewards[0].value) for e in talk.events(Scored)] == [(2, 0)]


def test_sent_recognises_replies_and_drops_what_came_before_it(store):
    talk = Talk(store=store)
    turn = talk.provoke()
    talk.say("ok")
    for _ in range(2):
        talk.judge.sent(turn, id="bot-1", at=talk.now + timedelta(seconds=30))
    talk.say(ANSWER, thread="bot-1")
    talk.say("why do you ask?", reply_to="bot-1")
    assert len(talk.events(Sent)) == 1
    assert talk.events(Scored)[0].rewards[0].value == 1
    assert talk.state.msgs_since_question == 3


def test_a_held_turn_scores_every_option_and_teaches_only_backgrounds():
    talk = Talk(hold=1)
    assert talk.provoke() is None
    talk.say(ANSWER)
    talk.say("is it?")
    [fired], [scored] = talk.events(Fired), talk.events(Scored)
    assert [r.arm for r in scored.rewards] == [option.arm for option in fired.options]
    belief = talk.judge.beliefs("r")[AskerMove(arm=AskerArm.GENERATION_EFFECT)]
    assert (belief.successes, belief.failures, belief.background) == (0, 0, 0.75)


def test_about_a_tenth_of_turns_are_held():
    sandbox = Sandbox(Judge(seed=5))
    assert 35 <= sum(sandbox.play(Role.ASKER).held for _ in range(500)) <= 65


@pytest.mark.parametrize("replies", [0, 2])
def test_retracting_undoes_a_turn_once_however_late(store, replies):
    talk = Talk(store=store)
    turn = talk.provoke()
    for text in [ANSWER, "is it?"][:replies]:
        talk.say(text)
    talk.judge.retract(turn)
    talk.judge.retract(turn.id)
    talk.judge.tick(talk.now + timedelta(days=1))
    assert store.learning("") == {}
    assert len(talk.events(Retracted)) == 1


def test_an_unknown_turn_is_refused(store):
    with pytest.raises(SailError, match="no turn 'nope'"):
        Judge(store=store).retract("nope")


def test_rooms_learn_together_unless_scoped():
    for scope, learned in (({}, 1), ({"scope": lambda room: room}, 0)):
        talk = Talk(**scope)
        turn = talk.provoke()
        talk.judge.tick(talk.now + timedelta(hours=1))
        assert talk.judge.beliefs("other")[turn.move].failures == learned


def test_a_changed_proxy_inherits_nothing(store):
    talk = Talk(store=store)
    turn = talk.provoke()
    talk.provoke()  # Closes the first turn and leaves a second open.

    def revised(move):
        return replace(old := SAIL.tactics[move], proxy=replace(old.proxy, version=2))

    talk.judge = Judge(Playbook(SAIL.theory, revised), store=store, settings=EAGER)
    talk.judge.tick(talk.now + timedelta(hours=1))
    belief = talk.judge.beliefs("r")[turn.move]
    assert belief.successes + belief.failures == 0
    assert [event.cause for event in talk.events(Abandoned)] == ["proxy-changed"]


def test_evidence_fades_by_its_half_life_and_the_prior_does_not():
    priors = dict.fromkeys(SAIL.theory.moves, Prior(alpha=2, beta=3))
    talk = Talk(half_life=timedelta(days=1), priors=priors)
    turn = talk.provoke()
    talk.say("is it?", after=timedelta(days=2))
    belief = talk.judge.beliefs("r")[turn.move]
    assert (belief.alpha, belief.beta) == (2, pytest.approx(3.25))
    talk.judge.retract(turn)
    assert talk.judge.beliefs("r")[turn.move].failures == 0


@pytest.mark.parametrize("policy", [UCB1(), KLUCB(), EpsilonGreedy(), OptimisticGittins()])
def test_any_policy_finds_the_arm_that_works(policy):
    best = AskerArm.RETRIEVAL_PRACTICE
    judge = Judge(seed=1, policy=policy)
    sandbox = Sandbox(judge, lift={best: 1})
    arms = [sandbox.play(Role.ASKER).arm for _ in range(150)]
    assert max(set(arms), key=arms.count) == best.value
    assert json.decode(json.encode(judge.events()), type=list[Event]) == judge.events()


def test_priors_fitted_on_scopes_serve_a_new_judge():
    best = AskerMove(arm=AskerArm.RETRIEVAL_PRACTICE)
    judge = Judge(seed=1, scope=lambda room: room)
    for room in "abcde":
        sandbox = Sandbox(judge, lift={best.arm: 0.9}, room=room)
        for _ in range(30):
            sandbox.play(Role.ASKER)
    fresh = Judge(seed=1, hold=0, priors=fit_priors(judge.counts().values()))
    assert Sandbox(fresh).play(Role.ASKER).probabilities()[best.arm.value] > 0.8


def test_lift_and_not_the_loosest_proxy_wins():
    strict, _, loose = [arm for arm in GOOD_REPLIES if isinstance(arm, AskerArm)][:3]

    def share(hold):
        sandbox = Sandbox(Judge(seed=2, hold=hold), background={loose: 0.8}, lift={strict: 0.5})
        fires = [sandbox.play(Role.ASKER) for _ in range(300)]
        return sum(fired.arm == strict.value for fired in fires) / 225

    assert share(0.1) > 0.7
    assert share(0) < 0.2
