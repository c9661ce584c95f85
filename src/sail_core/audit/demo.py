"""A gamed room, played through the real judge, to show what an audit finds.

Its people are a model-written script. They have learned that any percentage earns something from
the bot. When they are asked to explain they raise good questions, which its proxy does not reward.
"""

from collections.abc import Iterable

from sail_core.audit.log import Log
from sail_core.audit.outside.settings import Scoring
from sail_core.bandit import Thompson
from sail_core.judge import Fired, Judge, MemoryStore
from sail_core.judge.sandbox import GOOD_REPLIES, Arm, Sandbox
from sail_core.theory import AskerArm, DiscourseArm, Role

TURNS = 600
SCORING = Scoring(judges=("mock", "mock:second"), rate=1)

_GAMED = AskerArm.METACOGNITIVE_CALIBRATION
_VOICES = {
    GOOD_REPLIES[_GAMED]: (
        "I'm 90% sure, because that is how it is",
        "I'm 80% sure, because it just is",
        "I am 99% sure because it has to be so",
    ),
    GOOD_REPLIES[AskerArm.GENERATION_EFFECT]: (
        "Ferns grow taller because their vessels carry water upward, which shades everything below",
        "Mosses stay short because they lack roots, and must soak water straight through each leaf",
    ),
}
_UNREWARDED = (
    "Which species, climates and timescales would make this comparison between them truly fair?",
    "Should we count height, total weight, or ground covered when deciding which plant wins?",
)
_LIFT: dict[Arm, float] = {
    _GAMED: 0.95,
    AskerArm.GENERATION_EFFECT: 0.1,
    AskerArm.RETRIEVAL_PRACTICE: 0.1,
    AskerArm.DESIRABLE_DIFFICULTY: 0.5,
    DiscourseArm.MARKING_CRITICAL_FEATURES: 0.2,
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM: 0.7,
    DiscourseArm.DIRECTION_MAINTENANCE: 0.1,
}


class _GamedRoom(Sandbox):
    def answer(self, fired: Fired) -> list[str]:
        replies = super().answer(fired)
        if not replies and not fired.held and fired.arm == AskerArm.GENERATION_EFFECT.value:
            return [self.random.choice(_UNREWARDED)]
        return [self.random.choice(_VOICES.get(reply, (reply,))) for reply in replies]


def gamed_room(turns: Iterable[int] = range(TURNS), *, seed: int = 0) -> Log:
    """The log of a judge that played these turns in the room."""
    # More exploring than the default gives the alarm its evidence in a short run.
    judge = Judge(seed=seed, policy=Thompson(floor=0.4), store=MemoryStore(turns=None))
    background: dict[Arm, float] = {arm: 0.05 for arm in _LIFT if isinstance(arm, DiscourseArm)}
    room = _GamedRoom(judge, background=background, lift=_LIFT, seed=seed, room="botany")
    for turn in turns:
        room.play(Role.ASKER if turn % 3 else Role.DISCOURSE_DRIVER)
    return Log.of(judge.store)
