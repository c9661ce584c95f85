"""A room of scripted people, for trying a judge where the truth is known."""

import random
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeAlias

from sail_core.chat.message import Message
from sail_core.errors import UsageError
from sail_core.judge.engine.events import Fired
from sail_core.judge.engine.settings import Pacing, Settings
from sail_core.judge.judge import Judge
from sail_core.theory import AnyMove, AskerArm, DiscourseArm, Role, Thresholds, decode_move

Arm: TypeAlias = AskerArm | DiscourseArm

# Each script gives all of its role's arms a focus, and ends on the message at which it fires.
_SCRIPTS = {
    Role.ASKER: (
        "ana: The vacuole in sample {fact} stores potassium",
        *("ben: ok", "cho: mm", "ana: right") * 3,
        "ben: I think ferns always outgrow mosses",
    ),
    Role.DISCOURSE_DRIVER: (
        *("ana: ok", "ben: mm", "cho: right"),
        "ana: I think clay soil always holds nitrogen",
        "ben: ok",
        "dee: ready?",
        "ben: No, clay soil never holds phosphate",
        "ana: mm",
        "cho: I think orchids must have fungi because seeds lack starch",
        *("ana: right", "ben: ok"),
    ),
}
# Each satisfies its own arm's proxy in full, and no other of that role.
GOOD_REPLIES: Mapping[Arm, str] = {
    AskerArm.GENERATION_EFFECT: "I say so because ferns have vessels that carry water upward",
    AskerArm.RETRIEVAL_PRACTICE: "I remember potassium",
    AskerArm.METACOGNITIVE_CALIBRATION: "I am 80% sure, because my notes show a clear trend",
    AskerArm.DESIRABLE_DIFFICULTY: "I doubt ferns win on bare rock, because roots cannot grip it",
    DiscourseArm.MARKING_CRITICAL_FEATURES: "I checked orchids against my germination notes",
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM: "I pick nitrogen, because ammonium binds tightly",
    DiscourseArm.DIRECTION_MAINTENANCE: "I left photosynthesis at the chlorophyll diagram",
}
_WINDOW = 3
_SCRIPT = len(_SCRIPTS[Role.ASKER])
_SETTINGS = Settings(
    topic="photosynthesis",
    thresholds=Thresholds(ask_after_no_question=_SCRIPT, speak_every=_SCRIPT),
    pacing=Pacing(cooldown=timedelta(), cooldown_messages=_WINDOW + _SCRIPT, window=_WINDOW),
)


class Sandbox:
    """Drives a real judge with real text, one turn at a time.

    People give each arm's good reply with the probability `background[arm]` whatever the bot
    does, and with `lift[arm]` more when the bot has spoken that arm. An arm left out has 0.
    """

    def __init__(
        self,
        judge: Judge[AnyMove],
        *,
        background: Mapping[Arm, float] | None = None,
        lift: Mapping[Arm, float] | None = None,
        seed: int = 0,
        room: str = "sandbox",
    ) -> None:
        self.judge, self.room = judge, room
        self.background, self.lift = dict(background or {}), dict(lift or {})
        self.random = random.Random(seed)
        self._sent = self._recalled = 0
        judge.configure(room, _SETTINGS)

    def play(self, role: Role, *, replies: Sequence[str] | None = None) -> Fired:
        """Talk until `role` fires, then reply: by the set rates, or with the `replies` given."""
        fired = self._provoke(role)
        if replies is None:
            replies = self.answer(fired)
        for reply in [*replies, *["ok"] * _WINDOW][:_WINDOW]:
            self._say("eli", reply)
        self._recalled += fired.arm == AskerArm.RETRIEVAL_PRACTICE.value
        return fired

    def answer(self, fired: Fired) -> list[str]:
        """What people say after a turn. Override it for people with other habits."""
        replies = []
        for option in fired.options:
            arm = decode_move(fired.role, option.arm).arm
            heard = option.arm == fired.arm and not fired.held
            if self.random.random() < self.background.get(arm, 0) + heard * self.lift.get(arm, 0):
                replies.append(GOOD_REPLIES[arm])
        return replies

    def _provoke(self, role: Role) -> Fired:
        for line in _SCRIPTS[role]:
            self._say(*line.format(fact=self._recalled).split(": "))
        store = self.judge.store
        state = store.room(self.room)
        match store.history(state.window.turn) if state and state.window else []:
            case [Fired() as fired] if fired.role == role.value:
                return fired
        raise UsageError(f"the sandbox needs SAIL's own tactics, and {role.value} did not fire")

    def _say(self, author: str, text: str) -> None:
        self._sent += 1
        at = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(seconds=10 * self._sent)
        message = Message(room=self.room, id=str(self._sent), author=author, text=text, at=at)
        self.judge.observe(message)
