"""Pairs from the labelled conversations: each claim or question with the lines just after it."""

from collections.abc import Iterator
from pathlib import Path

from sail_core.rewards.acts import Act
from training.replies.examples import NO_WORK, Pair
from training.talk import conversations
from training.talk.conversations import Conversation, Said

_REACH = 4
_IDLE = frozenset({"chatter", "opinion", "logistics"})


def talk(data: Path) -> Iterator[Pair]:
    for conversation in conversations.written():
        yield from _pairs(conversation, "class")
    for conversation in conversations.delidata(data):
        yield from _pairs(conversation, "deli talk")


def _pairs(conversation: Conversation, kind: str) -> Iterator[Pair]:
    lines = conversation.lines
    for at, line in enumerate(lines):
        for distance, reply in enumerate(lines[at + 1 :]):
            linked = any(line.id in reply.links(link) for link in "xpea")
            is_near = distance < _REACH and reply.author != line.author
            if (linked or is_near) and (labels := _labels(line, reply, linked=linked)):
                weight = 1.5 if linked else 0.7
                yield Pair((line.text,), (reply.text,), labels, kind, conversation.name, weight)


def _labels(line: Said, reply: Said, *, linked: bool) -> dict[Act, float]:
    labels = NO_WORK.copy() if reply.tags & _IDLE and not linked else {}
    if "question" in line.tags:
        if line.id in reply.links("a"):
            return {Act.ANSWERS: 1, Act.TAKES_UP: 1}
        return labels | {Act.ANSWERS: 0} if reply.links("a") or labels else {}
    if "claim" not in line.tags and not linked:
        return {}
    against = line.id in reply.links("x")
    # "No it isn't" would contradict this line too, if it had been meant for it.
    if linked or "objects" not in reply.tags:
        labels[Act.CONTRADICTS] = float(against)
    if against or line.id in reply.links("p"):
        labels[Act.SUPPORTS] = float(not against)
    if line.id in reply.links("e"):
        labels |= {Act.EXPLAINS: 1, Act.TAKES_UP: 1}
    return labels
