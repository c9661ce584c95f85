"""Grades a reply against the answer that a recall question kept back.

Rules refuse what is plainly wrong and accept what is plainly right. A fitted head decides the
rest, which is mostly paraphrase.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from math import isclose

import numpy as np

from sail_core.chat.gist import Gist
from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.rewards import comparison
from sail_core.rewards.comparison import opposed, reordered, roots, similarity, trend
from sail_core.rewards.focus import Recall
from sail_core.rewards.heads import Floats, Network, acts, fitted_for
from sail_core.rewards.text.formulas import is_formula, same_formula
from sail_core.rewards.text.gist import gist_of
from sail_core.rewards.text.thesaurus import STANDARD

_ROUNDING = 0.025
_AKIN = 0.35
"""How like the answer or its note a reply must be, if it has none of the answer's words."""
_IDLE = frozenset({"unknown", "dodge", "laugh", "irony", "class", "daily", "i", "my"})


class Key:
    """The answer to a recall question, in the forms that a reply is checked against."""

    def __init__(self, point: Recall) -> None:
        self.point = point
        self.cue, self.answer = gist_of(point.cue), gist_of(point.answer)
        self.known = gist_of(f"{point.cue} {point.answer}. {point.note}")
        wanted = [term for term in self.answer.terms if term not in self.cue.terms]
        self.terms = [term for term in wanted or self.answer.terms if not term[0].isdigit()]
        self.figures = [each for each in self.answer.figures if each not in self.cue.figures]
        self.formula = self.answer.formula if is_formula(point.answer.lower()) else ""

    def grade(self, reply: Reading) -> float:
        """1 for the answer, a half for a good part of it, and otherwise 0."""
        said = reply.gist
        if self.formula and said.formula:
            return float(same_formula(self.formula, said.formula) and "not" not in said.cues)
        if self.is_wrong(said) or self.is_empty(said):
            return 0.0
        share = self.share(said)
        if share == 1:
            return 1.0
        if not self.terms:  # A figure is right or wrong.
            return 0.0
        if not fitted_for(self.point.reading, self.point.answer_reading, reply):
            return 0.5 if share >= 0.5 else 0.0
        keys = self.point.answer_reading, self.point.reading
        if not share and max(similarity(key, reply) for key in keys) < _AKIN:
            return 0.0
        chance = float(Network.shipped("recall").chances(self.inputs(reply))[0])
        return 1.0 if chance >= 0.7 else 0.5 if chance >= 0.5 else 0.0

    def share(self, said: Gist) -> float:
        """How much of the answer the reply has, allowing for synonyms and misspellings."""
        poles = {*self.answer.poles}
        only_a_direction = poles and not (comparison.subjects(self.answer) or self.figures)
        if only_a_direction and poles <= {*said.poles} and said.poles != self.cue.poles:
            return 1.0
        standard = [STANDARD.get(term, term) for term in said.terms]
        found = [_among(STANDARD.get(term, term), standard) for term in self.terms]
        found += [_near(figure, said.figures) for figure in self.figures]
        if poles and not self.terms:  # As in "below 7".
            found.append(poles <= {*said.poles})
        return sum(found) / max(len(found), 1)

    def is_wrong(self, said: Gist) -> bool:
        """Whether the reply has the wrong figure, a rival term, or the answer turned round."""
        stray = [each for each in said.figures if not _near(each, self.known.figures)]
        if len(self.terms) > 1:  # Among words, "one" seldom counts anything.
            stray = [each for each in stray if each != 1]
        missed = not all(_near(figure, said.figures) for figure in self.figures)
        if self.figures and stray and (missed or len(stray) > 1 or "or" in said.cues):
            return True
        asserted = {*said.terms} - {*said.denied} - {*self.cue.terms}
        lacks_the_figure = {*self.figures} - {0, 1} and not said.figures and self.share(said) <= 0.5
        if lacks_the_figure and roots(asserted) - roots(self.known.terms):
            return True  # "Senators according to size", for "two senators".
        rivals = (asserted - {*self.known.terms}) | ({*said.terms} & {*self.terms})
        if comparison.swapped(self.terms, rivals) and self.share(said) < 1:
            return len(self.terms) <= 3 or len(asserted - {*self.known.terms}) <= 2
        return self._is_turned(said)

    def is_empty(self, said: Gist) -> bool:
        """Whether the reply only repeats the cue, waves at the answer, or lists guesses."""
        cues, share = {*said.cues}, self.share(said)
        extra = roots(said.terms) - roots(self.known.terms) - roots(said.denied)
        if "sarcasm" in cues or (share <= 0.5 and not cues.isdisjoint({"vague", "unknown"})):
            return True
        if not (said.poles or share >= 0.3 or roots(said.terms) - roots(self.cue.terms)):
            return True
        if "or" in cues and "or" not in self.known.cues and (len({*said.poles}) > 1 or extra):
            return said.words <= 2 * self.answer.words + 3
        listed = len(said.terms) >= 0.8 * said.words
        spare = 2 if "question-mark" in cues else len(self.terms) + len(self.figures) + 1
        return listed and len(extra) > spare

    def inputs(self, reply: Reading) -> Floats:
        """What the head is given."""
        said, whole, answer = reply.gist, self.point.reading, self.point.answer_reading
        share = self.share(said)
        extra = roots(said.terms) - roots(self.known.terms)
        return np.array(
            [
                *comparison.measures(answer, reply),
                3 * similarity(whole, reply),
                3 * similarity(whole, answer),
                2 * share,
                share >= 0.5,
                not extra,
                len(extra) == 1,
                len(said.terms) == 1,
                len(said.terms) == len(self.answer.terms),
                bool(self.figures),
                any(_near(figure, said.figures) for figure in self.figures),
                reordered(self.answer, said),
                not _IDLE.isdisjoint(said.cues),
                reply.confused,
                reply.substance,
                *acts(whole, reply),
                *acts(answer, reply),
            ],
            np.float32,
        )

    def _is_turned(self, said: Gist) -> bool:
        answer = self.answer
        ends = answer.poles
        if len({*ends}) == len(ends) == 2 and ends[0][1:] == ends[1][1:]:
            # "From high to low" is turned by swapping its ends or what they describe, but not both.
            return {*said.poles} == {*ends} and (said.poles[0] != ends[0]) != reordered(
                answer, said
            )
        if opposed(answer, said) and opposed(self.known, said):
            return True
        if opposed(self.cue, said) and not answer.poles and self.share(said) == 1:
            return True  # "They raise the activation energy", after "Catalysts lower".
        short = len(answer.terms) <= 2
        if short and trend(answer) * trend(said) < 0 and trend(self.known) != trend(said):
            return True
        if self.share(said) >= 0.5 and comparison.transposed(answer, said):
            return True
        if (short and {*ends} & {*said.poles}) or "not" in self.cue.cues or self.figures == [0]:
            return False  # "Cannot be changed" is negative in form, and means "immutable".
        wanted = roots(answer.terms) - roots(self.cue.terms)
        if "not" in answer.cues:
            kept = wanted & roots(said.terms) & roots(answer.denied)
            return bool(kept) and not (said.denied or "not" in said.cues or "only" in said.cues)
        denied = roots(said.denied) - roots(answer.denied)
        return bool(wanted & denied or (roots(answer.denied) - wanted) & roots(said.terms) - denied)


def without_guessing(replies: Sequence[Line]) -> list[Line]:
    """The replies, less each person's short ones after their second, which only try their luck."""
    guesses: Counter[str] = Counter()
    kept = []
    for reply in replies:
        gist = reply.reading.gist
        guess = 0 < len(gist.terms) <= 2 and gist.words <= 4
        guesses[reply.author] += guess
        if not guess or guesses[reply.author] <= 2:
            kept.append(reply)
    return kept


def _among(term: str, said: Collection[str]) -> bool:
    if term in said:
        return True
    # Opposites often differ only near the front, as "exothermic" and "endothermic" do.
    alike = [each for each in said if each[:2] in (term[:2], term.replace("ae", "e")[:2])]
    return len(term) >= 5 and bool(get_close_matches(term, alike, 1, cutoff=0.82))


def _near(figure: float, others: Collection[float]) -> bool:
    """Whole numbers must match, since a year is right or wrong. Measurements may be rounded."""
    for other in others:
        low, high = sorted((figure, other))
        if low % 1 or high % 1:
            if isclose(low, high, rel_tol=_ROUNDING):
                return True
        elif low == high or (1900 < high < 2000 and low == high % 100 > 31):  # "45" for 1945.
            return True
    return False
