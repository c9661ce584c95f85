"""How sure somebody says they are."""

import re

from sail_core.rewards.text.odds import stated_figure
from sail_core.rewards.text.phrases import stated_phrase
from sail_core.rewards.text.prose import plain
from sail_core.rewards.text.questions import is_question

_BREAK = re.compile(
    r"[;!?\n(]|,(?!\d)|\.(?!\d)| [-–—] (?!\d{1,3} ?% ?\w)|(?<!all) but |(?= (?:what|how) about )"
)
_DECIMAL_COMMA = re.compile(r",(?<=\d,)(?=\d\d? ?%)")


def stated_confidence(text: str) -> float | None:
    """The probability that the writer states, from 0 to 1, or None if they state none.

    A figure outranks a phrase, and a later statement an earlier one.

    >>> [stated_confidence(text) for text in ("8/10 sure", "unlikely", "the disk is 80% full")]
    [0.8, 0.2, None]
    """
    clauses = dict.fromkeys(reversed(_BREAK.split(_DECIMAL_COMMA.sub(".", plain(text)))))
    for read in (stated_figure, stated_phrase):
        for clause in clauses:
            # The mark is gone by now, so "maybe 70%?" counts and "are you 70% sure?" does not.
            if (value := read(clause)) is not None and not is_question(clause):
                return value
    return None
