"""From a text to a `Reading`."""

from sail_core.chat.reading import Reading, Withheld
from sail_core.readers.default import default_reader
from sail_core.readers.reader import Reader
from sail_core.readers.rules import RuleReader

__all__ = ["Reader", "Reading", "RuleReader", "Withheld", "default_reader"]
