"""The screen as the judge applies it: a reader, then the owner's veto, failing closed."""

import logging
from collections.abc import Callable
from typing import TypeAlias

from msgspec.structs import replace

from sail_core.chat.message import readable
from sail_core.chat.reading import Reading, Withheld
from sail_core.readers.reader import Reader

Veto: TypeAlias = Callable[[str], object]
"""Given a text, says whether to withhold it. It can only add to what the reader withholds."""

_log = logging.getLogger(__name__)


def screen(reader: Reader, veto: Veto | None, text: str) -> Reading:
    """A text's reading, after the owner's veto. If either of them raises, it is withheld."""
    reading = Reading(withheld=Withheld.UNREADABLE)
    try:
        reading = replace(reader.read(readable(text)), reader=reader.name)
        if (
            veto
            and reading.withheld in (None, Withheld.UNSCREENED, Withheld.DOUBTFUL)
            and veto(text)
        ):
            reading = replace(reading, withheld=Withheld.VETOED)
    except Exception as error:
        # The error's own message might quote the text.
        _log.error("a text is withheld, as the reader or veto raised %s", type(error).__name__)
        reading = replace(reading, withheld=Withheld.UNREADABLE, reader=reader.name)
    return reading
