"""The judge under any sequence of messages, repeats, edits, late times, ticks and retractions."""

from dataclasses import replace
from datetime import timedelta
from functools import reduce

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from sail_core import SAIL, AskerArm, Judge, Message, Pacing, Role, Settings, Thresholds
from sail_core.judge import Fired, Retracted
from sail_core.judge.engine.learning import learn
from sail_core.judge.engine.room import Room
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from sail_core.testing import chats
from sail_core.testing.strategies import SENTENCES, START

BRISK = Settings(
    thresholds=Thresholds(ask_after_no_question=2, speak_every=2, desirable_difficulty_every=3),
    pacing=Pacing(cooldown=timedelta(), cooldown_messages=1, after_question=0, window=2),
)
ROOMS = ("a", "b")
texts = st.sampled_from(SENTENCES)


class JudgeMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.judge = Judge(seed=7, hold=0.3, settings=BRISK)
        self.now, self.messages, self.turns = START, [], []

    def snapshot(self):
        store = self.judge.store
        return [store.room(room) for room in ROOMS], store.learning(""), self.judge.events()

    @rule(
        room=st.sampled_from(ROOMS),
        burst=st.lists(texts | st.text(max_size=9), min_size=1, max_size=4),
        author=st.sampled_from(["ana", "ben"]),
        seconds=st.sampled_from([30, 0, 3600, -600]),
        thread=st.sampled_from([None, None, "t"]),
    )
    def talk(self, room, burst, author, seconds, thread):
        for text in burst:
            self.now += timedelta(seconds=seconds)
            id = str(len(self.messages))
            message = Message(
                room=room, id=id, author=author, text=text, at=self.now, thread=thread
            )
            self.messages.append(message)
            if turn := self.judge.observe(message):
                assert turn.move in SAIL.theory.moves
                assert turn.move.role is not Role.ASKER or turn.text.endswith("?")
                self.turns.append(turn)

    @precondition(lambda self: self.messages)
    @rule(data=st.data())
    def redeliver(self, data):
        before = self.snapshot()
        assert self.judge.observe(data.draw(st.sampled_from(self.messages))) is None
        assert self.snapshot() == before

    @precondition(lambda self: self.messages)
    @rule(data=st.data(), text=texts)
    def edit(self, data, text):
        message = data.draw(st.sampled_from(self.messages))
        before = self.judge.explain(message.room).state
        assert self.judge.observe(replace(message, text=text, edited=True)) is None
        assert self.judge.explain(message.room).state == before

    @rule(minutes=st.integers(-60, 60))
    def tick(self, minutes):
        self.judge.tick(self.now + timedelta(minutes=minutes))

    @precondition(lambda self: self.turns)
    @rule(data=st.data())
    def retract(self, data):
        turn = data.draw(st.sampled_from(self.turns))
        self.judge.retract(turn)
        once = self.snapshot()
        self.judge.retract(turn)
        assert self.snapshot() == once

    @invariant()
    def it_has_learned_exactly_the_turns_that_stand(self):
        events = self.judge.events()
        retracted = {event.turn for event in events if isinstance(event, Retracted)}
        standing = [event for event in events if event.turn not in retracted]
        assert reduce(learn, standing, {}) == self.judge.store.learning("")

    @invariant()
    def turns_take_turns_and_time_runs_forward(self):
        for room in ROOMS:
            events, open_turn = self.judge.events(room), None
            assert [event.at for event in events] == sorted(event.at for event in events)
            for event in events:
                if isinstance(event, Fired):
                    assert open_turn is None
                    open_turn = event.turn
                elif event.turn == open_turn:
                    open_turn = None
                else:
                    assert isinstance(event, Retracted)

    @invariant()
    def the_scheduled_arm_is_never_drawn(self):
        for event in self.judge.events():
            if isinstance(event, Fired):
                due = event.role == "asker" and event.number % 3 == 0
                arms = [option.arm for option in event.options]
                assert (AskerArm.DESIRABLE_DIFFICULTY.value in arms) == due == event.scheduled
                assert not due or len(arms) == 1

    @invariant()
    def the_state_is_counted_once_and_survives_storage(self):
        for name in self.judge.store.rooms():
            room = self.judge.store.room(name)
            assert room.heard == sum(message.room == name for message in self.messages)
            assert msgspec.json.decode(msgspec.json.encode(room), type=Room) == room


TestJudge = JudgeMachine.TestCase
TestJudge.settings = settings(max_examples=40, stateful_step_count=30)


@settings(max_examples=25)
@given(
    seed=st.integers(),
    watched=st.sampled_from(Role),
    script=st.lists(st.tuples(st.sampled_from(Role), st.booleans()), max_size=16),
)
def test_one_fibers_turns_leave_the_others_posterior_and_draws_alone(seed, watched, script):
    def run(turns):
        judge = Judge(seed=seed)
        sandbox = Sandbox(judge)
        draws = []
        for role, rewarded in turns:
            good = [GOOD_REPLIES[move.arm] for move in SAIL.theory.fiber(role.value).sampled]
            fired = sandbox.play(role, replies=good if rewarded else [])
            if role is watched:
                draws.append((fired.arm, fired.held, fired.options))
        beliefs = judge.beliefs("sandbox")
        return draws, [beliefs[move] for move in beliefs if move.role is watched]

    assert run(script) == run([turn for turn in script if turn[0] is watched])


@settings(max_examples=30)
@given(chats())
def test_held_and_spoken_turns_fire_at_the_same_messages(chat):
    def first_fire(hold):
        judge = Judge(seed=1, hold=hold, settings=BRISK)
        for message in chat:
            judge.observe(message)
            if events := judge.events():
                return message.id, events[0].arm, judge.explain("room").state
        return None

    assert first_fire(0) == first_fire(1)
