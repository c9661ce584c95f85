"""The numbers in a text, however they are written."""

import re

from sail_core.rewards.text.vocabulary import NUMERALS

_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
_ORDINALS = """third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_SMALL = {
    **{word: value for word, value in NUMERALS.items() if word not in _SCALES},
    **{word: value for value, word in enumerate(_ORDINALS.split(), start=3)},
}
NUMBER_WORDS = frozenset({*_SMALL, *_SCALES} - {"k"})

_TOKEN = re.compile(
    r"""
      (?<![\w.^/]) (?P<top>\d{1,4}) / (?P<bottom>[1-9]\d{0,3}) (?![\d/])
    | (?<![a-z\d.^])
      (?P<digits> (?:(?<![\w)%])[-−])? (?:\d{1,3}(?:,\d{3}){1,4}(?!\d) | \d{1,15}+ | (?=\.\d))
                  (?:\.\d{1,15}+)? )
      (?: (?:e|[ ]?[x×*][ ]?10\^) (?P<power>-?\d\d?) (?!\d) )?
    | [a-z]++ | [,.;]
    """,
    re.VERBOSE,
)
# After these, "one" stands for a thing and does not count it.
_BEFORE_A_PRONOUN = frozenset(
    {"the", "this", "that", "which", "no", "each", "first", "second", "last", "other", "either"}
)


def figures(text: str) -> tuple[float, ...]:
    """The different numbers in a text in lower case.

    >>> figures("the 14th, twenty three, 3/8, 300k and 3x10^8")
    (14.0, 23.0, 0.375, 300000.0, 300000000.0)
    """
    found: list[float] = []
    before, running = "", False
    for token in _TOKEN.finditer(text):
        word = token[0]
        was_running, running = running, True
        if token["top"]:
            found.append(int(token["top"]) / int(token["bottom"]))
        elif digits := token["digits"]:
            number = digits.replace(",", "").replace("−", "-")
            found.append(float(f"{number}e{token['power'] or 0}"))
        elif word in _SCALES and was_running:
            found[-1] = min(found[-1] * _SCALES[word], 1e15)
        elif word in _SCALES and word != "k":
            found.append(_SCALES[word])
        elif word in _SMALL and not (word == "one" and before in _BEFORE_A_PRONOUN):
            value = _SMALL[word]
            continues = was_running and before.isalpha() and found[-1] > value
            if continues and found[-1] % (10 if value < 10 else 100) == 0:
                found[-1] += value
            else:
                found.append(float(value))
        else:
            running = was_running and word == "and" and before in _SCALES
        before = word
    return tuple(dict.fromkeys(found))
