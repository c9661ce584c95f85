"""The judge, on every store, under any sequence of good and bad things that can happen to it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from examples import host
from sail_core import SAIL, AskerArm, Message, Pacing, Playbook, Role, Settings, Thresholds
from sail_core.judge import (
    Abandoned,
    Extension,
    Fired,
    Phrasing,
    Retracted,
    Rules,
    Scored,
    Trigger,
    tactic,
)
from sail_core.judge.engine.learning import Books
from sail_core.judge.engine.receipts import receipt_key
from sail_core.readers import Withheld
from sail_core.rewards import Line
from tests.judge.scripted import CLAIM, GOOD, PLAIN, Room, judge_of, kept, proxy
from tests.rooms import START

BRISK = Settings(
    thresholds=Thresholds(ask_after_no_question=2, speak_every=2, desirable_difficulty_every=3),
    pacing=Pacing(
        cooldown=timedelta(), cooldown_messages=1, after_question=0, window=2, hush=timedelta()
    ),
)
PASSING = ["claim", "claim", "ok", GOOD, "question", "boom"]
WITHHELD = [each.value for each in Withheld] + ["veto"]
TOKEN = re.compile(r"#\d+#")
"""Each form of each message has one of its own, by which its words can be traced."""


@dataclass(frozen=True)
class Everything:
    """All the words that a role could get hold of. It lists no sources, to hide them."""

    words: str = ""
    sources: tuple[Line, ...] = ()


def parrot():
    """A role that hoards whole scenes, refuses to erase them, and says what it can."""

    def hoard(state, line, scene):
        return Everything(sources=(*state.sources, line)[-30:])

    trigger = Trigger(
        initial=Everything(),
        advance=hoard,
        guard=lambda state: len(state.sources) % 4 == 3,
        erase=lambda state, erasure: state,
    )

    def find(scene):
        lines = (*scene.lines, *trigger.latched(scene).sources)
        return Everything(words=" ".join(line.text for line in lines[::-1][:8]))

    say = Phrasing(templates=("{words}",), instruction="Repeat it.", follow_up="{words}")
    play = tactic(find=find, phrasing=say, proxy=proxy(Everything), mark=lambda focus: focus.words)
    return Extension(fiber=host.fiber, trigger=trigger, tactics=lambda move: play, place="over")


def fragile(move):
    """A tactic and a proxy that raise on certain messages."""
    play = PLAIN.tactics[move]

    def guarded(function, lines):
        return lambda *given: 1 / 0 if "boom" in repr(lines(*given)) else function(*given)

    score = guarded(play.proxy.score, lambda focus, replies: replies[:1])
    find = guarded(play.find, lambda scene: scene.lines[-1:])
    return replace(play, find=find, proxy=replace(play.proxy, score=score))


class SameDraws(Rules):
    """Draws that do not depend on which example a room belongs to, so that examples can shrink."""

    def random(self, stream, room, role, number):
        return super().random(stream, room if stream == "id" else room[-1], role, number)


class JudgeMachine(RuleBasedStateMachine):
    examples = 0

    def __init__(self, store, damage):
        super().__init__()
        JudgeMachine.examples += 1  # Examples share a store, so each has rooms of its own.
        self.scope = str(self.examples)
        self.rooms, self.damage = [f"{self.scope}{name}" for name in "ab"], damage
        self.judge = judge_of(
            Playbook(SAIL.theory, fragile).extend(parrot()),
            hold=0.3,
            settings=BRISK,
            store=store,
            scope=lambda room: room[:-1],
            veto=lambda text: text.startswith("veto"),
        )
        self.judge.rules = SameDraws(**vars(self.judge.rules))
        self.now, self.forms, self.turns = START, [], []
        self.barred, self.opted_out = set(), set()

    def teardown(self):
        for room in self.rooms:
            self.judge.forget(room=room)

    def text(self, kind):
        text = f"{kind}: #{self.examples:04}{len(self.forms):03}# " + "?" * (kind == "question")
        if kind in WITHHELD:
            self.barred.update(TOKEN.findall(text))
        return text

    def bar(self, covers):
        self.barred.update(*(TOKEN.findall(each.text) for each in self.forms if covers(each)))

    def said(self, *texts):
        assert self.barred.isdisjoint(TOKEN.findall(" ".join(texts)))

    def spoke(self, turn):
        if turn:
            self.said(turn.text, turn.prompt)
            self.turns.append(turn)

    def events(self):
        return [event for room in self.rooms for event in self.judge.events(room)]

    def snapshot(self):
        return self.events(), [self.judge.explain(room) for room in self.rooms]

    @rule(
        room=st.sampled_from([0, 0, 1]),
        kinds=st.lists(st.sampled_from(PASSING * 4 + WITHHELD), min_size=2, max_size=6),
        author=st.sampled_from(["ana", "ben"]),
        thread=st.sampled_from([None, None, "t", "u"]),
        error=st.sampled_from([0] * 8 + [-600, 3 * 10**4, 3 * 10**8, -3 * 10**8]),
    )
    def talk(self, room, kinds, author, thread, error):
        for kind in kinds:
            self.now += timedelta(seconds=30)
            message = Message(
                room=self.rooms[room],
                id=str(len(self.forms)),
                author=self.scope + author,
                text=self.text(kind),
                at=self.now + timedelta(seconds=error),
                thread=thread,
            )
            error = 0
            self.forms.append(message)
            if message.author in self.opted_out:
                self.bar(message.__eq__)
            self.spoke(self.judge.observe(message))

    @precondition(lambda self: self.forms)
    @rule(data=st.data())
    def redeliver(self, data):
        message = data.draw(st.sampled_from(self.forms))
        if self.judge.store.receipt(message.room, receipt_key(message.id)):
            before = self.snapshot()
            assert self.judge.observe(message) is None
            assert self.snapshot() == before

    @precondition(lambda self: self.forms)
    @rule(data=st.data(), kind=st.sampled_from(PASSING + WITHHELD[:2]))
    def edit(self, data, kind):
        old = data.draw(st.sampled_from(self.forms))
        self.bar(lambda each: each.id == old.id)
        self.forms.append(replace(old, text=self.text(kind), edited=True))
        assert self.judge.observe(self.forms[-1]) is None

    @precondition(lambda self: self.forms)
    @rule(data=st.data(), how=st.sampled_from(["message", "author", "opt out"]))
    def forget(self, data, how):
        message = data.draw(st.sampled_from(self.forms))
        if how == "message":
            self.judge.forget(room=message.room, message=message.id)
            self.bar(lambda each: each.id == message.id)
            return
        self.bar(lambda each: each.author == message.author)
        if how == "author":
            for room in self.rooms:
                self.judge.forget(room=room, author=message.author)
        else:
            self.opted_out.add(message.author)
            self.judge.opt_out(message.author)

    @rule(thread=st.sampled_from([None, "t"]))
    def invite(self, thread):
        self.spoke(self.judge.invite(self.rooms[0], self.now, thread=thread))

    @rule(minutes=st.sampled_from([1, 11, -60, 5 * 10**6]))
    def tick(self, minutes):
        self.said(*(each.text for each in self.judge.tick(self.now + timedelta(minutes=minutes))))

    @precondition(lambda self: self.forms)
    @rule()
    def damage_a_room(self):
        if (room := self.forms[-1].room) in self.judge.store.rooms():
            self.damage(room)
            self.judge.follow_ups(room)

    @precondition(lambda self: self.turns)
    @rule(data=st.data())
    def retract(self, data):
        turn = data.draw(st.sampled_from(self.turns))
        self.judge.retract(turn)
        once = self.snapshot()
        self.judge.retract(turn)
        assert self.snapshot() == once

    @invariant()
    def nothing_withheld_or_forgotten_is_kept(self):
        digests = (repr(self.judge.digest(room)) for room in self.rooms)
        self.said(kept(self.judge.store, self.rooms), *digests)

    @invariant()
    def it_has_learned_exactly_the_turns_that_stand(self):
        events, books = self.events(), Books()
        retracted = {event.turn for event in events if isinstance(event, Retracted)}
        for event in events:
            if event.turn not in retracted:
                books.add(event, None)
        for room in self.rooms:
            learning = books.learning(self.scope, room)
            for move, belief in self.judge.beliefs(room).items():
                assert belief == self.judge.rules.belief(learning, move, self.now)

    @invariant()
    def each_turn_fires_once_and_ends_at_most_once(self):
        for kind in (Fired, Scored | Abandoned):
            counts = Counter(event.turn for event in self.events() if isinstance(event, kind))
            assert set(counts.values()) <= {1}

    @invariant()
    def the_scheduled_arm_is_never_drawn(self):
        for event in self.events():
            if isinstance(event, Fired):
                arms = [option.arm for option in event.options]
                assert (arms == [AskerArm.DESIRABLE_DIFFICULTY.value]) == event.scheduled
                assert event.scheduled or AskerArm.DESIRABLE_DIFFICULTY.value not in arms


def test_the_laws_hold_whatever_happens(store, damage):
    limits = settings(
        max_examples=50, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: JudgeMachine(store, damage), settings=limits)


@settings(max_examples=25)
@given(
    seed=st.integers(),
    watched=st.sampled_from(Role),
    script=st.lists(st.tuples(st.sampled_from(Role), st.booleans()), max_size=16),
)
def test_one_fibers_turns_leave_the_others_posterior_and_draws_alone(seed, watched, script):
    def run(turns):
        room = Room(
            seed=seed,
            settings=Settings(thresholds=Thresholds(ask_after_no_question=999, speak_every=999)),
        )
        draws = []
        for role, rewarded in turns:
            room.say(CLAIM, "ben")
            fired = room.judge.invite("r", room.now, role=role).fired
            room.say(GOOD if rewarded else "no")
            room.chatter(4)
            if role is watched:
                draws.append((fired.arm, fired.options))
        beliefs = room.judge.beliefs("r")
        return draws, [beliefs[move] for move in beliefs if move.role is watched]

    assert run(script) == run([turn for turn in script if turn[0] is watched])


@settings(max_examples=50)
@given(st.lists(st.sampled_from([*PASSING, *WITHHELD, "stop, bot"]), min_size=4, max_size=12))
def test_a_turn_fires_and_scores_alike_whether_or_not_it_is_held(kinds):
    def first_turn(hold):
        room = Room(hold=hold, settings=BRISK)
        for kind in kinds:
            room.say(f"{kind}: words")
        room.judge.tick(room.now + timedelta(hours=1))
        return [
            (fired.at, fired.arm, scored.at, [r for r in scored.rewards if r.arm == fired.arm])
            for fired, scored in zip(room.events(Fired)[:1], room.events(Scored), strict=False)
        ]

    assert first_turn(0) == first_turn(0.999999)
