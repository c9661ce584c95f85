"""Tells a new message from an edit, and both from a delivery that has come before.

Chat services deliver at least once and in no fixed order. So the store keeps a small receipt for
every message for as long as it would keep the text. A receipt holds no words and no names.
"""

from datetime import datetime
from enum import Enum, auto
from hashlib import blake2b
from zlib import crc32

from msgspec import Struct

_MAX_FORMS = 256
_UNSEEN = -1


def receipt_key(message: str) -> bytes:
    """What a message's receipt is kept under, within its room."""
    return blake2b(message.encode()).digest()[:6]


def mark(text: str) -> int:
    """Sixteen bits: enough to notice that a text has changed, and too few to give it away."""
    return crc32(text.encode()) >> 16


class Delivery(Struct, frozen=True, kw_only=True):
    """One arrival of a message, without its words."""

    id: str
    author: str
    at: datetime
    form: int
    """The `mark` of its text."""
    edited: bool = False
    edited_at: datetime | None = None


class Receipt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What has arrived under one id."""

    key: bytes
    at: datetime | None = None
    """When the message was sent. The receipt expires with it, or never if this is unknown."""
    author: int | None = None
    forms: tuple[int, ...] = ()
    """The mark of the original text, and then of each edit."""
    edited: bool = False
    """An edit was labelled as one, so an unlabelled delivery can only be the old original."""
    edited_at: datetime | None = None
    barred: bool = False
    """The message was forgotten, and is ignored in any form."""


class Arrival(Enum):
    NEW = auto()
    EDIT = auto()
    REPEAT = auto()


def classify(receipt: Receipt | None, delivery: Delivery) -> Arrival:
    """What a delivery is, given what has come before under its id."""
    if receipt is None:
        return Arrival.EDIT if delivery.edited else Arrival.NEW
    # On Matrix anyone can send an edit of anyone's message, so the author must match.
    if receipt.barred or receipt.author not in (None, mark(delivery.author)):
        return Arrival.REPEAT
    if not delivery.edited:
        # Some services deliver an edit as the same id with other text.
        stale = receipt.edited or delivery.form in receipt.forms
    elif delivery.edited_at and receipt.edited_at:
        stale = delivery.edited_at <= receipt.edited_at
    else:
        # An edit may restore the original, but one that matches an earlier edit is that edit again.
        stale = delivery.form in (receipt.forms[1:] or receipt.forms)
    return Arrival.REPEAT if stale else Arrival.EDIT


def signed(receipt: Receipt | None, delivery: Delivery) -> Receipt:
    """The receipt once a new message or an edit has been taken in."""
    earlier = receipt.forms if receipt else (_UNSEEN,) if delivery.edited else ()
    return Receipt(
        key=receipt_key(delivery.id),
        at=(receipt and receipt.at) or delivery.at,
        author=mark(delivery.author),
        forms=(*earlier, delivery.form)[-_MAX_FORMS:],
        edited=delivery.edited,
        edited_at=delivery.edited_at,
    )
