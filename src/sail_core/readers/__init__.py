"""From a text to a `Reading`."""

from sail_core.chat.reading import Reading, Withheld
from sail_core.readers.reader import Reader

__all__ = ["Reader", "Reading", "Withheld"]
