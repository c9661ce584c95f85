"""Hypothesis: a matter that keeps coming back gets settled once someone says that it does."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from typing import Literal

from msgspec import Struct

from sail_core.judge import Erasure, Extension, Phrasing, Scene, Trigger, tactic
from sail_core.rewards import Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.rewards.relations import similarity, takes_up
from sail_core.theory import Fiber

_NOTES = 60
_NOTES_A_DAY = 20
_SAME_MATTER = 0.55
_OVERNIGHT = timedelta(hours=8)
"""A talk that runs past midnight has not come back on another day."""


class MinderRole(Enum):
    MINDER = "minder"


class MinderArm(Enum):
    NAME_THE_RECURRENCE = "name-the-recurrence"


@dataclass(frozen=True, kw_only=True)
class MinderMove:
    role: Literal[MinderRole.MINDER] = MinderRole.MINDER
    arm: MinderArm


class Note(Struct, frozen=True, kw_only=True):
    """A claim or a question that was put to the room."""

    text: str
    line: Line


class Recurrence(Struct, frozen=True, kw_only=True):
    before: Note
    now: Note

    @property
    def sources(self) -> tuple[Line, ...]:
        return self.now.line, self.before.line


class Diary(Struct, frozen=True, kw_only=True):
    notes: tuple[Note, ...] = ()
    recurrence: Recurrence | None = None


def _note(line: Line, scene: Scene) -> Note | None:
    if line.asks:
        text = None if scene.addresses_someone(line) else line.reading.question
    else:
        text = next((claim.text for claim in scene.claims if claim.line == line), None)
    return None if text is None else Note(text=text, line=line)


def _advance(diary: Diary, line: Line, scene: Scene) -> Diary:
    if (note := _note(line, scene)) is None:
        return Diary(notes=diary.notes)
    for earlier in reversed(diary.notes):
        overnight = (
            line.at - earlier.line.at >= _OVERNIGHT and line.at.date() != earlier.line.at.date()
        )
        in_view = overnight and earlier.line.thread in (None, line.thread)
        if in_view and similarity(earlier.line.reading, line.reading) >= _SAME_MATTER:
            rest = tuple(each for each in diary.notes if each != earlier)
            return Diary(notes=rest, recurrence=Recurrence(before=earlier, now=note))
    # A busy day must not push out the days before it.
    today = [each for each in diary.notes if each.line.at.date() == line.at.date()]
    dropped = today[0] if len(today) >= _NOTES_A_DAY else None
    return Diary(notes=(*(each for each in diary.notes if each != dropped), note)[-_NOTES:])


def _erase(diary: Diary, erasure: Erasure) -> Diary:
    found = diary.recurrence
    return Diary(
        notes=tuple(note for note in diary.notes if not erasure.covers(note.line)),
        recurrence=None if found is None or any(map(erasure.covers, found.sources)) else found,
    )


class _Why(Enum):
    REASONED = "a reply reasoned about the matter"
    NOT_REASONED = "no reply reasoned about the matter"


def _takes_stock(found: Recurrence, replies: Sequence[Line]) -> Score:
    for reply in replies:
        if reply.reading.explains and takes_up(found.before.line.reading, reply.reading):
            return Score(value=1, reason=_Why.REASONED, evidence=(reply,))
    return Score(value=0, reason=_Why.NOT_REASONED)


_PROXY = Proxy(
    name="taking-stock",
    version=2,
    construct="Joining separate conversations into one line of inquiry",
    goodhart=Goodhart(
        mode=GoodhartMode.REGRESSIONAL,
        failure="A matter that keeps coming up would have been discussed anyway.",
        defence="Held turns measure how often that happens, and the reply must give a reason.",
    ),
    focus=Recurrence,
    score=_takes_stock,
)
_PHRASING = Phrasing(
    templates=(
        "This came up on another day: “{before.text}”. What is settled, and what is still open?",
        "We have been here before: “{before.text}”. Has anything changed since then?",
    ),
    instruction="Point out that the quoted matter has come up before, and ask where it stands.",
)
_TRIGGER = Trigger(
    initial=Diary(),
    advance=_advance,
    guard=lambda diary: diary.recurrence is not None,
    expires=timedelta(minutes=5),
    erase=_erase,
)


def minder(*, phrasing: Phrasing = _PHRASING) -> Extension[MinderMove]:
    """Speaks when a claim or a question returns to the matter of one from an earlier day."""
    move = MinderMove(arm=MinderArm.NAME_THE_RECURRENCE)
    return Extension(
        fiber=Fiber(role=MinderRole.MINDER, sampled=(move,)),
        trigger=_TRIGGER,
        tactics=lambda move: tactic(
            find=lambda scene: _TRIGGER.latched(scene).recurrence, phrasing=phrasing, proxy=_PROXY
        ),
        place="over",
    )
