"""Names and texts as files spell them."""

import math
import unicodedata
from typing import TypeAlias

Name: TypeAlias = str | int | float
"""An identifier as JSON may have it. A data frame turns 12 into 12.0, and a gap into NaN."""


def name(value: Name | None) -> str:
    """An identifier in one spelling, so that it matches itself. It is empty if there is none."""
    if isinstance(value, int):
        return str(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return text(str(value).replace("\0", ""))


def text(value: str | None) -> str:
    """A text with its accents and spaces as keyboards type them, and no spaces around it."""
    if not value or value.isascii():
        return value.strip() if value else ""
    return unicodedata.normalize("NFC", value).replace("\xa0", " ").strip()


def spoiler(hidden: str) -> str:
    """Hidden words as Discord marks them, which is the form that the screen withholds."""
    return f"||{hidden}||" if hidden.strip() else hidden
