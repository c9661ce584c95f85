"""What turns teach, and whom."""

from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import json

from sail_core import SAIL, AskerArm, AskerMove, Playbook
from sail_core.bandit import (
    KLUCB,
    UCB1,
    EpsilonGreedy,
    OptimisticGittins,
    Prior,
    Thompson,
    fit_priors,
)
from sail_core.judge import Event, Fired
from tests.judge.scripted import CLAIM, GOOD, PLAIN, Room, ScriptedReader, judge_of

BETTER = AskerMove(arm=AskerArm.GENERATION_EFFECT)
WORSE = AskerMove(arm=AskerArm.METACOGNITIVE_CALIBRATION)


def play(room, pays, authors=("ana", "ben")):
    """One turn, with a good reply if the bot spoke the move that `pays`."""
    room.say("why?", authors[0])
    room.say("ok", authors[0])
    turn = room.say(CLAIM, authors[-1])
    room.say(GOOD if turn and turn.move == pays else "so?", authors[0])
    room.say("is it?", authors[0])
    return turn


def chance_of_better(judge, room):
    beliefs = judge.beliefs(room)
    return Thompson().probabilities([beliefs[BETTER], beliefs[WORSE]])[0]


def test_rooms_learn_together_unless_scoped():
    for scope, learned in (({}, 1), ({"scope": lambda room: room}, 0)):
        room = Room(**scope)
        turn = room.provoke()
        room.judge.tick(room.now + timedelta(hours=1))
        assert room.judge.beliefs("other")[turn.move].failures == learned


def test_rooms_of_like_size_share_nearly_everything():
    judge = judge_of()
    rooms = [Room(judge, name) for name in "abcde"]
    for room in rooms * 40:
        play(room, BETTER)
    assert judge.beliefs("new")[BETTER].successes >= 0.95 * judge.counts()[""][BETTER][0]


@pytest.mark.parametrize(("rooms", "authors"), [(1, ("eve", "mal")), (30, ("eve",))])
def test_no_one_room_or_person_outweighs_the_rest(rooms, authors):
    judge = judge_of(hold=None)
    for room in [Room(judge, f"class {number}") for number in range(20)] * 6:
        play(room, BETTER)
    before = chance_of_better(judge, "class 0")
    for room in [Room(judge, f"den {number}") for number in range(rooms)] * (600 // rooms):
        play(room, WORSE, authors)
    assert chance_of_better(judge, "class 0") > before - 0.05 > 0.9
    assert rooms > 1 or chance_of_better(judge, "den 0") < 0.5  # Its own evidence still counts.


def test_another_proxy_or_reader_inherits_nothing(store):
    room = Room(store=store)
    turn = play(room, None)

    def revised(move):
        return replace(old := PLAIN.tactics[move], proxy=replace(old.proxy, version=2))

    other = ScriptedReader()
    other.name = "another"
    assert judge_of(store=store).beliefs("r")[turn.move].failures == 1
    for options in ({"playbook": Playbook(SAIL.theory, revised)}, {"reader": other}):
        assert judge_of(store=store, **options).beliefs("r")[turn.move].failures == 0


def test_evidence_fades_by_its_half_life_and_the_prior_does_not():
    priors = dict.fromkeys(SAIL.theory.moves, Prior(alpha=2, beta=3))
    room = Room(half_life=timedelta(days=1), priors=priors)
    turn = room.provoke()
    room.say("is it?", after=timedelta(days=2))
    belief = room.judge.beliefs("r")[turn.move]
    assert (belief.alpha, belief.beta) == (2, pytest.approx(3.25))
    room.judge.retract(turn)
    assert room.judge.beliefs("r")[turn.move].failures == 0


class Mine(Thompson, frozen=True):
    pass


@pytest.mark.parametrize("policy", [UCB1(), KLUCB(), EpsilonGreedy(), OptimisticGittins(), Mine()])
def test_any_policy_finds_the_arm_that_works_and_is_logged(store, policy):
    room = Room(policy=policy, store=store)
    moves = [play(room, BETTER).move for _ in range(30)]
    assert moves.count(BETTER) > 20
    events = room.judge.events()
    assert json.decode(json.encode(events), type=list[Event]) == events
    assert sum(room.events(Fired)[-1].probabilities().values()) == pytest.approx(1)


def test_priors_fitted_on_scopes_serve_a_new_judge():
    judge = judge_of(scope=lambda room: room)
    for room in [Room(judge, name) for name in "abcde"] * 20:
        play(room, BETTER)
    assert chance_of_better(judge_of(priors=fit_priors(judge.counts().values())), "new") > 0.8
