"""Giving a reason."""

from sail_core.rewards.text.prose import words

_LINKS = frozenset({"because", "since", "if", "so", "therefore", "means", "otherwise"})


def explains(text: str) -> bool:
    """Whether the message gives a reason."""
    said = words(text)
    return len(said) > 4 and not _LINKS.isdisjoint(said)
