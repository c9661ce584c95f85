"""Turns a message into what the model takes: tokens and cues, sentence by sentence."""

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

WINDOW = MAX_TOKENS - 2

_MENTION = re.compile(r"<@[!&]?\w++>")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")
_SYMBOL = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")
_YOU = re.compile(r"\b(?:you|u|ur|your|youre|yall)\b", re.IGNORECASE)
_ME = re.compile(r"\b(?:i|im|ive|me|my|myself)\b", re.IGNORECASE)
_BOT = re.compile(r"bot\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, slots=True)
class Passage:
    """A message, ready for the encoder and the heads."""

    sentences: list[str]
    """As typed. There is at least one."""
    ids: list[int]
    """The tokens of all the sentences."""
    starts: list[int]
    """Each sentence's first place in `ids`."""
    sizes: list[int]
    """How many of the tokens each sentence has."""
    cues: Floats
    """For each sentence, a row of what the rules found in it."""
    kinds_of_word: set[str]
    complete: bool
    """False if the message is too long, in which case only its start and its end are kept."""


def prepare(encoder: OnnxEncoder, text: str) -> Passage:
    """The text must be as `readable` gives it, which bounds the work."""
    typed = sentences(text) or [""]
    plain = [*map(legible, typed)]
    ids = [encoder.tokenize(sentence) or encoder.tokenize(".") for sentence in plain]
    complete = len(text) <= MAX_TEXT and sum(map(len, ids)) <= 2 * WINDOW
    if not complete:
        ids = _first_and_last(ids)
        typed, plain, ids = [*compress(typed, ids)], [*compress(plain, ids)], [*filter(None, ids)]
    sizes, kinds = [*map(len, ids)], [*map(kinds_of_word, plain)]
    anywhere = set().union(*kinds)
    shared = ["group" in anywhere, len(typed) == 1]
    return Passage(
        sentences=typed,
        ids=[*chain(*ids)],
        starts=[0, *accumulate(sizes[:-1])],
        sizes=sizes,
        cues=np.array([[*own, *shared] for own in map(_cues, plain, sizes, kinds)], np.float32),
        kinds_of_word=anywhere,
        complete=complete,
    )


def encode(encoder: OnnxEncoder, passage: Passage) -> Floats:
    """A vector for the start mark, each token and the end mark, from one window or two."""
    ids = passage.ids
    if len(ids) <= WINDOW:
        return encoder.run(ids)
    first, second = encoder.run(ids[: len(ids) // 2]), encoder.run(ids[len(ids) // 2 :])
    return np.concatenate([first[:-1], second[1:]])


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
    middle = range(WINDOW // 2, stops[-1] - WINDOW // 2)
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
