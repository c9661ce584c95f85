"""The chat commands, and how one is told from an ordinary message."""

import re
from dataclasses import dataclass
from enum import Enum

from sail_core.bots.connector import Received


class Command(Enum):
    """Each value is what a person types."""

    HELP = "help"
    WHY = "why"
    NUDGE = "nudge"
    FORGET_ME = "forget me"
    OPT_OUT = "opt out"
    OPT_IN = "opt in"
    ON = "on"
    PAUSE = "pause"
    OFF = "off"
    TOPIC = "topic"
    COURSE = "course"
    DIGEST = "digest"


PERSONAL = {Command.FORGET_ME, Command.OPT_OUT, Command.OPT_IN}
"""These apply to their author in every room, and so they work anywhere."""

SWITCHES = {Command.ON, Command.PAUSE, Command.OFF}
STAFF = SWITCHES | {Command.TOPIC, Command.COURSE, Command.DIGEST}

_WITH_ARGUMENT = {Command.TOPIC, Command.COURSE, Command.DIGEST}
_NAMES = "|".join(f"(?P<{each.name}>{each.value.replace(' ', '[ _-]?')})" for each in Command)
_COMMAND = re.compile(rf"[\s:,]*/?(?:please )?(?:{_NAMES})(?![\w'’@/-])", re.IGNORECASE)
_POLITE = re.compile(r"[\s,.!?]*+(?:please|pls|thanks)?[\s.!?]*+", re.IGNORECASE)
_SIGIL = re.compile(r"\s*[/!][^\W\d]")


@dataclass(frozen=True, kw_only=True)
class Order:
    """A command, as someone gave it."""

    command: Command
    argument: str = ""
    prefixed: bool = False
    """It began with the prefix, so it cannot have been meant for the host bot."""


def parse(received: Received, prefix: str) -> Order | None:
    """The command in `!sail nudge`, `/nudge`, or `nudge` after a mention of the bot."""
    message, mentioned = received.message, received.after_mention is not None
    if message.edited:
        return None
    text = (received.after_mention or "" if mentioned else message.text).lstrip(" \n:,")
    names = re.escape(prefix) + (f"|/{re.escape(prefix[1:])}" if prefix[0] == "!" else "")
    if opening := re.match(rf"(?:{names})(?!(?<=\w)[^\s:,])", text, re.IGNORECASE):
        return _order(text[opening.end() :], prefixed=True) or Order(
            command=Command.HELP, prefixed=True
        )
    order = _order(text, prefixed=False) if mentioned or text.startswith("/") else None
    # "@bot topic sentences, how do I write one?" is a question for the host bot.
    return None if order and mentioned and order.argument.endswith("?") else order


def _order(text: str, *, prefixed: bool) -> Order | None:
    found = _COMMAND.match(text)
    if found is None:
        return None
    command, rest = Command[str(found.lastgroup)], text[found.end() :]
    if command in _WITH_ARGUMENT:
        return Order(command=command, argument=rest.lstrip(":").strip(), prefixed=prefixed)
    # "@bot why does ice float?" is a question for the host bot, and "!sail off topic" is a remark.
    sure = _POLITE.fullmatch(rest) or (prefixed and command is not Command.OFF)
    return Order(command=command, prefixed=prefixed) if sure else None


def is_for_a_bot(text: str) -> bool:
    """Whether a message looks like some other command, such as one of the host bot's."""
    return _SIGIL.match(text) is not None
