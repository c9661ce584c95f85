"""The reader that needs no model."""

import re

from sail_core.chat.reading import Reading, Withheld
from sail_core.rewards.text.confidence import stated_confidence
from sail_core.rewards.text.confusion import is_confused
from sail_core.rewards.text.gist import gist_of
from sail_core.rewards.text.questions import is_question
from sail_core.rewards.text.reasons import explains

_HUSH = r"""(?:shut[ ]up|stfu|stop|go[ ]away|(?:be[ ])?quiet|not[ ]now|enough|mute|kick|turn[ ]off
    |(?:who|nobody|no[ ]one)[ ]asked|leave[ ]us[ ]alone|annoying|useless|stupid|bad)"""
_PUSHBACK = re.compile(
    rf"""\b{_HUSH}\b[^.!?\n]{{0,15}}\bbot\b | \bbot\b[^.!?\n]{{0,15}}\b{_HUSH}\b
    | \bread[ ]the[ ]room\b | \A(?:not[ ]now|(?:who|nobody|no[ ]one)[ ]asked)\W{{0,9}}\Z""",
    re.VERBOSE | re.IGNORECASE,
)


def tells_bot_to_stop(text: str) -> bool:
    """Whether a text has one of the stock ways of telling a bot to be quiet."""
    return bool(_PUSHBACK.search(text))


class RuleReader:
    """Reads English by rules alone. It cannot screen, so it withholds every message.

    A judge with this reader quotes nobody and speaks only from its owner's material. It still
    grades the replies.
    """

    name = "rules-1"

    def read(self, text: str) -> Reading:
        return Reading(
            withheld=Withheld.UNSCREENED,
            asks=is_question(text),
            explains=explains(text),
            confused=is_confused(text),
            pushback=tells_bot_to_stop(text),
            confidence=stated_confidence(text),
            gist=gist_of(text),
            reader=self.name,
        )
