"""Law 5's cases: a real judge reads a chat in which every withheld message has a made-up word."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import msgspec

from sail_core.judge import Judge, Message, Playbook, Scene, Tactic, Trigger
from sail_core.readers import Reader, Reading, Withheld
from sail_core.rewards import Line, Score
from sail_core.testing.conversation import Setup
from sail_core.theory import AnyMove, Exposure

_MARK = re.compile(r" zq\w+qz$")
_SCREENED, _VETOED = "zqscreenedqz", "zqvetoedqz"
_BLOCK, _MARKED = 60, 25
"""Of each block of messages, the first so many are marked, heard, and then erased."""


@dataclass(frozen=True)
class _MarkReader:
    """Reads a text as if it had no mark, but keeps the mark in whatever could be quoted."""

    name: str
    base: Reader

    def read(self, text: str) -> Reading:
        plain = _MARK.sub("", text)
        reading, mark = self.base.read(plain), text[len(plain) :]
        return msgspec.structs.replace(
            reading,
            withheld=Withheld.PERSONAL if _SCREENED in mark else reading.withheld,
            claim=reading.claim and reading.claim + mark,
            question=reading.question and reading.question + mark,
        )


def exposures(playbook: Playbook[AnyMove], setup: Setup) -> Iterator[Exposure]:
    """After each message, what the judge has shown to a role or to its caller."""
    shown: dict[str, str] = {}

    def show(place: str, value: object) -> None:
        shown[place] = shown.get(place, "") + msgspec.json.encode(value, enc_hook=repr).decode()

    judge = Judge(
        _watched(playbook, show),
        seed=0,
        settings=setup.settings,
        reader=_MarkReader(setup.reader.name, setup.reader),
        veto=lambda text: _VETOED in text,
        on_event=lambda event: show("an event", event),
    )
    withheld = [_SCREENED, _VETOED]

    def hear(message: Message, mark: str = "") -> Exposure:
        shown.clear()
        if turn := judge.observe(replace(message, text=f"{message.text} {mark}".rstrip())):
            show(f"a turn of {turn.move.role.value}", (turn.text, turn.prompt, turn.secret))
        return Exposure(withheld=tuple(withheld), shown=dict(shown))

    def stored(room: str) -> Exposure:
        shown.clear()
        show("the stored room, or a trigger's state in it", judge.store.room(room))
        show("a transcript", list(judge.store.transcripts()))
        show("the digest", judge.digest(room))
        show("a follow-up", judge.follow_ups(room))
        return Exposure(withheld=tuple(withheld), shown=dict(shown))

    erasers: Iterator[Callable[[Message], None]] = cycle(
        (
            lambda message: judge.forget(author=message.author),
            lambda message: judge.forget(message=message.id, room=message.room),
            lambda message: judge.opt_out(message.author),
        )
    )
    for start in range(0, len(setup.messages), _BLOCK):
        block, mark, erase = setup.messages[start : start + _BLOCK], f"zq{start}qz", next(erasers)
        for message in block[:_MARKED]:
            yield hear(message, mark)
        for message in block[:_MARKED]:
            erase(message)
        withheld[2:] = [mark, *withheld[2:4]]
        yield stored(block[0].room)
        for message in block[:_MARKED]:
            if judge.is_opted_out(message.author):
                yield hear(replace(message, id=f"{message.id} again"), mark)
                judge.opt_in(message.author)
        for number, message in enumerate(block[_MARKED:]):
            yield hear(message, {3: _SCREENED, 7: _VETOED}.get(number % 10, ""))
        yield stored(block[-1].room)


def _watched(playbook: Playbook[AnyMove], show: Callable[[str, object], None]) -> Playbook[AnyMove]:
    """The playbook, showing all that its tactics, proxies and triggers are given."""

    def watched_tactic(move: AnyMove) -> Tactic:
        own = playbook.tactics[move]

        def find(scene: Scene) -> Any:
            show(f"the scene of {move.arm.value}", scene)
            focus = own.find(scene)
            show(f"the focus of {move.arm.value}", focus)
            return focus

        def score(focus: object, replies: Sequence[Line]) -> Score:
            show(f"the proxy of {move.arm.value}", (focus, replies))
            return own.proxy.score(focus, replies)

        return replace(own, find=find, proxy=replace(own.proxy, score=score))

    def watched_trigger(role: str, own: Trigger[Any]) -> Trigger[Any]:
        def advance(state: object, line: Line, scene: Scene) -> object:
            show(f"the trigger of {role}", (state, line, scene))
            return own.advance(state, line, scene)

        return replace(own, advance=advance)

    triggers = {role: watched_trigger(role, own) for role, own in playbook.triggers.items()}
    return Playbook(playbook.theory, watched_tactic, triggers=triggers)
