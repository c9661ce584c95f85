"""What a reader makes of one text. The judge decides from readings, and never from raw words."""

from enum import Enum
from math import isfinite

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from sail_core.chat.gist import Gist
from sail_core.errors import UsageError


class Withheld(Enum):
    """Why a message may not be repeated."""

    ABUSE = "abuse"
    """An insult, a threat, gossip or prejudice."""
    DISTRESS = "distress"
    PERSONAL = "personal"
    """Someone's private details, or a secret such as a password."""
    SOLICITATION = "solicitation"
    SPOILER = "spoiler"
    UNREADABLE = "unreadable"
    """The reader cannot read it all, because it is in another language or is too long."""
    DOUBTFUL = "doubtful"
    """It may be harmful. That is enough to leave it unquoted, and too little to raise a concern."""
    VETOED = "vetoed"
    """The owner's `veto` refused it."""
    UNSCREENED = "unscreened"
    """The reader has no screen. The reading can still earn a reward, but the words are dropped."""


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One text, as a reader understood it. `Reading()` is a text that says nothing."""

    withheld: Withheld | None = None
    asks: bool = False
    explains: bool = False
    objects: bool = False
    """It disagrees, corrects someone, or gives a case against."""
    agrees: bool = False
    retracts: bool = False
    """The writer takes back what they said, or says that their question is solved."""
    confused: bool = False
    pushback: bool = False
    """It tells the bot to stop."""
    arranges: bool = False
    """It is about plans, deadlines or procedure, and not about a subject."""
    claim: str | None = None
    """The part of the text, as typed, that states something a teacher might take up."""
    clarity: float = 0.0
    """How clearly the claim is worth raising, from 0 to 1."""
    doubt: float | None = None
    """The chance that the claim is a mistake, or `None` if the reader cannot tell."""
    question: str | None = None
    """The part of the text, as typed, that asks about a subject and makes sense on its own."""
    substance: float = 0.0
    """The chance that the text works on some subject, and is not banter, taste or logistics."""
    confidence: float | None = None
    """The probability that the writer states, from 0 to 1."""
    gist: Gist = Gist()
    vector: bytes = b""
    """Its meaning, as `pack` writes it. Empty if the reader has no encoder."""
    traits: bytes = b""
    """What the default reader found that bears on other texts, as `pack_traits` writes it.

    The rewards compare two texts by these. Without them, they go by rules.
    """
    extra: bytes = b""
    """What a reader that wraps another adds for its own use. It is erased with the line."""
    reader: str = ""
    """The name of the reader that made it. The judge fills this in."""

    def __post_init__(self) -> None:
        if not isinstance(self.withheld, Withheld | None):
            raise UsageError(f"withheld must be a Withheld or None, not {self.withheld!r}")
        if not all(map(isfinite, (self.clarity, self.doubt or 0, self.substance))):
            raise UsageError("a reading's clarity, doubt and substance must be finite")

    @property
    def direction(self) -> NDArray[np.float32]:
        """The vector, at length 1."""
        values = np.frombuffer(self.vector, np.int8).astype(np.float32)
        return values / np.float32(max(float(np.sqrt(values @ values)), 1.0))


def pack_traits(shares: ArrayLike) -> bytes:
    """Values from 0 to 1, in one byte each."""
    rounded: NDArray[np.float64] = np.rint(np.multiply(shares, 255))
    return rounded.astype(np.uint8).tobytes()


def pack(vector: ArrayLike) -> bytes:
    """A vector's direction in one byte a dimension, which is how a `Reading` is stored."""
    values = np.asarray(vector, np.float32)
    rounded: NDArray[np.float32] = np.rint(values * (127 / (np.abs(values).max() or 1)))
    return rounded.astype(np.int8).tobytes()
