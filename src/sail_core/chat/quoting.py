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

_LINE_BREAK = re.compile(r"(?<! ) *+[^\S ]\s*+")
_CODE_SPAN = re.compile(r"`([^`]+)`")
# Words that are not plain words, and follow one another: `x**2 + y`.
_TERM = r"(?![^\W\d_]{2,}+(?:['’-][^\W\d_]++)*+[.,;:?!]*+(?!\S))\S++"
_EXPRESSION = re.compile(rf"(?<!\S){_TERM}(?: ++{_TERM})*+")
_NEEDS_BACKTICKS = re.compile(
    r"[*~|\\]|(?<![^\W_])_|_(?![^\W_])|<\S|\.[^\W\d]\w|&#?\w+;|:\w+:|\A[!.$%?;+=&]+[^\W\d]"
)
_PING_OR_MARKUP = re.compile(r"[@＠]|<(?:[!#/:]|[A-Za-z][^<>]*>)|\]\(|\|\|.*\|\||\A[>#]")
_DIVISION = re.compile(r"(?<=[)\]])/(?=\d|[a-z]\b)")
# A great many words end a domain, such as `map` and `name`. These do not, so they are code.
_MEMBER = re.compile(
    r"""\.(?: __\w+__|abs|add|append|apply|arange|argmax|array|bind|catch|ceil|charAt|clear|clone
        |close|concat|contains|copy|cos|count|csv|deepcopy|equals|exp|extend|filter|find
        |floor|forEach|format|get|groupby|hashCode|head|includes|index|indexOf|insert|items|join|js
        |json|keys|len|length|log|lower|max|mean|min|out|parse|pi|pop|pow|print|println|prototype
        |push|randint|random|range|readlines?|reduce|remove|replace|reshape|reverse|round|shape
        |shift|shuffle|sin|size|slice|sort|splice|split|sqrt|stringify|strip|substring|sum|then
        |toString|txt|unwrap|update|upper|values?|write|zeros )(?![\w-])""",
    re.VERBOSE,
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
    changes, except that a line break between words becomes a space.

    >>> quotable("x**2 + 1 outgrows 2*x"), quotable("a < b"), quotable("ask @ana")
    ('`x**2 + 1` outgrows `2*x`', 'a < b', None)
    """
    text = text.strip()
    if _HARMLESS.fullmatch(text):
        return text
    pieces = _CODE_SPAN.split(text)
    pieces[::2] = [_LINE_BREAK.sub(" ", words) for words in pieces[::2]]
    bare = "".join(pieces)
    if not bare or "`" in bare or not bare.isprintable() or _is_live(bare) or _is_live(text):
        return None
    pieces[::2] = [_EXPRESSION.sub(_as_code, words) for words in pieces[::2]]
    pieces[1::2] = [f"`{code}`" for code in pieces[1::2]]
    quoted = "".join(pieces)
    return None if "``" in quoted else quoted


def _as_code(expression: re.Match[str]) -> str:
    typed = expression[0]
    code = typed.rstrip(".,;:?")
    return f"`{code}`{typed[len(code) :]}" if _NEEDS_BACKTICKS.search(typed) else typed


def _is_live(text: str) -> bool:
    """Whether it could ping, link or command even inside backticks, which some clients ignore."""
    return bool(
        _PING_OR_MARKUP.search(text)
        or _URL.search(text)
        or _SLASH.search(_DIVISION.sub("", text))
        or any(not _MEMBER.match(text, dot.start()) for dot in _HOST_DOT.finditer(text))
    )


def fence(text: str) -> str:
    """Mark text as data for a model. Nothing in the text can close the fence."""
    return f"<chat>\n{text.replace('<', '&lt;').replace('＜', '&lt;')}\n</chat>"
