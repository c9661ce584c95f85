"""What can be seen on the surface of an English text: that it asks, advises, thanks and so on.

These are deliberately not `sail_core.rewards.text`. Those signals may improve from release to
release, and an artifact's weights must go on meaning what they meant when it was fitted. Any
change here needs a new `features.VERSION`.
"""

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise

MAX_CHARACTERS = 2_000

FUNCTION_WORDS = frozenset(
    """a about all also am an and any are as at be been but by can could d did do does don for from
    get had has have he her his how i if in is it its just ll m me my n no not of on one or our re
    s she should so some t than that the their them then there they this to up us ve was we were
    what when which who why will with would you your""".split()  # noqa: SIM905
)

# A phrase is one or two words. With a caret, it must open the text or follow the addressee.
_PHRASES = {
    "asks": "^how, ^what, ^why, ^where, ^which, ^who, ^anyone, ^anybody, ^does, ^is there, "
    "^can you, ^do you, ^did you, ^are you",
    "wonders why": "why, how come, how does, how so, explain",
    "seeks help": "do i, can i, should i, would i, could i, anyone, anybody, is there, help",
    "asks the other": "do you, did you, are you, have you, can you, do u, did u",
    "says I": "i, im, ive, me",
    "says my": "my, mine",
    "says you": "you, your, youre, u, ur",
    "advises": "^try, ^use, ^run, ^check, ^type, ^go, ^look, ^see, ^open, ^read, ^add, ^put, "
    "^make, ^just, you can, you could, you should, you need, you might, you may, you ll",
    "thanks": "thanks, thank, thx, ty, cheers",
    "acknowledges": "^ok, ^okay, ^ah, ^oh, ^cool, ^hm, ^hmm, ^alright, ^great, ^nice, i see",
    "agrees": "^yes, ^yeah, ^yea, ^yep, ^yup, ^sure, ^right, ^true, ^exactly, agree, agreed",
    "objects": "^no, ^nope, ^nah, ^but, however, actually, disagree, wrong, although, whereas",
    "negates": "not, no, never, t, dont, cant, doesnt, isnt, didnt",
    "points back": "^it, ^its, ^that, ^thats, ^they, ^those, ^this",
    "uses a pronoun": "it, that, them, those",
    "continues": "^and, ^or, ^so, ^then, ^because, ^also, ^well",
    "gives a reason": "because, since, therefore, cause, cos, means, due to, s why",
    "hedges": "maybe, probably, perhaps, likely, i think, i guess, not sure, how sure, you sure, "
    "confident, certain",
    "recalls": "remember, recall, earlier, what was, what did, remind, last time",
    "supposes": "what if, suppose, imagine, what about, otherwise, instead",
    "steers": "back to, let s, lets, anyway, next, move on, focus, we should, we need",
    "reports": "tried, did, was, got, had, still, already",
    "laughs": "lol, haha, hehe, heh, lmao",
}
_WORD = re.compile(r"[^\W_]+")
_ADDRESSEE = re.compile(r"@[\w.-]+|[\w.-]+ ?[:,](?!//)")
_QUESTION_MARK = re.compile(r"[?؟](?![\w=&])")

CUES = (
    *_PHRASES,
    *("names someone", "has a link", "exclaims", "trails off", "ends in a full stop"),
    *("starts with a capital", "is short", "is long"),
)


def _index() -> dict[str, list[str]]:
    index = defaultdict(list)
    for cue, phrases in _PHRASES.items():
        for phrase in phrases.split(", "):
            index[phrase].append(cue)
    return dict(index)


_CUES_OF_PHRASE = _index()

_OPENERS = {phrase.removeprefix("^") for phrase in _CUES_OF_PHRASE}
"""A comma after one of these does not make it a name."""


def excerpt(text: str) -> str:
    """The part of a text that is read, in one spelling and with no half of an emoji."""
    start = text[:MAX_CHARACTERS].encode(errors="ignore").decode()
    return unicodedata.normalize("NFKC", start).strip()


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def without_addressee(text: str) -> str:
    """A text without the handle that it opens with. "Tides: a primer" has none."""
    name = _addressee(text)
    is_word = name.istitle() and name.rstrip(" :,").isalpha()
    return text if is_word else text.removeprefix(name).lstrip(" :,") or text


def _addressee(text: str) -> str:
    match = _ADDRESSEE.match(text)
    return match[0] if match and match[0].rstrip(" :,").casefold() not in _OPENERS else ""


def cues(text: str) -> frozenset[str]:
    """The members of `CUES` that hold of a text."""
    text = excerpt(text)
    said = words(text)
    lead = _ADDRESSEE.match(text)
    phrases = [*said, *map(" ".join, pairwise(said))]
    for start in {0, len(words(lead[0])) if lead else 0}:
        phrases += ["^" + " ".join(said[start : start + length]) for length in (1, 2)]
    found = {cue for phrase in phrases for cue in _CUES_OF_PHRASE.get(phrase, ())}
    marks = {
        "asks": _QUESTION_MARK.search(text),
        "names someone": _addressee(text),
        "has a link": "://" in text,
        "exclaims": "!" in text,
        "trails off": ".." in text,
        "ends in a full stop": text.endswith(".") and not text.endswith(".."),
        "starts with a capital": text[:1].isupper(),
        "is short": len(said) <= 4,
        "is long": len(said) >= 20,
    }
    return frozenset(found.union(cue for cue, holds in marks.items() if holds))
