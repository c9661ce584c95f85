"""Measures how two readings differ, in meaning and in wording."""

from collections.abc import Collection, Iterable
from math import log1p, prod, sqrt

import numpy as np
from msgspec.structs import replace

from sail_core.chat.gist import Gist
from sail_core.chat.reading import Reading, pack, pack_traits
from sail_core.rewards.text.gist import gist_of
from sail_core.rewards.text.opposites import POLE_STEMS, SCALES
from sail_core.rewards.text.thesaurus import RIVALS, STANDARD

_ROOT = 5
"""Stems that agree this far count as one word, as those of "causal" and "causation" do."""
_STANCES = frozenset({"pick", "first", "second", "sure", "think"})
"""Cues that turn a repetition into an answer, as in "I pick the first"."""


def sketch(text: str) -> Reading:
    """A reading from rules alone, for words that no reader has read."""
    return Reading(gist=gist_of(text))


def similarity(a: Reading, b: Reading) -> float:
    """How alike two texts are: about 0 if they are unrelated, and 1 if they are the same.

    It is the cosine of their vectors or, if they have none in common, of their terms.
    """
    if a.vector and len(a.vector) == len(b.vector):
        return float(a.direction @ b.direction)
    ours, theirs = roots(a.gist.terms), roots(b.gist.terms)
    return len(ours & theirs) / sqrt(max(len(ours) * len(theirs), 1))


def joined(first: Reading, second: Reading) -> Reading:
    """Two texts as one, such as an answer that was sent in two messages."""
    a, b = first.gist, second.gist
    vector = traits = b""
    if first.vector and len(first.vector) == len(second.vector):
        vector = pack(first.direction * (a.words + 1) + second.direction * (b.words + 1))
    if first.traits and len(first.traits) == len(second.traits):
        both = [np.frombuffer(each.traits, np.uint8) / 255 for each in (first, second)]
        traits = pack_traits(np.average(both, axis=0, weights=(a.words + 1, b.words + 1)))
    later_cues = (cue for cue in b.cues if not cue.startswith("opens-"))
    return replace(
        second,
        asks=first.asks or second.asks,
        explains=first.explains or second.explains,
        objects=first.objects or second.objects,
        agrees=first.agrees or second.agrees,
        confused=first.confused or second.confused,
        substance=max(first.substance, second.substance),
        confidence=first.confidence if second.confidence is None else second.confidence,
        vector=vector,
        traits=traits,
        gist=Gist(
            terms=tuple(dict.fromkeys(a.terms + b.terms)),
            denied=tuple(dict.fromkeys(a.denied + b.denied)),
            figures=tuple(dict.fromkeys(a.figures + b.figures)),
            formula=max(a.formula, b.formula, key=len),
            poles=a.poles + b.poles,
            cues=tuple(sorted({*a.cues, *later_cues})),
            words=a.words + b.words,
        ),
    )


def roots(terms: Iterable[str]) -> set[str]:
    """The terms in the form in which they are matched, where synonyms are one."""
    return {_root(term) for term in terms}


def _root(term: str) -> str:
    return STANDARD.get(term, term)[:_ROOT]


def own_terms(earlier: Reading, reply: Reading) -> set[str]:
    """What the reply has that the earlier text does not."""
    return roots(reply.gist.terms) - roots(earlier.gist.terms)


def pastes(earlier: Reading, reply: Reading) -> bool:
    """Whether the reply is the earlier text, or most of it, with next to nothing of its own."""
    a, b = earlier.gist, reply.gist
    offered, own = roots(a.terms), own_terms(earlier, reply)
    kept = _share(offered & roots(b.terms), offered)
    if len(offered) < 2 or b.words < 0.6 * a.words or negated(a, b) or opposed(a, b):
        return False
    return kept >= 0.7 and not own and _STANCES.isdisjoint({*b.cues} - {*a.cues})


def parrots(draft: Reading, reply: Reading) -> bool:
    """Whether the reply pastes a turn's words, which a few words tacked on do not redeem."""
    whole = roots(draft.gist.terms) <= roots(reply.gist.terms)
    padded = whole and reply.gist.words >= draft.gist.words and len(own_terms(draft, reply)) < 5
    return padded or pastes(draft, reply)


def negated(a: Gist, b: Gist) -> int:
    """How many terms one text asserts and the other denies."""
    not_a, not_b = roots(a.denied), roots(b.denied)
    return len((roots(a.terms) - not_a) & not_b) + len((roots(b.terms) - not_b) & not_a)


def opposed(a: Gist, b: Gist) -> int:
    """On how many axes the two texts take opposite ends."""
    ours, theirs = _signs(a), _signs(b)
    return sum(ours[axis] != theirs[axis] for axis in ours.keys() & theirs.keys())


def swapped(wanted: Iterable[str], given: Iterable[str]) -> bool:
    """Whether a wanted term is missing and a rival is given in its place: June for May."""
    ours, theirs = ({STANDARD.get(term, term) for term in terms} for terms in (wanted, given))
    missing, instead = ours - theirs, theirs - ours
    return any(
        not rivals.isdisjoint(missing) and not rivals.isdisjoint(instead) for rivals in RIVALS
    )


def trend(gist: Gist) -> int:
    """1 if its words of degree point up, taken together, -1 if down, and 0 if it has none."""
    signs = [sign for axis, sign in _signs(gist).items() if axis in SCALES]
    return prod(signs) if signs else 0


def subjects(gist: Gist) -> list[str]:
    """The roots of its terms in order, less those that only give a direction."""
    return [*dict.fromkeys(_root(term) for term in gist.terms if term not in POLE_STEMS)]


def reordered(a: Gist, b: Gist) -> bool:
    """Whether the subjects that two texts share come in another order."""
    ours, theirs = _in_common(a, b)
    return ours != theirs


def transposed(a: Gist, b: Gist) -> bool:
    """Whether two subjects have changed places, as in "gas to liquid" and "liquid to gas"."""
    ours, theirs = _in_common(a, b)
    moved = [at for at, each in enumerate(ours) if each != theirs[at]]
    if len(moved) != 2 or "link" not in a.cues or "and" in a.cues:
        return False
    pair = {ours[at] for at in moved}
    return moved[1] - moved[0] > 1 or any(pair <= roots(rivals) for rivals in RIVALS)


def _in_common(a: Gist, b: Gist) -> tuple[list[str], list[str]]:
    ours, theirs = subjects(a), subjects(b)
    return [each for each in ours if each in theirs], [each for each in theirs if each in ours]


def _signs(gist: Gist) -> dict[str, int]:
    signs: dict[str, int] = {}
    for pole in gist.poles:
        axis, sign = pole[1:], 1 if pole[0] == "+" else -1
        # "Higher prices mean lower sales" has two of one axis, and its point is that they differ.
        signs[axis] = signs.get(axis, 1) * sign if axis == "amount" else signs.get(axis, sign)
    return signs


def labels(gist: Gist) -> set[str | float]:
    """Numbers and single letters, which name things exactly: card A is not nearly card E."""
    return {*gist.figures, *(term for term in gist.terms if len(term) == 1 and term.isalpha())}


def _share(part: Collection[object], whole: Collection[object]) -> float:
    return len(part) / max(len(whole), 1)


def measures(earlier: Reading, reply: Reading) -> list[float]:
    """What the fitted heads know of a pair, apart from their traits and the reply's cues."""
    a, b = earlier.gist, reply.gist
    offered, said = roots(a.terms), roots(b.terms)
    shared, own = offered & said, said - offered
    likeness = similarity(earlier, reply)
    ours, theirs = labels(a), labels(b)
    both_label = bool(ours and theirs)
    axes = len(_signs(a).keys() & _signs(b).keys())
    against, denials = opposed(a, b), negated(a, b)
    turned = bool(against % 2) != bool(denials)
    # "Salt lowers it" reverses "salt raises it", but "pure water lowers it" need not.
    same_subject = subjects(a)[:1] == subjects(b)[:1] or "opens-it" in b.cues
    new_subjects = len({*subjects(b)} - {*subjects(a)})
    same_matter = not new_subjects
    # "Dolphins are mammals" keeps the frame of "dolphins are fish", and changes one part.
    replaces = bool(shared and offered - said) and 0 < len(own) <= 2 and likeness >= 0.5
    return [
        3 * likeness,
        *np.clip((likeness - np.array([0.0, 0.1, 0.2, 0.4, 0.6, 0.8])) * 8, 0, 1).tolist(),
        bool(shared),
        not shared and likeness < 0.3 and len(said) >= 4,
        log1p(len(shared)),
        2 * _share(shared, offered),
        2 * _share(shared, said),
        not own,
        len(own) <= 1,
        log1p(min(len(own), 12)),
        log1p(min(len(offered), 12)),
        log1p(min(b.words, 24)),
        2 * len(said) / max(b.words, 1),
        b.words >= 5 and len(said) >= 0.8 * b.words,
        bool(denials),
        bool(roots(a.denied) & roots(b.denied)),
        bool(against),
        turned,
        swapped(a.terms, b.terms),
        same_subject,
        same_matter,
        min(new_subjects, 4) / 2,
        new_subjects >= 2 and bool(shared) and "because" in b.cues,
        turned and same_subject,
        turned and same_matter,
        turned and not same_subject and bool(new_subjects),
        replaces,
        replaces and same_subject,
        replaces and not (axes or "not" in b.cues),
        "sameness" in _signs(b) and bool(trend(a)),
        "denial" in a.cues and "not" in b.cues,
        "than" in a.cues and reordered(a, b),
        "than" in a.cues and "than" in b.cues and turned != reordered(a, b),
        axes > against,
        trend(a) * trend(b),
        "not" in a.cues,
        ("not" in a.cues) != ("not" in b.cues),
        "denial" in a.cues and "denial" in b.cues,
        "denial" in a.cues and "no-it" in b.cues,
        "always" in a.cues,
        "only" in a.cues,
        "than" in a.cues,
        bool(b.figures),
        any(10 <= figure <= 100 or 0 < figure < 1 for figure in b.figures),
        any(not 0 <= figure <= 100 for figure in b.figures),
        len(b.figures) > 2,
        both_label and ours == theirs,
        both_label and bool(ours & theirs),
        both_label and bool(ours - theirs),
        both_label and bool(theirs - ours),
        both_label and bool(ours - theirs) and bool(theirs - ours),
    ]
