"""The part of a message that its author says, as opposed to pastes or points at."""

import re

_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?:https?://|www\.|@)\S+", re.DOTALL)
_WORD = re.compile(r"\w+")


def prose(text: str) -> str:
    return _NOT_PROSE.sub(" ", text[:4000]).lower().replace("'", "").replace("’", "")


def words(text: str) -> list[str]:
    return _WORD.findall(prose(text))
