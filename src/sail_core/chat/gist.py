"""The parts of a text's meaning that a sentence vector blurs, and that rules read better."""

from msgspec import Struct


class Gist(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What two texts are compared by, beside their vectors."""

    terms: tuple[str, ...] = ()
    """The stems of the words that carry content."""
