"""How a turn is scored, and that the coin decides only whether to speak."""

from dataclasses import replace
from datetime import timedelta

import pytest

from sail_core import AskerArm, Fact, Mode, SailError, Settings
from sail_core.judge import Abandoned, Fired, Retracted, Scored, Sent
from tests.judge.scripted import CLAIM, GOOD, Room
from tests.rooms import EAGER

FACT = Fact(subject="zircon", predicate="holds", object="uranium")
RECALL = replace(EAGER, arms=[AskerArm.RETRIEVAL_PRACTICE])


def test_a_window_closes_after_its_messages(store):
    room = Room(store=store)
    turn = room.provoke()
    room.say(GOOD, "ben")
    assert not room.events(Scored)
    room.say("is it?")
    [scored] = room.events(Scored)
    assert [(r.arm, r.value, r.messages) for r in scored.rewards] == [(turn.fired.arm, 1, ("3",))]
    assert room.judge.beliefs("r")[turn.move].successes == 1
    assert scored.rewards[0].reason in str(room.judge.explain("r"))


def test_silence_scores_zero_when_time_runs_out(store):
    room = Room(store=store)
    turn = room.provoke()
    room.judge.tick(room.now + timedelta(minutes=9))
    assert not room.events(Scored)
    room.judge.tick(room.now + timedelta(minutes=11))
    assert room.judge.beliefs("r")[turn.move].failures == 1


def test_a_slow_room_gets_a_longer_window():
    room = Room()
    room.provoke(after=timedelta(hours=1))
    room.say(GOOD, after=timedelta(hours=3))
    room.say("is it?")
    assert room.events(Scored)[0].rewards[0].value == 1


def test_a_reply_after_the_deadline_does_not_score():
    room = Room()
    room.provoke()
    room.say(GOOD, after=timedelta(hours=1))
    assert room.events(Scored)[0].replies == 0


def test_a_message_written_before_the_turn_is_no_reply():
    room = Room()
    room.provoke()
    room.say(GOOD, at=room.now - timedelta(minutes=5))
    room.say("is it?")
    assert room.events(Scored)[0].rewards[0].value == 0


def test_the_transcript_has_what_was_really_posted(store):
    room = Room(store=store)
    for number, text in enumerate(["Why so?", "abuse: a rude model"]):
        turn = room.provoke()
        for _ in range(2):
            room.judge.sent(turn, id=f"bot-{number}", text=text)
    room.judge.tick(room.now + timedelta(hours=1))
    assert len(room.events(Sent)) == 2
    assert [each.said for each in store.transcripts()] == ["Why so?", "(withheld)"]
    assert list(store.transcripts())[1].draft == turn.text


def test_a_held_turn_scores_every_option_and_teaches_only_backgrounds():
    room = Room(hold=1)
    assert room.provoke() is None
    room.say(GOOD)
    room.say("is it?")
    [fired], [scored] = room.events(Fired), room.events(Scored)
    assert [r.arm for r in scored.rewards] == [option.arm for option in fired.options]
    belief = next(iter(room.judge.beliefs("r").values()))
    assert (belief.successes, belief.failures, belief.background) == (0, 0, 0.75)


def test_by_default_half_of_turns_are_held_but_never_a_rooms_first():
    room = Room(hold=None)
    assert all(Room(room.judge, str(number)).provoke() for number in range(20))
    for _ in range(400):
        room.provoke()
    first, *rest = room.events(Fired)
    assert (first.hold, {fired.hold for fired in rest}) == (0, {0.5})
    assert 0.43 < sum(fired.held for fired in rest) / len(rest) < 0.57


def test_many_short_rooms_still_enter_the_trial():
    judge = Room(hold=None).judge
    for room in (Room(judge, str(number)) for number in range(40)):
        room.provoke()
        room.say("why?")
        room.say("is it?")
    holds = [event.hold for event in judge.events() if isinstance(event, Fired)]
    assert (set(holds[:10]), set(holds[20:])) == ({0}, {0.25})


def test_a_room_with_few_moments_to_speak_holds_fewer_of_them():
    room = Room(hold=None)
    for _ in range(2):
        room.chatter(120)
        room.say(CLAIM)
    assert [fired.hold for fired in room.events(Fired)] == [0, pytest.approx(1 / 6)]


def test_a_held_turn_uses_up_its_window_and_not_the_cooldown():
    room = Room(settings=Settings(), hold=0.999999)
    for _ in range(16):
        room.say(CLAIM)
    assert [fired.about for fired in room.events(Fired)] == ["6", "11", "16"]


def interrupt_by_inviting(room, turn):
    room.judge.invite("r", room.now)


def interrupt_by_retracting(room, turn):
    room.judge.retract(turn)


def interrupt_by_posting_late(room, turn):
    room.judge.sent(turn, id="bot", at=room.now + timedelta(minutes=5))


def interrupt_by_pausing(room, turn):
    room.judge.configure("r", replace(room.judge.settings("r"), mode=Mode.PAUSED))


@pytest.mark.parametrize(
    "interrupt",
    [
        interrupt_by_inviting,
        interrupt_by_retracting,
        interrupt_by_posting_late,
        interrupt_by_pausing,
    ],
)
@pytest.mark.parametrize("first", ["claim: lead is heavy", "distress: help"])
def test_nothing_that_follows_the_coin_changes_how_a_window_counts(interrupt, first):
    def outcome(hold, interrupt):
        room = Room(settings=replace(EAGER, pacing=replace(EAGER.pacing, window=3)), hold=hold)
        room.provoke()
        [fired] = room.events(Fired)
        room.say(first)
        interrupt(room, fired.turn)
        room.say(GOOD)
        room.say("is it?")
        [scored] = [event for event in room.events(Scored) if event.turn == fired.turn]
        return scored.at, scored.replies, [r for r in scored.rewards if r.arm == fired.arm]

    undisturbed = outcome(0, lambda room, turn: None)
    assert outcome(0, interrupt) == outcome(0.999999, interrupt) == undisturbed


def test_an_invitation_ends_only_an_earlier_invited_turn():
    room = Room(settings=replace(EAGER, pacing=replace(EAGER.pacing, window=9)))
    turns = [room.provoke()]
    for _ in range(2):
        room.say(CLAIM)
        turns.append(room.judge.invite("r", room.now))
    assert [(e.turn, e.cause) for e in room.events(Abandoned)] == [(turns[1].id, "interrupted")]


@pytest.mark.parametrize("replies", [0, 2])
def test_retracting_undoes_a_turn_once_however_late(store, replies):
    room = Room(store=store)
    before, turn = room.judge.beliefs("r"), room.provoke()
    for text in [GOOD, "is it?"][:replies]:
        room.say(text)
    room.judge.retract(turn)
    room.judge.retract(turn.id)
    room.judge.tick(room.now + timedelta(days=1))
    assert room.judge.beliefs("r") == before
    assert room.judge.counts() == {}
    assert len(room.events(Retracted)) == 1
    assert [scored.taught for scored in room.events(Scored)] == [bool(replies)]


def test_an_unknown_turn_is_refused(store):
    with pytest.raises(SailError, match="no turn 'nope'"):
        Room(store=store).judge.retract("nope")


def test_a_missed_recall_is_followed_up_once_and_that_is_no_turn(store):
    room = Room(store=store, settings=RECALL)
    room.judge.teach("r", [FACT])
    [turn] = room.chatter(2)
    [follow_up] = room.judge.tick(room.now + timedelta(minutes=11))
    assert (follow_up.turn, follow_up.room, follow_up.text) == (turn.id, "r", "It was uranium.")
    assert room.judge.tick(room.now + timedelta(minutes=12)) == room.judge.follow_ups("r") == []
    assert [type(event) for event in room.judge.events()] == [Fired, Scored]


@pytest.mark.parametrize(
    ("reply", "hold", "follow_ups"),
    [
        ("no idea", 0, 1),
        (GOOD, 0, 0),
        ("no idea", 1, 0),
        ("distress: x", 0, 0),
        ("stop, bot", 0, 0),
    ],
)
def test_a_follow_up_comes_only_where_it_is_wanted(reply, hold, follow_ups):
    room = Room(settings=RECALL, hold=hold)
    room.judge.teach("r", [FACT])
    room.chatter(2)
    room.say(reply)
    room.say("is it?")
    assert len(room.judge.follow_ups("r")) == follow_ups


def test_a_new_course_replaces_the_old_and_erases_no_chat(store):
    room = Room(store=store)
    room.say("hello there")
    other = Fact(subject="lead", predicate="is", object="heavy")
    for fact in (FACT, other):
        room.judge.teach("r", [fact])
    assert room.judge.facts("r") == [other]
    assert "hello there" in room.kept
