"""Cheap signals read from the English text of one chat message, or of a message and its reply."""

from sail_core.rewards.text.confidence import stated_confidence
from sail_core.rewards.text.confusion import is_confused
from sail_core.rewards.text.content import terms
from sail_core.rewards.text.questions import is_question
from sail_core.rewards.text.reasons import explains
from sail_core.rewards.text.uptake import has_uptake, uptake_score

__all__ = [
    "explains",
    "has_uptake",
    "is_confused",
    "is_question",
    "stated_confidence",
    "terms",
    "uptake_score",
]
