"""Confidence given as a figure: "80 %", "8/10 sure", "50/50", "a one in three chance"."""

import re

from sail_core.rewards.text.prose import any_of
from sail_core.rewards.text.vocabulary import NUMERALS

NOT_QUITE_SURE = 0.6

_NUMERAL = any_of(" ".join(NUMERALS))
_SPELT = re.compile(rf"\b(?:(?:a|one) (?=hundred))?({_NUMERAL})(?:(?<=ty)[ -]({_NUMERAL}))?")

_N = r"(?:\d{1,4}(?:\.\d{1,4})?|\.\d{1,4})(?!\d)"
_FIGURE = re.compile(
    rf"""(?<![\w./])
    (?: (?:(?P<low>{_N})[ ]?%?[ ]?(?:-|–|to|or|and)[ ]?)?
        (?P<percent>{_N})(?:ish)?[ ]?(?:[%％]|per[ ]?cent\b|pct\b)
      | (?P<part>{_N})[ ]?(?P<over>[/:-]|(?:times[ ])?out[ ]of|in)[ ]?(?P<whole>{_N})(?![\w/])
      | (?P<plain>{_N})(?![\w/])
    )""",
    re.VERBOSE,
)

_ROUGHLY = any_of("""
    about around roughly approx approximately like maybe probably perhaps only just at least over
    under almost nearly say a an hmm+ um+ uh+ ok okay well so yeah yes honestly lol now still
    solid good between more than less and actually definitely
""")
_MEASURE = any_of("confidence certainty chances? probability odds likelihood")
_BELIEF = any_of("sure confident certain positive convinced likely probable")
_SPEAKER = any_of("""
    im i_am were we_are (?:id|i_would|ill|i)_(?:say|guess|go|go_with|estimate|reckon|think)
    (?:put|give|rate)_(?:it|that|this|myself) my_(?:guess|estimate)_is mine_is me
""")
_HEDGES = rf"(?:[ ~<>=:*\"]|{_ROUGHLY})*+\Z"

_NAMED_AFTER = re.compile(
    rf"[ +]*+(?:ish )?(?:{_BELIEF}|{_MEASURE}(?! {any_of('intervals? levels? bands?')}))"
)
_NAMED_BEFORE = re.compile(
    rf"\b(?:{_MEASURE}|{_BELIEF})(?: {any_of('level is are was of would_be')}){{0,2}}{_HEDGES}"
)
_OFFERED = re.compile(rf"(?:\A|\b{_SPEAKER}){_HEDGES}")
_IT_IS = re.compile(rf"\b{any_of('its it_is thats feels seems pretty_much basically')}{_HEDGES}")
_STANDS_ALONE = re.compile(
    r"(?:[^\w]|ish\b)*+(?:\Z|"
    + any_of("""
        i_(?:think|guess|reckon) id_say or_so maybe probably lol tbh imo honestly now here though
        for_me on_(?:that|this|it) that its it_is because since at_(?:best|most|least) tops
    """)
    + ")"
)
_DENIED = re.compile(rf"\b{any_of('not wasnt arent isnt never cant_be')}(?: quite| really)? \Z")

# How much of a clause is read on each side of a figure. It keeps a run of figures linear.
_CONTEXT = 60


def stated_figure(clause: str) -> float | None:
    """The clause's last figure that is a confidence rather than some other quantity."""
    clause = _SPELT.sub(_in_digits, clause)
    for figure in reversed(list(_FIGURE.finditer(clause))):
        before = clause[max(figure.start() - _CONTEXT, 0) : figure.start()]
        value = _read(figure, before, clause[figure.end() : figure.end() + _CONTEXT])
        if value is not None:
            return min(value, NOT_QUITE_SURE) if _DENIED.search(before) else value
    return None


def _in_digits(spelt: re.Match[str]) -> str:
    tens, units = NUMERALS[spelt[1]], NUMERALS.get(spelt[2], 0)
    return str(tens + units) if units < 10 else f"{tens}/{units}"


def _read(figure: re.Match[str], before: str, after: str) -> float | None:
    named_after = bool(_NAMED_AFTER.match(after))
    alone = bool(_STANDS_ALONE.match(after))
    measured = alone and bool(_NAMED_BEFORE.search(before))
    named = named_after or measured
    offered = alone and bool(_OFFERED.search(_DENIED.sub("", before)))

    if figure["percent"]:
        high = float(figure["percent"])
        share = (float(figure["low"] or high) + high) / 200
        # People do say "110% sure", but a bare 110% is some other quantity.
        return min(share, 1.0) if named or (offered and share <= 1) else None
    if figure["plain"]:
        number = float(figure["plain"])
        if named and "." in figure["plain"] and number <= 1:
            return number
        return number / 100 if measured and 10 < number <= 100 else None

    part, whole = float(figure["part"]), float(figure["whole"])
    if part + whole == 100 and figure["over"] in "/:-":
        even = part == whole and alone and _IT_IS.search(before)
        return part / 100 if named or offered or even else None
    if figure["over"] in ":-" or not part <= whole > 0:
        return None
    # A bare 3/4 is far more often the answer to a sum than a rating.
    return part / whole if named or (offered and whole in (5, 10, 100)) else None
