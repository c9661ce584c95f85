"""Turns a message into what the heads take: token vectors and cues, sentence by sentence."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import accumulate, chain
from math import log

import numpy as np

from sail_core.readers.encoder import MAX_TOKENS, Floats, OnnxEncoder
from sail_core.readers.lexicon import kinds_of_word
from sail_core.readers.spans import sentences
from sail_core.rewards.text.confusion import is_confused
from sail_core.rewards.text.questions import is_question
from sail_core.rewards.text.reasons import explains

MAX_CHARACTERS = 2000
_WINDOW = MAX_TOKENS - 2

_MENTION = re.compile(r"<@[!&]?\w++>")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")
_SYMBOL = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")
_YOU = re.compile(r"\b(?:you|u|ur|your|youre|yall)\b", re.IGNORECASE)
_ME = re.compile(r"\b(?:i|im|ive|me|my|myself)\b", re.IGNORECASE)
_BOT = re.compile(r"bot\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Passage:
    """A message as the encoder read it."""

    sentences: list[str]
    """As typed. There is at least one."""
    tokens: Floats
    """A vector for each token, in the context of the whole message."""
    sizes: list[int]
    """How many of the tokens each sentence has."""
    cues: Floats
    """For each sentence, a row of what the rules found in it."""
    vector: Floats
    """The mean of all the vectors, which points where the message's meaning does."""
    kinds_of_word: set[str]
    complete: bool
    """False if the message is too long, in which case only its start and its end were read."""

    @property
    def starts(self) -> list[int]:
        """Each sentence's first row in `tokens`."""
        return [0, *accumulate(self.sizes[:-1])]


def encode(encoder: OnnxEncoder, text: str) -> Passage:
    """Run the encoder over a message once, in one window or two."""
    complete = len(text) <= MAX_CHARACTERS
    typed = sentences(text if complete else ends(text)) or [""]
    read = [legible(sentence) for sentence in typed]
    ids = [encoder.tokenize(sentence) or encoder.tokenize(".") for sentence in read]
    flat = [*chain(*ids)]
    if len(flat) > 2 * _WINDOW:
        complete, ids = False, _first_and_last(ids)
        typed, read = (
            [s for s, kept in zip(each, ids, strict=True) if kept] for each in (typed, read)
        )
        ids = [kept for kept in ids if kept]
        flat = [*chain(*ids)]
    half = len(flat) // 2
    windows = [flat] if len(flat) <= _WINDOW else [flat[:half], flat[half:]]
    vectors = [encoder.run(window) for window in windows]
    kinds = [kinds_of_word(sentence) for sentence in read]
    anywhere = set().union(*kinds)
    cues = [
        _cues(sentence, len(own), found, anywhere, alone=len(read) == 1)
        for sentence, own, found in zip(read, ids, kinds, strict=True)
    ]
    return Passage(
        sentences=typed,
        tokens=np.concatenate([window[1:-1] for window in vectors]),
        sizes=[*map(len, ids)],
        cues=np.array(cues, np.float32),
        vector=np.concatenate(vectors).mean(axis=0),
        kinds_of_word=anywhere,
        complete=complete,
    )


def ends(text: str) -> str:
    """The text, without its middle if it is longer than `MAX_CHARACTERS`."""
    half = MAX_CHARACTERS // 2
    return text if len(text) <= MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def legible(text: str) -> str:
    """The text as a person sees it: in plain letters, and with each emoji's name for the emoji."""
    if "<@" in text:
        text = _MENTION.sub("@sam", text)
    if text.isascii():
        return text
    return _SYMBOL.sub(_name, unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))


def _name(symbol: re.Match[str]) -> str:
    repeated = symbol.string.endswith(symbol[0], 0, symbol.start())
    return "" if repeated else f" :{unicodedata.name(symbol[0], 'emoji').lower()}: "


def _first_and_last(ids: list[list[int]]) -> list[list[int]]:
    """Each sentence's tokens, less those that are in neither the first window nor the last."""
    ends = [*accumulate(map(len, ids))]
    return [
        [id for at, id in enumerate(own, end - len(own)) if not _WINDOW <= at < ends[-1] - _WINDOW]
        for own, end in zip(ids, ends, strict=True)
    ]


def _cues(
    sentence: str, tokens: int, kinds: set[str], anywhere: set[str], *, alone: bool
) -> list[float]:
    words = sentence.count(" ") + 1
    return [
        "?" in sentence,
        is_question(sentence),
        explains(sentence),
        is_confused(sentence),
        "group" in kinds,
        "group" in anywhere,
        "swearing" in kinds,
        bool(_YOU.search(sentence)),
        bool(_ME.search(sentence)),
        bool(_BOT.search(sentence)),
        alone,
        log(words) - 2,
        log(tokens / words),  # Another language, or a disguised word, breaks into many tokens.
    ]
