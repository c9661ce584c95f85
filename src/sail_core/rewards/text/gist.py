"""Reads a `Gist` from English text."""

from sail_core.chat.gist import Gist
from sail_core.rewards.text.content import terms


def gist_of(text: str) -> Gist:
    """What the relations between texts need to know of this one's words."""
    return Gist(terms=tuple(sorted(terms(text))))
