"""What a message is about: its words as stems, and which of them carry content."""

import re
from itertools import compress

from Stemmer import Stemmer

from sail_core.rewards.text.prose import prose
from sail_core.rewards.text.vocabulary import FILLER, GRAMMAR, NUMERALS

_ADDRESSEE = re.compile(r"\A\s*+(?:[a-z][\w|^-]{2,}+ ?:|[A-Za-z]{3,}+[\d_]\w*+ ?[:,])(?=\s)")
_EMOTICON = re.compile(
    r"(?=[:;<\\oO])(?:[:;]-?[DdPpOoSs]\b|<3\b|\\o/?|\bo/|\b[oO][._][oO]\b|:[a-z_]{2,30}:)"
)
_WORD = re.compile(r"(\d++(?:\.\d++)++|[^\W_]++(?:'[tT]\b)?+)(?: ?'(?i:s|d|m|re|ve|ll)\b)?+")
_WORD_OR_BREAK = re.compile(rf"{_WORD.pattern}|[,;:.!?()\n](?!\w)|(?<= )[-–—](?= )")
_NOISE = re.compile(
    r"a?(?:h[ae])++h?|l+o[ol]*+|lmf?ao+|h+m+|m+h?m+|[aou]+h+|u+m+|ok+|ye[sa]+h*|no+"
)
_EMPTY = GRAMMAR | FILLER | {""}
_DIGITS = {word: str(number) for word, number in NUMERALS.items()}

# Letters that are also words or chat spellings, and what follows them when they are not.
_WORD_LETTERS = frozenset("aiurkAI")
_AFTER_A_NAME = frozenset({"", "and", "or", "is", "has", "because", "card", "but", "then", "too"})


def terms(text: str) -> frozenset[str]:
    """The stems of the content words, with numbers as digits and letters that name something.

    >>> sorted(terms("lol I think we should be turning card A and the seven"))
    ['7', 'a', 'card', 'turn']
    """
    words, content = _words(prose(text))
    return frozenset(stem(list(compress(words, content))))


def stems(text: str) -> list[tuple[str, bool]]:
    """Each word's stem in order, and whether that word carries content."""
    words, content = _words(text)
    return list(zip(stem(words), content, strict=True))


def clauses(text: str) -> tuple[list[str], list[bool]]:
    """The words in lower case, and whether each carries content. An empty word ends a clause."""
    return _words(text, _WORD_OR_BREAK)


def _words(text: str, word: re.Pattern[str] = _WORD) -> tuple[list[str], list[bool]]:
    written = word.findall(_EMOTICON.sub(" ", _ADDRESSEE.sub("", text.replace("’", "'"))))
    words = " ".join(written).lower().replace("'", "").split(" ") if written else []
    content = [
        _is_name(written, at)
        if each in _WORD_LETTERS
        else not (each in _EMPTY or _NOISE.fullmatch(each))
        for at, each in enumerate(words)
    ]
    return words, content


def stem(words: list[str]) -> list[str]:
    """Each word's stem, with numbers as digits."""
    # A stemmer is not thread-safe and by default remembers words, so each call makes a bare one.
    stemmed: list[str] = Stemmer("english", 0).stemWords(map(_DIGITS.get, words, words))
    return stemmed


def _is_name(written: list[str], at: int) -> bool:
    letter = written[at]
    after = written[at + 1].lower() if at + 1 < len(written) else ""
    if letter in "UKR" or (letter == "A" and at > 0 and written[at - 1].islower()):
        return True
    return len(written) > 1 and after in _AFTER_A_NAME
