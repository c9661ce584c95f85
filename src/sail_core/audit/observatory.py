"""Scores old windows with another version of a proxy, so that a fix can be seen before it ships."""

import msgspec
from msgspec import Struct

from sail_core.audit.log import Log
from sail_core.judge import Playbook, Scored
from sail_core.theory import AnyMove, wire


class Change(Struct, frozen=True, kw_only=True):
    """A window that the two proxies score differently."""

    turn: str
    room: str
    role: str
    arm: str
    held: bool
    old_proxy: str
    new_proxy: str
    old: float
    new: float
    old_reason: str
    new_reason: str


class Rescoring(Struct, frozen=True, kw_only=True):
    """The counts are of rewards, of which a held turn has one for each arm on offer."""

    rescored: int
    without_transcript: int
    unreadable: int
    """The playbook has no such arm, its proxy reads another focus, or the reply was withheld."""
    changes: tuple[Change, ...]


def rescore(log: Log, playbook: Playbook[AnyMove]) -> Rescoring:
    """Score every window that stands with this playbook's proxies. The judge learns nothing."""
    proxies = {wire(move): tactic.proxy for move, tactic in playbook.tactics.items()}
    rescored = without_transcript = unreadable = 0
    changes = []
    withdrawn = {turn for turn, draw in log.draws.items() if draw.retracted}
    for event in log.events:
        if not isinstance(event, Scored) or event.turn in withdrawn:
            continue
        if (words := log.transcripts.get(event.turn)) is None:
            without_transcript += len(event.rewards)
            continue
        for old in event.rewards:
            proxy, focus = proxies.get((event.role, old.arm)), words.foci.get(old.arm)
            # A reply that the screen withheld can earn a reward, and is not in the transcript.
            whole = {line.id for line in words.replies}.issuperset(old.messages)
            if proxy is None or focus is None or not whole:
                unreadable += 1
                continue
            try:
                new = proxy.rate(focus, words.replies, draft=words.draft or words.said)
            except msgspec.ValidationError:
                unreadable += 1
                continue
            rescored += 1
            reader = (
                words.replies[0].reading.reader if words.replies else old.proxy.partition("/")[2]
            )
            if new.value != old.value:
                changes.append(
                    Change(
                        turn=event.turn,
                        room=event.room,
                        role=event.role,
                        arm=old.arm,
                        held=event.held,
                        old_proxy=old.proxy,
                        new_proxy=proxy.key(reader),
                        old=old.value,
                        new=float(new.value),
                        old_reason=old.reason,
                        new_reason=new.why,
                    )
                )
    return Rescoring(
        rescored=rescored,
        without_transcript=without_transcript,
        unreadable=unreadable,
        changes=tuple(changes),
    )
