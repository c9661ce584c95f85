"""From scored branches to preference pairs."""

from collections.abc import Sequence

import msgspec

from sail_core.lab.saito.dialogue import Chat

_TIE = 0.02


class Pair(msgspec.Struct, frozen=True, kw_only=True):
    """Two replies that the tutor sampled at one point of a dialogue."""

    chat: Chat
    chosen: str
    rejected: str


class Training(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that both fine-tunes share."""

    epochs: int
    learning_rate: float
    seed: int


def prefer(chat: Chat, replies: Sequence[str], scores: Sequence[float | None]) -> Pair | None:
    """The best reply against the worst, unless the scores cannot tell them apart."""
    scored = [(s, reply) for s, reply in zip(scores, replies, strict=True) if s is not None]
    if not scored:
        return None
    # By score alone: ties go to the reply that was sampled first, and not by the alphabet.
    (best, chosen), (worst, rejected) = (pick(scored, key=lambda s: s[0]) for pick in (max, min))
    if best - worst < _TIE or chosen == rejected:
        return None
    return Pair(chat=chat, chosen=chosen, rejected=rejected)
