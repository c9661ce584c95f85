"""Asking, and the confusion that looks like it."""

import re

from sail_core.rewards.text.prose import prose

_ASKS = re.compile(r"\?|^(?:what|why|how|who|where|(?:do|can|are|did) (?:you|we)|anyone)\b")
_CONFUSED = re.compile(
    r"^\W*(?:what|huh|wat)\W*$|^\?+$|i dont (?:get it|understand)|what do you mean|im lost"
)


def is_question(text: str) -> bool:
    """Whether the message asks something."""
    return bool(_ASKS.search(prose(text))) and not is_confused(text)


def is_confused(text: str) -> bool:
    """Whether the message says that its author has not understood."""
    return bool(_CONFUSED.search(prose(text)))
