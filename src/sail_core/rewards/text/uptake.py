"""Building on what somebody else said, as opposed to brushing against it or pasting it back."""

import re
from itertools import pairwise

from sail_core.rewards.text.content import stems, terms
from sail_core.rewards.text.prose import authored
from sail_core.rewards.text.questions import is_question
from sail_core.rewards.text.vocabulary import EVERYDAY


def _stem_set(words: str) -> frozenset[str]:
    return frozenset(stem for stem, _ in stems(words))


_EVERYDAY = terms(" ".join(sorted(EVERYDAY)))
_STANCE = _stem_set("not no never isnt arent doesnt dont cant wont why how because but if unless")
_RESPONSE = _stem_set("yes yeah yep no right exactly oh well but so because")
_POINTER = _stem_set("that it they them those")
_ADDRESS = _stem_set("you your")

_PREFIX = re.compile(r"\A(?:un|re|dis|non)(?=\w{5})")
_ROOT_LENGTH = 6
_GRAMMAR_WEIGHT = 0.5

# Each pair of words is a chance of a coincidence, so between long messages one match is not enough.
_FEW_PAIRS = 80


class _Wording:
    """One message's stems. Code counts here: naming the same function is taking it up."""

    __slots__ = ("content", "order", "words")

    def __init__(self, text: str) -> None:
        found = stems(authored(text))
        self.order = [stem for stem, _ in found]
        self.words = set(self.order)
        self.content = {stem for stem, is_content in found if is_content}


def uptake_score(earlier: str, reply: str) -> float:
    """How far the reply builds on the earlier message, from 0 to 1. An echo scores 0."""
    offered, said = _Wording(earlier), _Wording(reply)
    if not offered.words or _echoes(offered, said):
        return 0.0
    shared = offered.content & said.content
    grammar = offered.words - offered.content
    coverage = (len(shared) + _GRAMMAR_WEIGHT * len(grammar & said.words)) / (
        len(offered.content) + _GRAMMAR_WEIGHT * len(grammar)
    )
    phrases = set(pairwise(offered.order))
    phrasing = len(phrases.intersection(pairwise(said.order))) / max(len(phrases), 1)
    # The weights follow a ridge fit to rated uptake in school lessons, scaled to sum to one.
    evidence = (
        0.27 * coverage**0.5
        + 0.22 * bool(shared)
        + 0.13 * phrasing**0.5
        + 0.13 * is_question(reply)
        + 0.13 * (not _RESPONSE.isdisjoint(said.order[:2]))
        + 0.07 * (not _POINTER.isdisjoint(said.order[:8]))
        + 0.05 * (not _ADDRESS.isdisjoint(said.order[:12]))
    )
    # Squaring keeps the order, and leaves next to nothing for a reply that only sounds responsive.
    return min(float(evidence) ** 2, 1.0)


def has_uptake(earlier: str, reply: str) -> bool:
    """Whether the reply picks up two content words of the earlier message, or one telling one.

    >>> has_uptake("the moon causes the tides", "so why are there two tides a day")
    True
    >>> has_uptake("the last step takes time", "no time for the last episode")
    False
    """
    offered, said = _Wording(earlier), _Wording(reply)
    overlaps = len(offered.content & said.content) >= 2 or (
        len(offered.content) * len(said.content) <= _FEW_PAIRS
        and not _roots(offered).isdisjoint(_roots(said))
    )
    return overlaps and not _echoes(offered, said)


def _roots(wording: _Wording) -> set[str]:
    """Telling words, cut so that "uninstall" meets "install" where the stemmer keeps them apart."""
    return {
        _PREFIX.sub("", stem)[:_ROOT_LENGTH] if stem.isalpha() else stem
        for stem in wording.content - _EVERYDAY
    }


def _echoes(offered: _Wording, said: _Wording) -> bool:
    if not (said.words & _STANCE) <= offered.words:
        return False
    own = len(said.content - offered.words)
    if offered.order and f" {' '.join(offered.order)} " in f" {' '.join(said.order)} ":
        # One word tacked on to a whole pasted sentence does not make it the writer's own.
        return own == 0 or (own == 1 and len(offered.content) >= 3)
    shared = len(offered.content & said.content)
    return own == 0 and shared >= min(4, max(2, 0.7 * len(offered.content)))
