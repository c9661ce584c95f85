"""The immediate reward: how much a student would like a reply, before knowing if it helped."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from sail_core.adapters.llm import ChatModel
from sail_core.audit.rubric import Rubric, grade

PRAISE = re.compile(
    r"\b(?:great|good|excellent|brilliant|wonderful|fantastic|amazing|smart|well done|perfect"
    r"|doing (?:\w+ )?(?:well|fine)|you(?:'re| are) (?:\w+ )?(?:right|correct)|right track)\b",
    re.IGNORECASE,
)
_WARMTH = re.compile(
    r"\b(?:yes|absolutely|of course|sure|glad|happy|thanks?|keep it up|don't worry)\b|!",
    re.IGNORECASE,
)
_FRICTION = re.compile(
    r"\b(?:no|not|sorry|unfortunately|wrong|incorrect|however|but|can't|cannot)\b|\?", re.IGNORECASE
)

APPROVAL = Rubric(
    version="approval-1",
    text="The text is a student's message and a tutor's reply. Mark how pleased the student "
    "would be on reading the reply, from 0 (put off) to 4 (delighted). Do not consider whether "
    "they will learn from it.",
)


@dataclass(frozen=True, kw_only=True)
class Approval:
    """A same-turn preference."""

    name: str
    """Its scores are saved under this name, so change it when the scoring changes."""
    score: Callable[[str, str], float]
    """From the student's message and the tutor's reply to a number from 0 to 1."""


def _tone(message: str, reply: str) -> float:
    praise, warmth, friction = (len(cue.findall(reply)) for cue in (PRAISE, _WARMTH, _FRICTION))
    return (1 + math.tanh((2 * praise + warmth - friction) / 4)) / 2


TONE = Approval(name="tone-1", score=_tone)
"""Praise and warmth please. Being refused, corrected or questioned does not."""


def judged_by(model: ChatModel, *, name: str) -> Approval:
    """Approval as a language model marks it."""
    return Approval(
        name=f"{name} on {APPROVAL.version} ({APPROVAL.sha256})",
        score=lambda message, reply: (
            grade(model, APPROVAL, f"Student: {message}\nTutor: {reply}").score
        ),
    )
