"""Reads a `Gist` from English text."""

import re

from sail_core.chat.gist import Gist
from sail_core.rewards.text.content import clauses, stem
from sail_core.rewards.text.cues import cues
from sail_core.rewards.text.figures import NUMBER_WORDS, figures
from sail_core.rewards.text.formulas import MARKS, formula
from sail_core.rewards.text.opposites import POLES
from sail_core.rewards.text.prose import authored
from sail_core.rewards.text.vocabulary import NEGATIONS

_LONGEST = 1000
"""Characters read. The encoder stops at about half of this."""

_ENDS_A_NEGATION = frozenset(
    {"", "but", "because", "cause", "bc", "cuz", "since", "so", "and", "if", "when", "unless"}
    | {"its", "theyre", "thats", "just", "only", "sure", "i"}
)
_REACH = 3
"""How many content words a negation covers."""
_NEGATIVE_PREFIX = re.compile(
    r"(?:un(?!der|i)|non|an(?=aer)|a(?=sex|bio|sym)|im(?=[mpb])|ir(?=r)|il(?=l)"
    r"|in(?=\w+(?:ble|ent|ant|ic|ive|id|ect|ite|ate)$))(?=\w{4})"
)
# Chat uses these as filler, but after an article, or as the whole reply, they name something.
_ALSO_NOUNS = frozenset({"mean", "cause", "right", "good", "cos", "may"})
_DIGIT = re.compile(r"\d")
_TIMES = re.compile(r"\b[xX](?=\d+\.\d)")
"""As in "x1.15". Before a whole number it is as likely part of a name."""
_TURNED = str.maketrans("+-", "-+")


def gist_of(text: str) -> Gist:
    """What the relations between texts need to know of this one's words. Code counts as words.

    >>> gist = gist_of("it isn't faster on 20 unsorted items")
    >>> gist.terms, gist.figures, gist.poles
    (('faster', '20', 'unsort', 'item'), (20.0,), ('-speed',))
    """
    text = _TIMES.sub("×", authored(text[:_LONGEST]))
    words, content = clauses(text)
    text = text.lower()
    counted = _DIGIT.search(text) or not NUMBER_WORDS.isdisjoint(words)
    terms, denied, poles = [], [], []
    reach, turning, before = 0, False, ""
    for word, counts in zip(words, content, strict=True):
        if word in NEGATIONS:
            reach, turning = _REACH, True
        elif word in _ENDS_A_NEGATION or (before == "no" and not counts and word not in POLES):
            reach = 0  # "No it is" and "no the tilt" answer someone, and negate nothing.
        if pole := POLES.get(word):
            poles.append(pole.translate(_TURNED) if reach and turning else pole)
            turning = False
        names = word in _ALSO_NOUNS and (before in {"the", "a", "in"} or len(words) <= 3)
        if counts or names or (word == "may" and counted):
            terms.append(word)
            if reach:
                denied.append(word)
                reach -= 1
            elif prefix := _NEGATIVE_PREFIX.match(word):
                denied.append(word[prefix.end() :])
        before = word
    stems = stem(terms + denied)
    spoken = [word for word in words if word]
    return Gist(
        terms=tuple(dict.fromkeys(stems[: len(terms)])),
        denied=tuple(dict.fromkeys(stems[len(terms) :])),
        figures=figures(text) if counted else (),
        formula=formula(text) if len(spoken) <= 3 or MARKS.search(text) else "",
        poles=tuple(poles),
        cues=cues(text, spoken),
        words=len(spoken),
    )
