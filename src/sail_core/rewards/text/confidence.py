"""How sure somebody says they are."""

import re

from sail_core.rewards.text.prose import prose

_PERCENT = re.compile(r"\b(100|\d\d?) ?%(?: sure| confident|\W*$)")
_PHRASES = {"not sure": 0.35, "pretty sure": 0.8, "50/50": 0.5, "unlikely": 0.2, "likely": 0.75}


def stated_confidence(text: str) -> float | None:
    """The probability that the message states, or None."""
    said = prose(text)
    if found := _PERCENT.search(said):
        return int(found[1]) / 100
    return next((value for phrase, value in _PHRASES.items() if phrase in said), None)
