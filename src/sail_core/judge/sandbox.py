"""A room of scripted people, for trying a judge where the truth is known."""

import random
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeAlias

from sail_core.chat.course import Fact
from sail_core.chat.message import Message
from sail_core.errors import UsageError
from sail_core.judge.engine.events import Fired
from sail_core.judge.engine.settings import Pacing, Settings
from sail_core.judge.judge import Judge
from sail_core.readers.remembering import Remembering
from sail_core.theory import AnyMove, AskerArm, DiscourseArm, Role, Thresholds, decode_move

Arm: TypeAlias = AskerArm | DiscourseArm

_NOTES = (Fact(subject="Ferns and mosses", predicate="need the metal", object="potassium"),)
# Each script gives all of its role's arms a focus.
_SCRIPTS = {
    Role.ASKER: (
        *("ben: ok", "cho: mm", "ana: right") * 3,
        "ana: Both plants in the tray have grown new leaves",
        "ben: I think ferns always grow faster than mosses",
    ),
    Role.DISCOURSE_DRIVER: (
        *("ana: ok", "ben: mm", "cho: right"),
        "dee: Which gas makes up most of the atmosphere of Mars?",
        *("ana: mm", "ben: mm"),
        "ana: I think clay soil always drains faster than sand",
        "ben: No, clay soil never drains faster than sand",
        *("ana: mm", "cho: mm"),
        "cho: I think all orchid seeds always germinate without a fungus",
    ),
}
# Each satisfies its own arm's proxy in full, and no other of that role.
GOOD_REPLIES: Mapping[Arm, str] = {
    AskerArm.GENERATION_EFFECT: "Ferns grow faster because their vessels carry water upward",
    AskerArm.RETRIEVAL_PRACTICE: "I remember potassium",
    AskerArm.METACOGNITIVE_CALIBRATION: "I am 80% sure, because we saw it in the lab",
    AskerArm.DESIRABLE_DIFFICULTY: "What about mosses in the Arctic?",
    DiscourseArm.MARKING_CRITICAL_FEATURES: "So orchid seeds with no fungus would starve in pots",
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM: "Clay never does, because sand has wider pores",
    DiscourseArm.DIRECTION_MAINTENANCE: "The atmosphere of Mars is mostly carbon dioxide",
}
_WINDOW = 3
_SCRIPT = len(_SCRIPTS[Role.ASKER])
_SETTINGS = Settings(
    thresholds=Thresholds(ask_after_no_question=_SCRIPT, speak_every=_SCRIPT),
    pacing=Pacing(cooldown=timedelta(), cooldown_messages=0, window=_WINDOW),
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
        self._sent = 0
        # The twin shares the judge's store. Only it has the cache, which `forget` cannot reach.
        self._twin = copy(judge)
        self._twin.rules = replace(judge.rules, reader=Remembering(judge.rules.reader))
        judge.configure(room, _SETTINGS)
        self._twin.teach(room, _NOTES)

    def play(self, role: Role, *, replies: Sequence[str] | None = None) -> Fired:
        """Talk until `role` fires, then reply: by the set rates, or with the `replies` given."""
        fired = self._provoke(role)
        if replies is None:
            replies = self.answer(fired)
        for reply in [*replies, *["ok"] * _WINDOW][:_WINDOW]:
            self._say("eli", reply)
        if fired.arm == AskerArm.RETRIEVAL_PRACTICE.value:
            self._twin.teach(self.room, _NOTES)  # A key point that is taught again is due again.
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
            self._say(*line.split(": "))
        self._twin.decide(self.room)
        store = self.judge.store
        state = store.room(self.room)
        match store.history(state.last_turn) if state and state.last_turn else []:
            case [Fired() as fired] if fired.role == role.value:
                return fired
        raise UsageError(
            f"{role.value} did not fire: the sandbox needs SAIL's tactics and a reader that screens"
        )

    def _say(self, author: str, text: str) -> None:
        self._sent += 1
        at = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(seconds=10 * self._sent)
        self._twin.hear(
            Message(room=self.room, id=str(self._sent), author=author, text=text, at=at)
        )
