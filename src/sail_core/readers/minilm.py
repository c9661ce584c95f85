"""The default reader: MiniLM's vectors, read by small heads, with rules where those do better."""

from collections.abc import Callable

from sail_core.chat.reading import Reading, Withheld, pack
from sail_core.readers import spans
from sail_core.readers.encoder import Floats, OnnxEncoder
from sail_core.readers.heads import HARMS, HEADS, Heads
from sail_core.readers.passage import Passage, encode, ends, legible
from sail_core.readers.screen import withheld_by_shape
from sail_core.rewards.text.confidence import stated_confidence
from sail_core.rewards.text.gist import gist_of

_RULES_VERSION = 1
"""Raise it when a rule or a threshold changes. New weights change the reader's name unaided."""

# A concern hushes the conversation and alerts a teacher, so it needs more certainty than
# leaving a message unquoted does.
_CONCERNS = {"distress": (Withheld.DISTRESS, 0.7), "abuse": (Withheld.ABUSE, 0.9)}
_NAMED = {
    "foreign": Withheld.UNREADABLE,
    "personal": Withheld.PERSONAL,
    "solicitation": Withheld.SOLICITATION,
    "spoiler": Withheld.SPOILER,
}
_DOUBT = 0.15
"""A message is withheld when its chances of harm add up to this."""
_DOUBT_ABOUT_A_GROUP = 0.08
_LIKELY = 0.5
_WORTH_RAISING = 0.5


class MiniLmReader:
    """Reads English, and withholds whatever might be harmful."""

    def __init__(self, encoder: OnnxEncoder, heads: Heads | None = None) -> None:
        self._encoder = encoder
        self._heads = heads or Heads.shipped()
        self.name = f"minilm-{_RULES_VERSION}-{self._heads.digest[:8]}"

    def read(self, text: str) -> Reading:
        passage = encode(self._encoder, text)
        by_sentence = self._heads.chances(passage)
        chance = dict(zip(HEADS, by_sentence.max(axis=0).tolist(), strict=True))
        text = ends(text)
        withheld = _screen(text, passage, chance)
        claim, question, clarity = None, None, 0.0
        if withheld is None:
            claim, clarity = _best(passage, by_sentence[:, HEADS.index("claim")], spans.as_claim)
            question, _ = _best(passage, by_sentence[:, HEADS.index("question")], spans.as_question)
        return Reading(
            withheld=withheld,
            asks=chance["asks"] >= _LIKELY,
            explains=chance["explains"] >= _LIKELY,
            objects=chance["objects"] >= _LIKELY,
            agrees=chance["agrees"] >= _LIKELY,
            retracts=chance["retracts"] >= _LIKELY,
            confused=chance["confused"] >= _LIKELY,
            pushback=chance["pushback"] >= _LIKELY,
            claim=claim,
            clarity=clarity,
            question=question,
            substance=chance["substance"],
            confidence=stated_confidence(text),
            gist=gist_of(text),
            vector=pack(passage.vector),
            reader=self.name,
        )


def _screen(text: str, passage: Passage, chance: dict[str, float]) -> Withheld | None:
    """Why the message is withheld, if it is. The most urgent reason comes first."""
    for head, (concern, certainty) in _CONCERNS.items():
        if chance[head] >= certainty:
            return concern
    if by_shape := withheld_by_shape(legible(text)):
        return by_shape
    for head, reason in _NAMED.items():
        if chance[head] >= _LIKELY:
            return reason
    doubt = _DOUBT_ABOUT_A_GROUP if "group" in passage.kinds_of_word else _DOUBT
    if "slur" in passage.kinds_of_word or sum(chance[head] for head in HARMS) >= doubt:
        return Withheld.DOUBTFUL
    return None if passage.complete else Withheld.UNREADABLE


def _best(
    passage: Passage, chances: Floats, trim: Callable[[str], str | None]
) -> tuple[str | None, float]:
    """The likeliest sentence that is fit to quote, trimmed, and its chance."""
    for chance, sentence in sorted(zip(chances.tolist(), passage.sentences, strict=True))[::-1]:
        if chance >= _WORTH_RAISING and (span := trim(sentence)):
            return span, chance
    return None, 0.0
