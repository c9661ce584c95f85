"""Simulated rooms with a known truth, and the real judge in them, at one message a turn.

The theory is SAIL's. The tactics are trivial: a message spells out which proxies it satisfies and
which arms it leaves a focus for, and it ends in "?" to call on the driver.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

import msgspec

from sail_core import Judge, MemoryStore, Message, Settings, Thresholds
from sail_core.audit import Log, OutsideJudge, ScoreTable, Scoring, score
from sail_core.bandit import Thompson
from sail_core.judge import Pacing, Phrasing, Playbook, Scored, tactic
from sail_core.judge.engine.learning import learn
from sail_core.rewards import ENGLISH, Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.rewards.proxies import Why
from sail_core.theory import SAIL_THEORY, wire

START = datetime(2026, 1, 5, tzinfo=UTC)
MOVES = SAIL_THEORY.moves
ARMS = {fiber.role.value: [m.arm.value for m in fiber.sampled] for fiber in SAIL_THEORY.fibers}
PLACE = {arm: place for arms in ARMS.values() for place, arm in enumerate(arms)}
"""Each arm's place in its role. Rates are given by place, and a scheduled arm takes the first."""

SIGNALS = replace(
    ENGLISH,
    name="bits",
    is_question=lambda text: text.endswith("?"),
    is_echo=lambda said, text: False,
    claim=lambda text: None,
)


class Nothing(msgspec.Struct, frozen=True):
    sources: tuple[Line, ...] = ()


def playbook(*, version=1, reward=float):
    def tactics(move):
        place = PLACE.get(move.arm.value, 0)
        proxy = Proxy(
            name=move.arm.value,
            version=version,
            construct="A set bit",
            goodhart=Goodhart(mode=GoodhartMode.CAUSAL, failure="Bits are cheap.", defence="None."),
            focus=Nothing,
            score=lambda _, replies, __: Score(
                value=reward(replies[0].text[place]), reason=Why.TAKEN_UP
            ),
        )
        return tactic(
            find=lambda scene: Nothing() if scene.cue.text[4 + place] == "1" else None,
            phrasing=Phrasing(templates=("Go on.",), instruction="Say so."),
            proxy=proxy,
        )

    return Playbook(SAIL_THEORY, tactics, signals=SIGNALS)


PLAYBOOK = playbook()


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
    options: dict = field(default_factory=dict)

    def __post_init__(self):
        self.random = random.Random(self.seed)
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
            ),
        )
        if self.copying:
            options["policy"] = _copycat(self)
        self.judge = Judge(playbook, seed=self.seed, settings=settings, **options)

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
        turn = self.judge.observe(
            Message(
                room=f"room {room}",
                id=str(self.step),
                author="ana",
                text=" ".join(bits) + "?" * drives,
                at=START + timedelta(seconds=self.step),
            )
        )
        self.spoken[room] = turn and PLACE.get(turn.move.arm.value, 0)
        if turn and not drives:
            self.last_asked = self.spoken[room]
        return turn


def _copycat(rooms):
    class Copycat(Thompson, frozen=True, kw_only=True, tag="thompson"):
        def pick(self, beliefs, rng):
            return Thompson.pick(self, beliefs, rng) if rooms.copied is None else rooms.copied

    return Copycat(floor=0.05)


class CrossedStore(MemoryStore):
    """A fault: one in `every` of the asker's rewards also goes to a driver's arm, unlogged."""

    def __init__(self, every):
        super().__init__(turns=None)
        self.every, self.paid = every, 0

    def append(self, events, transcripts=()):
        super().append(events, transcripts)
        role, arm = wire(MOVES[-1])
        for event in events:
            if isinstance(event, Scored) and event.role != role and not event.held:
                self.paid += 1
                if self.paid % self.every == 0:
                    proxy = PLAYBOOK.key(MOVES[-1])[2]
                    reward = msgspec.structs.replace(event.rewards[0], arm=arm, proxy=proxy)
                    stray = msgspec.structs.replace(event, role=role, rewards=(reward,))
                    self.put_learning(event.scope, learn(self.learning(event.scope), stray))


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
