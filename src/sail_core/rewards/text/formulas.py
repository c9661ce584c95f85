"""The formula in a text, spelt one way, so that "O(n log n)" and "nlogn" compare equal."""

import re

from sail_core.rewards.text.vocabulary import FILLER, GRAMMAR

_SPELLINGS = {
    **dict.fromkeys(["*", "×", "·", "times", "(", ")"], ""),
    "plus": "+",
    "minus": "-",
    "−": "-",
    "over": "/",
    "÷": "/",
    "equals": "=",
    "π": "pi",
    "²": "^2",
    "squared": "^2",
    "³": "^3",
    "cubed": "^3",
    "**": "^",
    "cosine": "cos",
    "constant": "1",
    "linear": "n",
    "logarithmic": "logn",
    "quadratic": "n^2",
    "sine": "sin",
    "radius": "r",
    "negative": "-",
}
_TOKEN = re.compile(r"[a-z]++|\d++(?:\.\d++)?|\*\*|\S")
_SYMBOL = re.compile(r"[a-z]{1,2}|[a-z]?(?:log|sin|cos|tan|sqrt|exp)[a-z]?|[\d.]+\d|[\d=+/^-]")
_WORDS = frozenset(word for word in GRAMMAR | FILLER if len(word) > 1)
_NOT_MATHS = re.compile(r"\bo(?=\()|\b(?:i|a)(?= [a-z]{3})(?! (?:times|plus|minus|over|squared))")
MARKS = re.compile(r"[=+*^/²³×÷π]|\w\(|\b(?:squared|cubed|log|sin|cos|tan|times|equals)\b")
"""Finds a sign that a text has a formula."""


def formula(text: str) -> str:
    """The longest run of symbols in a text in lower case, without brackets or signs for times.

    >>> formula("i think its pi * r squared"), formula("πr²")
    ('pir^2', 'pir^2')
    """
    longest = run = ""
    for token in _TOKEN.findall(_NOT_MATHS.sub("", text)):
        if token in _SPELLINGS:
            run += _SPELLINGS[token]
        elif token not in _WORDS and _SYMBOL.fullmatch(token):
            run += token
        else:
            run = ""
        longest = max(longest, run, key=len)
    return longest


def same_formula(wanted: str, given: str) -> bool:
    """Whether two formulas match. Factors may come in any order, and the left side be left out."""

    def sides(text: str) -> set[str]:
        return {"".join(sorted(side)) if side.isalpha() else side for side in text.split("=")}

    if wanted in (f"{name}x" for name in ("sin", "cos", "tan")):
        given = given.removesuffix("x") + "x"
    return sides(given) in (sides(wanted), sides(wanted.rpartition("=")[2]))


def is_formula(text: str) -> bool:
    """Whether a text in lower case is a formula, and not words or a quantity such as "9.8 m/s²"."""
    words = [word for word in re.findall("[a-z]{4,}", text) if word not in _SPELLINGS]
    quantity = re.match(r"\D{0,12}\d[\d.,]*+(?: [a-z]+/|/\d+$)", text)
    return bool(MARKS.search(text) and formula(text) and len(words) <= 1 and not quantity)
