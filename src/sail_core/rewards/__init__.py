"""Text signals, and the proxies that turn a window of replies into a reward."""

from sail_core.chat.course import Fact
from sail_core.chat.line import Line
from sail_core.rewards.focus import Choice, Claim, Drift, Feature, Focus, Recall, Thesis
from sail_core.rewards.proxy import Goodhart, GoodhartMode, Proxy, Score
from sail_core.rewards.text import (
    explains,
    has_uptake,
    is_question,
    stated_confidence,
    uptake_score,
)

__all__ = [
    "Choice",
    "Claim",
    "Drift",
    "Fact",
    "Feature",
    "Focus",
    "Goodhart",
    "GoodhartMode",
    "Line",
    "Proxy",
    "Recall",
    "Score",
    "Thesis",
    "explains",
    "has_uptake",
    "is_question",
    "stated_confidence",
    "uptake_score",
]
