"""Finds the answer among a window's replies."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from math import inf
from typing import NamedTuple, Self

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.rewards.acts import LIKELY
from sail_core.rewards.comparison import joined, own_terms
from sail_core.rewards.proxy import Score


class Grade(NamedTuple):
    """What an answer is worth. Of two that are worth the same, the clearer is the evidence."""

    value: float
    clearness: float

    @classmethod
    def of(cls, chance: float) -> Self:
        """Full marks if the answer probably does what was asked, and otherwise none."""
        return cls(float(chance >= LIKELY), chance)


def best_answer(
    replies: Sequence[Line],
    grade: Callable[[Reading], Grade],
    *,
    hit: Enum,
    miss: Enum,
    partly: Enum | None = None,
) -> Score:
    """Score the best reply, or two in a row from one person if they are worth more together.

    The reason is `hit` for full marks, `miss` for none, and `partly` for anything between.
    """
    best, evidence = Grade(0.0, inf), tuple[Line, ...]()
    for reply in replies:
        if (found := grade(reply.reading)) > best:
            best, evidence = found, (reply,)
    for first, second in _in_a_row(replies) if best.value < 1 else ():
        if (found := grade(joined(first.reading, second.reading))).value > best.value:
            best, evidence = found, (first, second)
    reason = {0.0: miss, 1.0: hit}.get(best.value, partly or hit)
    return Score(value=best.value, reason=reason, evidence=evidence)


def _in_a_row(replies: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    """Each reply with its author's one before. A filler adds nothing, so it is left out."""
    latest: dict[str, Line] = {}
    for reply in replies:
        gist = reply.reading.gist
        if gist.terms or "because" in gist.cues:
            before = latest.get(reply.author)
            if before and own_terms(before.reading, reply.reading):
                yield before, reply
            latest[reply.author] = reply
