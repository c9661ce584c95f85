"""What a message is about."""

import Stemmer

from sail_core.rewards.text.prose import words

_EMPTY = frozenset(
    """a about all also am an and any are as at be because been but by can could did do does dont
    earlier for from had has have he how i if im in is it its just last like lol me my no not of ok
    okay on or really should so that the their them then there they think this to too was we well
    were what when which who why will with would yeah yes you your""".split()  # noqa: SIM905
)


def terms(text: str) -> frozenset[str]:
    """The stems of the content words."""
    kept = [word for word in words(text) if word not in _EMPTY]
    return frozenset(Stemmer.Stemmer("english").stemWords(kept))
