"""The parts of a text's meaning that a sentence vector blurs, and that rules read better."""

from msgspec import Struct


class Gist(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What two texts are compared by, beside their vectors."""

    terms: tuple[str, ...] = ()
    """The stems of the words that carry content, in order of first use."""
    denied: tuple[str, ...] = ()
    """The stems that it negates. Both "not sorted" and "unsorted" deny "sort"."""
    figures: tuple[float, ...] = ()
    """Its numbers, whether in digits or in words."""
    formula: str = ""
    """Its longest run of mathematical symbols, in one standard spelling."""
    poles: tuple[str, ...] = ()
    """The side that it takes of each pair of opposites: "+speed" for "faster" or "not slow"."""
    cues: tuple[str, ...] = ()
    """The kinds of stock phrase in it, such as "because", "unless" or "first"."""
    words: int = 0
    """How many words it has."""
