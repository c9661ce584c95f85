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


def fence(text: str) -> str:
    """Mark text as data for a model. Nothing in the text can close the fence."""
    return f"<chat>\n{text.replace('<', '&lt;').replace('＜', '&lt;')}\n</chat>"
