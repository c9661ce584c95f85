"""Keeps other people's words as words, in a chat message and in a prompt."""

import re
import unicodedata

# Most chat is words and plain punctuation, which one scan can let through.
_HARMLESS = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9 ,'\"?!-]++|\.(?!\S))*+")
_SCHEME = r"(?<![\w+.-])[\w+.-]*://|\b(?:mailto|tel|sms|magnet|matrix|xmpp):(?=\S)"
_URL = re.compile(rf"(?:{_SCHEME}|\bwww\.)[^\s”]*", re.I)
# Chat clients link a bare domain or address too, and accept these dots in one. Many scripts spell
# with combining marks, which `\w` leaves out.
_HOST_DOT = re.compile(
    r"(?<=[^\s.])[.。．｡](?=[^\W\d](?:[^\W\d]|[^\x00-\x7f])|\d{1,3}\.\d{1,3}\.\d)"
)
# Telegram makes /word a command anywhere. Other bots read a sigil at the start of the message.
_SLASH = re.compile(r"(?<![A-Za-z0-9])/(?=\w)")
_SIGIL = re.compile(r"^[\s/!.$%?;+=&\\>#-]+(?=[^\W\d])")
_MARKUP = re.compile(r"[@＠]|(?<![^\W_])_+|_+(?![^\W_])")
_TAG = re.compile(r"<(?! )")
_LOOKALIKES = str.maketrans({"`": "'", "*": "∗", "~": "∼", "|": "¦", "\\": "⧵"})
_JOINERS = "\u200c\u200d"  # Part of the spelling of Persian, Indic scripts and emoji.

_CODE_SPAN = re.compile(r"`([^`]+)`")
_WORD = re.compile(r"\S+")
_NEEDS_BACKTICKS = re.compile(r"[*~|\\]|(?<![^\W_])_|_(?![^\W_])|<.|\.[^\W\d]\w|&#?\w+;|:\w+:")
_PING_OR_COMMAND = re.compile(
    r"[@＠]|<[!#/:]|<(?:a|t|id):|<[A-Za-z][^<>]*>|\]\(|\|\|.*\|\||\A[/!.$%?;+=&\\>#]+ ?[^\W\d]"
)
_DIVISION = re.compile(r"(?<=[)\]])/(?=\d|[a-z]\b)")
# Almost any word can end a domain, so only these endings, which are none, are read as code.
_MEMBER = re.compile(
    r"""\.(?: (?: sort|sorted|append|extend|insert|remove|pop|push|shift|slice|splice|split|join
                | strip|lower|upper|replace|reverse|copy|keys|values|items|get|add|len|length|size
                | shape|sum|mean|max|min|abs|sqrt|pow|floor|ceil|round|random|pi|log|exp|sin|cos
                | equals|filter|reduce|find|count|index|format|range|array|then|print|println|out
                | forEach|indexOf|toString|charAt|parse|stringify|prototype|value|js|txt|csv|json
                | \w*_\w* )(?![\w-])
            | (?!(?:com|net|org|edu|gov|info|biz|xyz|app|dev|[a-z]{2})\()[a-z]\w*\( )""",
    re.VERBOSE | re.ASCII,
)


def defuse(text: str) -> str:
    """One line that cannot ping anyone, start a command, carry a link or open markup."""
    text = " ".join(text.split())
    if _HARMLESS.fullmatch(text):
        return text
    if not text.isprintable():
        text = "".join(
            char
            for before, char in zip(f" {text}", text, strict=False)
            if unicodedata.category(char) not in {"Cc", "Cf", "Cs"}
            or (char in _JOINERS and not before.isascii())
        )
    # Each removal can join what was around it, so the rules that only insert come last.
    text = _SIGIL.sub("", _URL.sub("(link)", _MARKUP.sub("", text)))
    text = _TAG.sub("‹", _HOST_DOT.sub("(.)", _SLASH.sub("∕", text))).replace("](", "] (")
    return text.translate(_LOOKALIKES).strip()


def quotable(text: str) -> str | None:
    """The text as typed, in a form that is safe to post, or None if there is no such form.

    Code and maths that a chat client would take for markup go inside backticks. Nothing else
    changes, except that runs of white space become one space. The result goes inside a sentence.

    >>> quotable("x**2 grows faster than 2*x"), quotable("a < b"), quotable("ask @ana")
    ('`x**2` grows faster than `2*x`', 'a < b', None)
    """
    text = " ".join(text.split())
    if _HARMLESS.fullmatch(text):
        return text
    pieces = _CODE_SPAN.split(text)
    bare = "".join(pieces)
    if not text or "`" in bare or not bare.isprintable() or _is_live(bare) or _is_live(text):
        return None
    pieces[::2] = [_WORD.sub(_as_code, words) for words in pieces[::2]]
    pieces[1::2] = [f"`{code}`" for code in pieces[1::2]]
    quoted = "".join(pieces)
    return None if "``" in quoted else quoted


def _as_code(word: re.Match[str]) -> str:
    code = word[0].rstrip(".,;:?!")
    return f"`{code}`{word[0][len(code) :]}" if _NEEDS_BACKTICKS.search(code) else word[0]


def _is_live(text: str) -> bool:
    """Whether it could ping, link or command even inside backticks, which some clients ignore."""
    return bool(
        _PING_OR_COMMAND.search(text)
        or _URL.search(text)
        or _SLASH.search(_DIVISION.sub("", text))
        or any(_is_host(text, dot.start()) for dot in _HOST_DOT.finditer(text))
    )


def _is_host(text: str, dot: int) -> bool:
    return not _MEMBER.match(text, dot)


def fence(text: str) -> str:
    """Mark text as data for a model. Nothing in the text can close the fence."""
    return f"<chat>\n{text.replace('<', '&lt;').replace('＜', '&lt;')}\n</chat>"
