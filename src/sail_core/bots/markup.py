"""The two pieces of markup that pass between a service and the judge: code and spoilers."""

import re
from collections.abc import Iterator

CODE = re.compile(r"`([^`\n]+)`")


def spans(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a text, each with whether it is code.

    >>> list(spans("is `x**2` even?"))
    [('is ', False), ('x**2', True), (' even?', False)]
    """
    return ((piece, at % 2 == 1) for at, piece in enumerate(CODE.split(text)) if piece)


def hidden(text: str) -> str:
    """A message with a spoiler anywhere in it, in the form that the screen always withholds."""
    return f"||{text.replace('|', '').strip()}||"
