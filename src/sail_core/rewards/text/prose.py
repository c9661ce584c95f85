"""The part of a message that its author says, as opposed to pastes, quotes or points at.

Every pattern in this package must stay linear on hostile text. A repeat is therefore bounded, or
can start only at the edge of a token or a line.
"""

import re

# Most chat has none of these, and one scan for them is far cheaper than the patterns below.
_SUSPECT = re.compile(r"[`@>{}=/;]")

_QUOTE_OR_MENTION = re.compile(r"^> .*|<[@#!][^\s<>]++>|(?<!\w)@[\w.-]*\w", re.MULTILINE)

_LINK = re.compile(
    r"""
    (?<![\w.@+-])
    (?: [\w+-]++:// | www\.
      | [\w-]++(?:\.[a-z][\w-]*+)++(?:/|\?\w++=)      # a URL without its scheme
      | [\w.+-]++@(?=\w)                              # an e-mail address
    ) (?:[?!.,;:)]*+[^\s?!.,;:)])*+ (?:(?<=/)\?)?     # the sentence keeps its own punctuation
    """,
    re.VERBOSE,
)

_CODE = re.compile(
    r"""
      ```(?s:.*?)(?:```|\Z)                           # a block, even if left open
    | `[^`\n]++`
    | (?<!\S)[~.]{0,2}/[a-z_.][^\s?!,;)]*+            # a path
    | ^(?=.*[=(]).*(?:[\w)\]"'?];|[{}])[ \t\r]*+$     # an unfenced statement
    | ^(?=[\w .]++=[ ])(?=.*[ ]\?\?[ ]\S).*           # x = a ?? b
    | ^(?i:(?=(?:select|update|delete)\b.*=[ ]?\?)(?=.*\bwhere\b)).*  # a query's placeholder
    """,
    re.VERBOSE | re.MULTILINE,
)

# Stands for what was cut, so that "`ls`?" does not turn into a baffled "?".
_BLANK = " _ "


def authored(text: str) -> str:
    """The text without its quotations, mentions and URLs."""
    if "@" in text or ">" in text:
        text = _QUOTE_OR_MENTION.sub(" ", text)
    if "/" in text or "www." in text or "=" in text or "@" in text:
        text = _LINK.sub(_BLANK, text)
    return text


def prose(text: str) -> str:
    """The authored text without its code and paths."""
    if _SUSPECT.search(text) or "www." in text:
        return authored(_CODE.sub(_BLANK, text))
    return text


def plain(text: str) -> str:
    """The prose in lower case and without apostrophes, which half of chat leaves out anyway."""
    return prose(text).lower().replace("'", "").replace("’", "")


def any_of(phrases: str) -> str:
    """A pattern for any of the phrases, each ending a word. An underscore stands for a space."""
    return rf"(?:{'|'.join(phrases.split()).replace('_', '[ ]')})\b"
