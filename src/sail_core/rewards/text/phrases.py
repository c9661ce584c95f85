"""Confidence given in words: "pretty sure", "not very likely", "a slim chance".

The values follow the median readings in CAPphrase (Adam Kucharski, 2026, CC BY 4.0,
doi:10.5281/zenodo.18750055) where that survey has the phrase. The rest are estimates set between.
"""

import re
from collections.abc import Mapping
from typing import TypeVar

from sail_core.rewards.text.odds import NOT_QUITE_SURE
from sail_core.rewards.text.prose import any_of

_T = TypeVar("_T")


def _each(groups: Mapping[str, _T]) -> dict[str, _T]:
    return {
        phrase.replace("_", " "): value
        for phrases, value in groups.items()
        for phrase in phrases.split()
    }


def _longest_of(table: Mapping[str, object]) -> str:
    return rf"(?:{'|'.join(sorted(table, key=len, reverse=True)).replace(' ', '[ ]')})\b"


# What each degree makes of "sure", "likely" and "unlikely".
_DEGREES = _each({
    "absolutely completely totally entirely perfectly fully dead utterly": (0.99, 0.9, 0.03),
    "almost nearly just_about virtually practically all_but near": (0.95, 0.65, 0.3),
    "extremely incredibly exceedingly overwhelmingly super very_very": (0.97, 0.95, 0.03),
    "highly": (0.92, 0.88, 0.05),
    "very really so most more_than damn": (0.92, 0.85, 0.1),
    "quite pretty": (0.8, 0.77, 0.17),
    "fairly reasonably rather mostly relatively": (0.75, 0.7, 0.22),
    "somewhat moderately kinda kind_of sort_of sorta semi half": (0.57, 0.6, 0.3),
    "slightly a_bit a_little barely hardly": (0.4, 0.5, 0.35),
    "too that exactly particularly at_all terribly": (0.9, 0.8, 0.15),
})  # fmt: skip
_UNMODIFIED = (0.95, 0.75, 0.2)

_SIZES = _each({
    "no zero": 0.01,
    "almost_no virtually_no next_to_no practically_no basically_no hardly_any negligible": 0.02,
    "remote tiny very_low very_small very_slim very_little minimal": 0.05,
    "little slight slim outside not_much not_much_of_a": 0.1,
    "small low poor not_good not_great not_high": 0.18,
    "some": 0.35,
    "even equal moderate medium fighting": 0.5,
    "fair decent reasonable realistic real distinct": 0.6,
    "good pretty_good significant": 0.72,
    "very_good really_good high strong great big": 0.8,
    "very_high very_strong excellent every full total": 0.9,
})  # fmt: skip

_SET_PHRASES = _each({
    "will_happen": 0.99,
    "no_doubt without_a_doubt without_doubt beyond_doubt undoubtedly guaranteed": 0.98,
    "definitely certainly a_certainty bet_my_life": 0.98,
    "almost_definitely almost_certainly almost_surely near_certainty little_doubt": 0.95,
    "in_all_likelihood in_all_probability most_probably very_probably id_bet": 0.85,
    "probably prolly presumably chances_are odds_are": 0.75,
    "more_likely_than_not better_than_even more_often_than_not": 0.6,
    "even_money toss_up toss-up tossup coin_flip coin_toss as_likely_as_not": 0.5,
    "could_go_either_way on_the_fence quite_possibly quite_possible very_possible": 0.5,
    "definitely_possible certainly_possible entirely_possible": 0.55,
    "maybe perhaps possibly may_happen might_happen could_happen": 0.4,
    "its_possible it_is_possible thats_possible less_than_even worse_than_even": 0.4,
    "unsure uncertain just_a_guess just_guessing only_guessing maybe_not perhaps_not": 0.35,
    "not_impossible wild_guess total_guess doubtful": 0.25,
    "probably_not probably_wrong i_doubt doubt_it": 0.2,
    "long_shot highly_doubt really_doubt seriously_doubt very_doubtful very_unsure": 0.1,
    "almost_certainly_not almost_impossible nearly_impossible virtually_impossible": 0.04,
    "impossible definitely_not certainly_not not_a_chance wont_happen will_not_happen": 0.02,
    "will_never_happen": 0.01,
})  # fmt: skip

# These state a confidence only at the end of a clause: "no way to undo it" states none.
_CLOSERS = _each({
    "for_sure for_certain": 0.95,
    "about_even": 0.5,
    "is_possible": 0.4,
    "no_idea no_clue": 0.1,
    "no_way": 0.02,
})  # fmt: skip

_FIXED = _SET_PHRASES | _CLOSERS | _SIZES

_NOT = any_of("not isnt arent wasnt aint never far_from dont_feel dont_think_(?:its|thats|it_is)")
_MEASURE = any_of("chances? probability likelihood odds possibility confidence")
_DEGREE = _longest_of(_DEGREES)
_SIZE = _longest_of(_SIZES)

_GRADED = re.compile(
    rf"""\b(?:
      (?P<denied>{_NOT}[ ](?:all[ ]|even[ ])?)? (?:(?P<degree>{_DEGREE})[ ]){{0,2}}
      (?: (?P<sure>sure|certain|confident|positive|convinced)
        | (?<!more[ ])(?<!less[ ])(?<!as[ ])(?<!how[ ])(?<!equally[ ])
          (?: (?P<likely>likely|probable) | unlikely | improbable )
      )\b (?P<after>[ ]at[ ]all|[ ]not)?\b
    | (?P<size>{_SIZE})[ ]{_MEASURE}(?![ ]to\b)
    | {_MEASURE}[ ](?:is|are)[ ](?:(?:pretty|quite|fairly|about)[ ])?
      (?P<size_after>{_SIZE})(?![ ]\w+[ ]\w)
    | (?P<set>{_longest_of(_SET_PHRASES)})(?!(?<=impossible)[ ]to\b)
      (?![ ](?:not[ ])?(?:sure|certain|confident|likely|unlikely|possible)\b)
    | (?!(?:(?<=know[ ])|(?<=say[ ])|(?<=tell[ ]))for)
      (?P<closer>{_longest_of(_CLOSERS)})(?=\W{{0,9}}\Z)
    )""",
    re.VERBOSE,
)

_DENIED = re.compile(rf"\b(?:{_NOT}|no|dont|dont have|dont think (?:it|that|theres)) (?:a )?\Z")

# "Sure" and its kin speak of the writer only here, and not in "make sure" or "a certain size".
_MYSELF = re.compile(
    rf"(?:\A\W*|\b{any_of('im am were we_are i_was i_feel feeling i but and its it_is')} )"
    rf"(?:{any_of('still now just also honestly actually like yeah ok hmm')} )*\Z"
)
_I_AM = re.compile(rf"\b{any_of('im am i were we_are feeling')}")
_SOMEBODY_ELSE = any_of("make making made be if you youre hes shes theyre (?:you|they)_are s?he_is")
_OTHERS = re.compile(rf"\b{_SOMEBODY_ELSE} \Z")
_OF_A_BELIEF = re.compile(
    r"\W*+(?:\Z|"
    + any_of(r"""
        that thats it its this the about of in on i im we you they there theres he she now tbh lol
        though but because \d+ [a-z]
    """)
    + ")"
)


def stated_phrase(clause: str) -> float | None:
    """The value of the clause's first phrase, which governs the rest: "I doubt it will happen"."""
    for phrase in _GRADED.finditer(clause):
        if (value := _read(phrase)) is not None:
            return value
    return None


def _read(phrase: re.Match[str]) -> float | None:
    before = phrase.string[max(phrase.start() - 40, 0) : phrase.start()]
    if fixed := phrase["set"] or phrase["closer"] or phrase["size"] or phrase["size_after"]:
        value = _FIXED[fixed]
        if not _DENIED.search(before):
            return value
        # "Not a good chance" is a poor one, but "I don't doubt it" gives no level.
        return 0.25 if value > 0.5 else None
    sure, likely, unlikely = _DEGREES.get(phrase["degree"], _UNMODIFIED)
    if phrase["sure"]:
        return _sureness(phrase, sure, before)
    if not phrase["likely"]:
        return 0.55 if phrase["denied"] else unlikely
    return unlikely if phrase["denied"] or phrase["after"] == " not" else likely


def _sureness(phrase: re.Match[str], sure: float, before: str) -> float | None:
    if not phrase["denied"]:
        # On its own, "sure" is a way of saying yes.
        assent = phrase[0] in ("sure", "positive") and not _I_AM.search(before)
        stated = phrase["degree"] and phrase["sure"] != "positive"
        own = _MYSELF.search(before) and _OF_A_BELIEF.match(phrase.string, phrase.end())
        return sure if (stated or own) and not assent and not _OTHERS.search(before) else None
    if _OTHERS.search(before):
        return None
    if "at all" in phrase[0]:
        return 0.15
    return NOT_QUITE_SURE if sure > 0.98 or phrase["degree"] == "quite" else 0.35
