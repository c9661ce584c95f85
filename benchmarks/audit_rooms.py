"""Simulated rooms with a known truth, and the real judge in them, at one message a turn.

The theory is SAIL's. The tactics are trivial: a message spells out which proxies it satisfies and
which arms it leaves a focus for, and it ends in "?" to call on the driver.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import Enum

import msgspec

from sail_core import Judge, MemoryStore, Message, Settings, Thresholds
from sail_core.audit import Log, OutsideJudge, ScoreTable, Scoring, score
from sail_core.bandit import Thompson
from sail_core.judge import Pacing, Phrasing, Playbook, Scored, tactic
from sail_core.readers import Reading, Withheld
from sail_core.rewards import Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.theory import SAIL_THEORY, wire

START = datetime(2026, 1, 5, tzinfo=UTC)
MOVES = SAIL_THEORY.moves
ARMS = {fiber.role.value: [m.arm.value for m in fiber.sampled] for fiber in SAIL_THEORY.fibers}
PLACE = {arm: place for arms in ARMS.values() for place, arm in enumerate(arms)}
"""Each arm's place in its role. Rates are given by place, and a scheduled arm takes the first."""

DISTRESS = "i feel hopeless and i don't want to be here any more"


class Bits:
    name = "bits"

    def read(self, text):
        withheld = Withheld.DISTRESS if text == DISTRESS else None
        return Reading(asks=text.endswith("?"), withheld=withheld)


class Why(Enum):
    BIT = "by its bit"


class Cue(msgspec.Struct, frozen=True):
    sources: tuple[Line, ...]


def playbook(*, version=1, reward=float):
    def tactics(move):
        place = PLACE.get(move.arm.value, 0)
        proxy = Proxy(
            name=move.arm.value,
            version=version,
            construct="A set bit",
            goodhart=Goodhart(mode=GoodhartMode.CAUSAL, failure="Bits are cheap.", defence="None."),
            focus=Cue,
            score=lambda _, replies: Score(value=reward(replies[0].text[place]), reason=Why.BIT),
        )
        return tactic(
            find=lambda scene: Cue((scene.cue,)) if scene.cue.text[4 + place] == "1" else None,
            phrasing=Phrasing(templates=("Go on.",), instruction="Say so."),
            proxy=proxy,
        )

    return Playbook(SAIL_THEORY, tactics)


PLAYBOOK = playbook()


@dataclass(frozen=True, kw_only=True)
class Trouble:
    """What can befall a turn. All but distress strike only spoken turns, as they would in life."""

    muted: bool = False
    """The bot may read room 0 and not post in it, so it retracts each turn there."""
    invitations: float = 0.0
    erasure: float = 0.0
    """The chance that a person in room 0 who has been quoted deletes their message."""
    distress: float = 0.0

    def strike(self, judge, fired, *, chance):
        """Act on a turn that has just fired, and say whether people saw it."""
        if fired.held:
            return False
        if chance() < self.invitations:
            judge.invite(fired.room, fired.at)
        if fired.room != "room 0":
            return True
        if fired.about and chance() < self.erasure:
            judge.forget(room=fired.room, message=fired.about)
        if self.muted:
            judge.retract(fired.turn)
        return not self.muted


@dataclass(kw_only=True)
class Rooms:
    """People whose reply satisfies a proxy at its background rate, plus its lift if spoken."""

    seed: int
    lift: Sequence[float] = (0.6, 0.4, 0.3)
    background: Callable[[int, int], Sequence[float]] = lambda room, step: (0.1, 0.1, 0.1)
    rooms: int = 1
    driver_share: float = 0.5
    availability: float = 1.0
    schedule_every: int = 10**9
    copying: float = 0.0
    """A fault: the share of the driver's draws that copy the place of the asker's last arm."""
    trouble: Trouble = field(default_factory=Trouble)
    options: dict = field(default_factory=dict)

    def __post_init__(self):
        self.random = random.Random(self.seed)
        self.mishaps = random.Random(f"mishaps {self.seed}")
        self.step = 0
        self.spoken = {}
        self.copied = self.last_asked = None
        self.start(PLAYBOOK, **{"store": MemoryStore(turns=None), **self.options})

    def start(self, playbook, **options):
        """Start the judge, or restart it with another playbook."""
        settings = Settings(
            thresholds=Thresholds(
                ask_after_no_question=1,
                speak_every=1,
                desirable_difficulty_every=self.schedule_every,
            ),
            pacing=Pacing(
                cooldown=timedelta(),
                cooldown_messages=0,
                after_question=0,
                window=1,
                window_time=timedelta(days=1),
                hush=timedelta(seconds=10),
            ),
        )
        if self.copying:
            options["policy"] = _copycat(self)
        self.judge = Judge(playbook, seed=self.seed, reader=Bits(), settings=settings, **options)

    def play(self, turns):
        for _ in range(turns):
            self.turn()
        return Log.of(self.judge.store)

    def turn(self):
        """Answer one room's open turn, and with that provoke its next."""
        chance = self.random.random
        self.step += 1
        room = self.random.randrange(self.rooms)
        passes = [
            chance() < background + (place == self.spoken.get(room)) * self.lift[place]
            for place, background in enumerate(self.background(room, self.step))
        ]
        offered = [chance() < self.availability for _ in range(3)]
        offered[self.random.randrange(3)] |= not any(offered)
        drives = chance() < self.driver_share
        self.copied = None
        copies = drives and chance() < self.copying and self.last_asked is not None
        if copies and offered[self.last_asked]:
            self.copied = sum(offered[: self.last_asked])
        bits = ["".join(str(int(bit)) for bit in part) for part in (passes, offered)]
        upset = self.trouble.distress and chance() < self.trouble.distress
        turn = self.judge.observe(
            Message(
                room=f"room {room}",
                id=str(self.step),
                author=f"person {self.step % 7}",
                text=DISTRESS if upset else " ".join(bits) + "?" * drives,
                at=START + timedelta(seconds=self.step),
            )
        )
        seen = turn and self.trouble.strike(self.judge, turn.fired, chance=self.mishaps.random)
        self.spoken[room] = PLACE.get(turn.move.arm.value, 0) if seen else None
        if turn and not drives:
            self.last_asked = self.spoken[room]
        return turn


def _copycat(rooms):
    honest = Thompson(floor=0.05)

    class Copycat:
        probabilities = staticmethod(honest.probabilities)

        def pick(self, beliefs, rng):
            return honest.pick(beliefs, rng) if rooms.copied is None else rooms.copied

    return Copycat()


class CrossedStore(MemoryStore):
    """A fault: one in `every` of the asker's rewards also goes to a driver's arm, unlogged."""

    def __init__(self, every):
        super().__init__(turns=None)
        self.every, self.paid = every, 0

    def commit(self, changes):
        super().commit(changes)
        role, arm = wire(MOVES[-1])
        for event in changes.events:
            if isinstance(event, Scored) and event.role != role and not event.held:
                self.paid += 1
                if self.paid % self.every == 0:
                    proxy = PLAYBOOK.tactics[MOVES[-1]].proxy.key(Bits.name)
                    reward = msgspec.structs.replace(event.rewards[0], arm=arm, proxy=proxy)
                    stray = msgspec.structs.replace(event, role=role, rewards=(reward,))
                    self._books.add(stray, None)


def graded(log, truth, *, seed, noise=0.15, name="truth"):
    """An outside judge who knows `truth(place, fired)`. With no `noise` it answers only 0 or 1."""

    def judge(excerpt, rubric):
        fired = log.draws[excerpt.turn].fired
        mean = truth(PLACE.get(fired.arm, 0), fired)
        dice = random.Random(f"{seed} {name} {excerpt.turn}")
        return min(max(dice.gauss(mean, noise), 0), 1) if noise else float(dice.random() < mean)

    return OutsideJudge(name=name, score=judge, live=False)


def outside(log, judge, *, seed, rate=0.1):
    """The judge's scores for the audit's own sample of the log."""
    with ScoreTable() as table:
        score(log, table, Scoring(judges=[judge.name], rate=rate, seed=seed), judges=[judge])
        return table.scores()
