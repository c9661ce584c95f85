"""Markdown inside a line. A full parser would read the stars in `a*b*c` as emphasis."""

import html
import re

_VERBATIM = re.compile(r"(`[^`]+`|\$\$.+?\$\$|(?<![\w$])\$(?=\S)[^$]+(?<=\S)\$(?!\d)|\\\(.+?\\\))")
_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?(?: \"[^\"]*\")?\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_DROPPED = re.compile(
    r"</?(?:b|i|u|em|strong|mark|sub|span|kbd)>|<!--.*?-->|\[\^\w+\]|\{#[\w-]+\}|^\[![A-Z]+\]"
    r"|(?<![\w~])~~[^~]+~~|\x1b\[[\d;]*m"
    # Emoji, but not the signs of music and biology that lie among them.
    r"|(?:[\u2690-\u2712\u2728-\u2764\u2b50\U0001f300-\U0001faff]\ufe0f?(?:\u200d.\ufe0f?)*)"
)
_EMPHASIS = re.compile(r"(?<![\w*)\]])(\*{1,3}|_|==)(?=[^\s*_=])(.+?)(?<=[^\s*_])\1(?![\w*(])")
_UNDERLINED = re.compile(r"(?<![\w.])__([A-Z][^_]*|[^_]+ [^_]+)__(?![\w(])")
_ESCAPE = re.compile(r"\\([*_#.\[\]|<>$-])")
_ENTITY = re.compile(r"&#?\w+;")
_HELD = "\0"


def plain(markdown: str) -> str:
    """The words of a line without their markup. Code and maths stay as they were typed."""
    pieces = _VERBATIM.split(markdown.replace(_HELD, ""))
    text = _HELD.join(pieces[::2])
    text = _LINK.sub(lambda link: _HELD * link[0].count(_HELD) if link[1] else link[2], text)
    text = _DROPPED.sub(lambda gone: _HELD * gone[0].count(_HELD), _WIKI_LINK.sub(r"\1", text))
    text = _UNDERLINED.sub(r"\1", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))
    text = re.sub(r"<br ?/?>", " ", text).replace("<sup>", "^").replace("</sup>", "")
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", text))
    verbatim = map(_undelimited, pieces[1::2])
    return " ".join(re.sub(_HELD, lambda _: next(verbatim), text).split())


def bold(markdown: str) -> list[str]:
    """The phrases that the writer set in bold."""
    return [plain(found[0]) for found in _EMPHASIS.finditer(markdown) if len(found[1]) > 1]


def _undelimited(span: str) -> str:
    """Few chat services draw LaTeX, so the marks around it would only be noise."""
    return span[2:-2] if span.startswith("\\(") else span.strip("$")
