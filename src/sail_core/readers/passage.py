"""Turns a message into what the heads take: token vectors and cues, sentence by sentence."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from math import log

import numpy as np

from sail_core.chat.message import MAX_TEXT
from sail_core.readers.encoder import MAX_TOKENS, Floats, OnnxEncoder
from sail_core.readers.lexicon import kinds_of_word
from sail_core.readers.spans import sentences
from sail_core.rewards.text.confusion import is_confused
from sail_core.rewards.text.questions import is_question
from sail_core.rewards.text.reasons import explains

_WINDOW = MAX_TOKENS - 2

_MENTION = re.compile(r"<@[!&]?\w++>")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")
_SYMBOL = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")
_YOU = re.compile(r"\b(?:you|u|ur|your|youre|yall)\b", re.IGNORECASE)
_ME = re.compile(r"\b(?:i|im|ive|me|my|myself)\b", re.IGNORECASE)
_BOT = re.compile(r"bot\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, slots=True)
class Passage:
    """A message as the encoder read it."""

    sentences: list[str]
    """As typed. There is at least one."""
    tokens: Floats
    """A vector for each token, in the context of the whole message."""
    starts: list[int]
    """Each sentence's first row in `tokens`."""
    sizes: list[int]
    """How many of the tokens each sentence has."""
    means: Floats
    """For each sentence, the mean of its tokens."""
    cues: Floats
    """For each sentence, a row of what the rules found in it."""
    vector: Floats
    """The sum of all the vectors, which points where the message's meaning does."""
    kinds_of_word: set[str]
    complete: bool
    """False if the message is too long, in which case only its start and its end were read."""


def encode(encoder: OnnxEncoder, text: str) -> Passage:
    """Run the encoder over a message once, in one window or two."""
    typed = sentences(ends(text)) or [""]
    ids = [encoder.tokenize(legible(sentence)) or encoder.tokenize(".") for sentence in typed]
    complete = len(text) <= MAX_TEXT and sum(map(len, ids)) <= 2 * _WINDOW
    if not complete:
        ids = _first_and_last(ids)
        typed, ids = [*compress(typed, ids)], [*filter(None, ids)]
    flat, sizes = [*chain(*ids)], [*map(len, ids)]
    if len(flat) <= _WINDOW:
        vectors = encoder.run(flat)
    else:
        first, second = encoder.run(flat[: len(flat) // 2]), encoder.run(flat[len(flat) // 2 :])
        vectors = np.concatenate([first[:-1], second[1:]])
    tokens, starts = vectors[1:-1], [0, *accumulate(sizes[:-1])]
    plain = [*map(legible, typed)]
    kinds = [*map(kinds_of_word, plain)]
    anywhere = set().union(*kinds)
    shared = ["group" in anywhere, len(typed) == 1]
    return Passage(
        sentences=typed,
        tokens=tokens,
        starts=starts,
        sizes=sizes,
        means=np.divide(np.add.reduceat(tokens, starts).T, sizes, dtype=np.float32).T,
        cues=np.array([[*own, *shared] for own in map(_cues, plain, sizes, kinds)], np.float32),
        vector=vectors.sum(axis=0),
        kinds_of_word=anywhere,
        complete=complete,
    )


def ends(text: str) -> str:
    """The text, without its middle if it is longer than `MAX_TEXT`."""
    half = MAX_TEXT // 2
    return text if len(text) <= MAX_TEXT else f"{text[:half]}\n{text[-half:]}"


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
    """Each sentence's tokens, less enough from the middle of the message to leave one window."""
    stops = [*accumulate(map(len, ids))]
    middle = range(_WINDOW // 2, stops[-1] - _WINDOW // 2)
    return [
        [id for at, id in enumerate(own, stop - len(own)) if at not in middle]
        for own, stop in zip(ids, stops, strict=True)
    ]


def _cues(sentence: str, tokens: int, kinds: set[str]) -> list[float]:
    words = sentence.count(" ") + 1
    return [
        "?" in sentence,
        is_question(sentence),
        explains(sentence),
        is_confused(sentence),
        "group" in kinds,
        "swearing" in kinds,
        bool(_YOU.search(sentence)),
        bool(_ME.search(sentence)),
        bool(_BOT.search(sentence)),
        log(words) - 2,
        log(tokens / words),  # Another language, or a disguised word, breaks into many tokens.
    ]
