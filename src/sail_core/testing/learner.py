"""Law 4's learner: a real judge, steered through any history of moves and rewards.

It plays the theory's own moves, with tactics that always have something to say and a proxy that
pays whatever number is given in reply. The draw, the coin and the learning are the engine's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import Enum
from itertools import count

from sail_core.judge import Fired, Judge, Message, Pacing, Phrasing, Playbook, Settings, tactic
from sail_core.readers import Reading
from sail_core.rewards import Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.testing.conversation import START
from sail_core.theory import AnyMove, Guard, Theory, Thresholds
from sail_core.theory.laws import History, Learner

_ROOM = "room"
_DRAWS = 4
_NO_WAITING = Pacing(cooldown=timedelta(), cooldown_messages=0, after_question=0, window=1)


class _Why(Enum):
    TOLD = "the reply named the reward"


@dataclass(frozen=True)
class _Anything:
    sources: tuple[Line, ...] = ()


class _Illiterate:
    name = "illiterate"

    def read(self, text: str) -> Reading:
        return Reading()


def _as_told(focus: _Anything, replies: Sequence[Line]) -> Score:
    return Score(value=float(replies[0].text), reason=_Why.TOLD)


_TACTIC = tactic(
    find=lambda scene: _Anything(),
    phrasing=Phrasing(templates=("Well?",), instruction="Ask."),
    proxy=Proxy(
        name="as-told",
        version=1,
        construct="Nothing",
        goodhart=Goodhart(mode=GoodhartMode.ADVERSARIAL, failure="It is told.", defence="None."),
        focus=_Anything,
        score=_as_told,
    ),
)


def learner_of(theory: Theory[AnyMove]) -> Learner:
    """For a role and a history, the beliefs, arm and coin of each of that role's next turns."""
    roles = [fiber.role for fiber in theory.fibers]

    def called_on(role: Enum) -> Guard:
        return lambda state, limits: limits.speak_every == roles.index(role)

    # When a role fires, and whether its schedule is due, may depend on the other roles' turns. So
    # here the room's settings say whose turn it is, and which arms it may play.
    steered = replace(
        theory,
        fibers=tuple(
            replace(fiber, schedule=lambda state, limits: None) for fiber in theory.fibers
        ),
        guards={role: called_on(role) for role in roles},
        profile={fiber.role: fiber.profile for fiber in theory.fibers},
    )
    playbook = Playbook(steered, lambda move: _TACTIC)

    def next_turns(role: Enum, history: History) -> object:
        judge, ticks = Judge(playbook, seed=0, hold=0.5, reader=_Illiterate()), count()

        def say(text: str) -> Message:
            tick = next(ticks)
            at = START + timedelta(seconds=tick)
            return Message(room=_ROOM, id=str(tick), author="ana", text=text, at=at)

        def play(role: Enum, arms: list[Enum] | None, reward: float) -> None:
            whose = Thresholds(speak_every=roles.index(role))
            judge.configure(_ROOM, Settings(thresholds=whose, pacing=_NO_WAITING, arms=arms))
            judge.observe(say("go on"))
            judge.hear(say(str(reward)))

        for move, reward in history:
            play(move.role, [move.arm], reward)
        for _ in range(_DRAWS):
            play(role, None, 0.5)
        fires = [event for event in judge.events() if isinstance(event, Fired)]
        if len(fires) != len(history) + _DRAWS:
            raise AssertionError("the judge did not take every turn that it was steered to")
        return [(fired.options, fired.arm, fired.held) for fired in fires[-_DRAWS:]]

    return next_turns
