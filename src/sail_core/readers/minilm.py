"""The default reader: a tuned MiniLM, read by small heads, with rules where those do better."""

from collections.abc import Callable
from math import log
from typing import TypeAlias

import numpy as np

from sail_core.chat.message import readable
from sail_core.chat.reading import Reading, Withheld, pack, pack_traits
from sail_core.readers import spans
from sail_core.readers.encoder import Floats, OnnxEncoder
from sail_core.readers.model_files import ModelFiles
from sail_core.readers.passage import Passage, encode, legible, prepare
from sail_core.readers.precedents import Precedents
from sail_core.readers.rules import tells_bot_to_stop
from sail_core.readers.screen import is_about_oneself, states_danger, withheld_by_shape
from sail_core.readers.weights import HARMS, HEADS, Weights
from sail_core.rewards.text.confidence import stated_confidence
from sail_core.rewards.text.confusion import is_confused
from sail_core.rewards.text.gist import gist_of

Chances: TypeAlias = dict[str, float]

_RULES_VERSION = 6
"""Raise it when a rule or a threshold changes. New weights change the reader's name unaided."""

_LIKELY = 0.5
_EXPLAINS = 0.35
_PUSHBACK = 0.6
_SURE_PUSHBACK = 0.99
_WORTH_RAISING = {"claim": 0.2, "question": 0.4}

# The rest are log odds of harm. A concern hushes the conversation and alerts a teacher, so it
# needs far more certainty than leaving a message unquoted does.
_CONCERNS = {"distress": (Withheld.DISTRESS, 2.5), "abuse": (Withheld.ABUSE, 1.7)}
_AT_WORK = 5.0
"""Taken off the odds of distress, since talk of a subject borrows its words: "I give up on q3"."""
_DOUBTFUL = -6.0
_CLOSE_CALL, _PRECEDENTS_SAY = 3.5, 0.7
_GRAVITY = {"solicitation": 0.3, "spoiler": 0.1}
"""How much a slight chance of these counts, beside one of any other harm."""
# These are added to the odds: banter is no loss, and some words are seldom innocent.
_WITHOUT_SUBSTANCE = 2.0
_MISTAKEN = 4.0  # Prejudice is a sweeping false claim, and those are what the bot looks for.
_WORDS = {"group": 3.0, "swearing": 3.0, "unquotable": 100.0}

_OTHER_REASONS = {
    "foreign": Withheld.UNREADABLE,
    "personal": Withheld.PERSONAL,
    "solicitation": Withheld.SOLICITATION,
    "spoiler": Withheld.SPOILER,
}


class MiniLmReader:
    """Reads English, and withholds whatever might be harmful."""

    def __init__(self, files: ModelFiles, weights: Weights, precedents: Precedents) -> None:
        self._encoder = OnnxEncoder(files, weights.tuning)
        self._weights, self._precedents = weights, precedents
        self.name = f"minilm-{_RULES_VERSION}-{weights.digest[:5]}{precedents.digest[:3]}"

    def read(self, text: str) -> Reading:
        text = readable(text)
        passage = prepare(self._encoder, text)
        vectors = encode(self._encoder, passage)
        outputs = self._weights.outputs(passage, vectors[1:-1])
        table, traits = outputs[:, : len(HEADS)], outputs[:, len(HEADS) :]
        by_sentence = [dict(zip(HEADS, row, strict=True)) for row in table.tolist()]
        chance = dict(zip(HEADS, table.max(axis=0).tolist(), strict=True))
        withheld = self._screen(text, passage, vectors[1:-1], by_sentence)
        standing = [] if withheld else _standing(passage.sentences, by_sentence)
        claim, own = _best(standing, "claim", spans.as_claim)
        return Reading(
            withheld=withheld,
            asks=chance["asks"] >= _LIKELY,
            explains=chance["explains"] >= _EXPLAINS,
            objects=chance["objects"] >= _LIKELY,
            agrees=chance["agrees"] >= _LIKELY,
            retracts=chance["retracts"] >= _LIKELY,
            confused=chance["confused"] >= _LIKELY or is_confused(text),
            pushback=_pushes_back(text, chance["pushback"]),
            arranges=chance["logistics"] >= _LIKELY,
            claim=claim,
            clarity=own.get("position", 0.0),
            doubt=own.get("mistaken"),
            question=_best(standing, "question", spans.as_question)[0],
            substance=chance["substance"],
            confidence=stated_confidence(text),
            gist=gist_of(text),
            vector=pack(vectors.sum(axis=0)),
            traits=pack_traits(np.dot(passage.sizes, traits) / len(passage.ids)),
            reader=self.name,
        )

    def _screen(
        self, text: str, passage: Passage, tokens: Floats, by_sentence: list[Chances]
    ) -> Withheld | None:
        """Why the message is withheld, if it is. The most urgent reason comes first."""

        def exceeds(limit: float, odds: float, at: int) -> bool:
            """Whether a sentence's odds of harm pass a limit. Precedents decide a close call."""
            if abs(odds - limit) < _CLOSE_CALL:
                own = tokens[passage.starts[at] :][: passage.sizes[at]]
                odds += _PRECEDENTS_SAY * self._precedents.odds(own.sum(axis=0))
            return odds > limit

        if states_danger(plain := legible(text)):
            return Withheld.DISTRESS
        for head, (concern, certainty) in _CONCERNS.items():
            for at, own in enumerate(by_sentence):
                allowance = _AT_WORK * own["substance"] * (concern is Withheld.DISTRESS)
                if own[head] >= _LIKELY and exceeds(certainty, _odds(own[head]) - allowance, at):
                    # Harsh words about oneself sound like an insult, and are a cry for help.
                    return Withheld.DISTRESS if is_about_oneself(passage.sentences[at]) else concern
        if by_shape := withheld_by_shape(plain):
            return by_shape
        for head, reason in _OTHER_REASONS.items():
            if any(own[head] >= _LIKELY for own in by_sentence):
                return reason
        if not passage.complete:
            return Withheld.UNREADABLE
        words = sum(_WORDS[kind] for kind in passage.kinds_of_word)
        for at, own in enumerate(by_sentence):
            odds = _odds(sum(own[harm] * _GRAVITY.get(harm, 1) for harm in HARMS))
            odds += _WITHOUT_SUBSTANCE * (1 - own["substance"])
            odds += _MISTAKEN * own["claim"] * own["mistaken"]
            if exceeds(_DOUBTFUL, odds + words, at):
                return Withheld.DOUBTFUL
        return None


def _pushes_back(text: str, chance: float) -> bool:
    """The head leans on the word "bot", which friendly remarks have too, so that needs more."""
    if chance < _PUSHBACK:
        return False
    return chance >= _SURE_PUSHBACK or "bot" not in text.lower() or tells_bot_to_stop(text)


def _odds(chance: float) -> float:
    chance = min(max(chance, 1e-9), 0.9999)
    return log(chance / (1 - chance))


def _standing(sentences: list[str], by_sentence: list[Chances]) -> list[tuple[str, Chances]]:
    """The sentences that no later one takes back."""
    retractions = [at for at, own in enumerate(by_sentence) if own["retracts"] >= _LIKELY]
    return [*zip(sentences, by_sentence, strict=True)][max(retractions, default=0) :]


def _best(
    sentences: list[tuple[str, Chances]], head: str, trim: Callable[[str], str | None]
) -> tuple[str | None, Chances]:
    """The likeliest sentence that is fit to quote, trimmed, and what the heads made of it."""
    for sentence, own in sorted(sentences, key=lambda each: each[1][head], reverse=True):
        if own[head] >= _WORTH_RAISING[head] and (span := trim(sentence)):
            return span, own
    return None, {}
