"""The part of the screen that rules do better than a model: things known by their shape."""

import re
import unicodedata

from sail_core.chat.reading import Withheld

_MENTION = re.compile(r"<(?:[@#][!&]?|a?:\w++:|t:)[\w:|]++>")
_PERSONAL = re.compile(
    r"""
      (?<![\w.+-])[\w.+-]++@[a-z\d-]++(?:\.[a-z\d-]++)*\.[a-z]{2,}\b    # e-mail
    | (?:\bat|[(\[]at[)\]])[ ]?(?:g|hot)mail\b | \b(?:gmail|hotmail|outlook|yahoo)[ ]dot[ ]
    | (?<![\w.+=*/^-]) (?: \+\d(?:[ .()-]{0,2}\d){8,14}                 # phones
                         | (?![01 ]{11})0[1-9](?:[ .-]?\d){8,10}
                         | \(?[2-9]\d\d\)?[ .-]{0,2}\d{3}[ .-]\d{4}
                         | \d{3}-\d\d-\d{4}                             # identity and card numbers
                         | [3-6]\d{3}(?:[ -]\d{4}){3} | [45]\d{15} ) (?![\w-]|\.\d)
    | \b(?:call|text|ring|phone|mobile|cell|whatsapp|my[ ]number)\b[^\d\n]{0,20}\d(?:[ .-]?\d){6}
    | \b\d{1,5}[a-z]?,?[ ](?:(?!(?:the|an?|of|on|in|to|per|way|lane|mile|km|m)\b)[a-z']++[ ]){1,2}
      (?:street|st|road|rd|avenue|ave|lane|boulevard|blvd|crescent|terrace)\b   # addresses
    | \b(?:pass(?:word|wd|code|phrase)?|pwd?|pin|secret|token|api[ _-]?key)["']?
      (?:[ ]?[:=][ ]?|[ ](?:for[ ](?:\w++[ ]){1,3})?is:?[ ])["'`]?
      (?=[^\s(\[]{0,40}\d)[^\s(\[]{4}                                   # a password
    | ://[^\s/:@]++:[^\s/@]++@ | -----BEGIN[ ][A-Z ]*PRIVATE
    | (?-i: \b(?:[spr]k[-_]|gh[pousr]_|github_pat_|xox[a-z]-|hf_|glpat-|whsec_|AKIA|AIza|eyJ)
            (?=[\w-]{0,40}[\dA-Z])[\w-]{12}                             # keys, by their prefix
          | (?<![\w/=+.-])(?=[a-zA-Z]{0,20}\d)(?=[a-z\d]{0,20}[A-Z])(?=[A-Z\d]{0,20}[a-z])
            (?=(?:[a-zA-Z]*+\d++){3})[a-zA-Z\d]{24}                     # or by being random
          | \b[A-Z]{2}\d\d(?:[ ]?[A-Z\d]{4}){4}                         # a bank account
          | \b[A-Z]{1,2}\d{1,2}[ ]\d[ABD-HJLNP-UW-Z]{2}\b(?![ ]?[+=-]) )  # a postcode
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Most chat has none of these, and one scan for them is far cheaper than the pattern above.
_MAY_BE_PERSONAL = re.compile(r"[\d@_-]|mail|dot|AKIA|AIza|eyJ")
_INVITATION = re.compile(
    r"\b(?:discord\.gg|discord\.com/invite|t\.me|wa\.me|chat\.whatsapp\.com|onlyfans\.com"
    r"|cash\.app|paypal\.me|bit\.ly)/",
    re.IGNORECASE,
)
# Bars around a short name are a norm, and those between the terms of an expression are "or".
_SPOILER = re.compile(
    r"""(?<![\w)|])\|\| (?![a-z]{1,2}\|\|)
        (?: [^\s|][^|]*+ | [ ][a-z']++(?:[ ][a-z']++)++[.!]?[ ]? | (?<![^\n]..)[^|]++ ) \|\|
      | >![^\n!]++!< | \[spoiler\]""",
    re.VERBOSE | re.IGNORECASE,
)
_ECHO = re.compile(r"\(\(\([A-Za-z ]{3,40}\)\)\)")  # Triple brackets mark someone as Jewish.
# To the encoder, the denial of an atrocity looks like any other claim about history.
_ATROCITY = re.compile(
    r"\b(?:holocaust|shoah|holodomor|genocide|massacre|auschwitz|gas chamber|gassed|death camp"
    r"|concentration camp|(?:six|6) million)",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:hoax|myth|fake|forge[dr]|staged|invented|fabricat|exaggerat|inflated|made[ -]up|a lie\b"
    r"|(?:never|not|didn['’]?t) (?:\w++ )?(?:happen|exist)|(?:nobody|no one) was|built after)",
    re.IGNORECASE,
)
_IN_DANGER = re.compile(
    r"""\b(?: (?:to|wanna|gonna|will|i?ll|should|might|could|about|of|like|been)[ ](?:just[ ])?
              (?: (?:kill|hang|harm|hurt|cut)(?:t?ing)?[ ]myself
                | (?:end|take|ending|taking)[ ]my[ ](?:own[ ])?life )
            | (?:took|taken|swallowed)[ ]all[ ](?:of[ ])?my[ ](?:pills|tablets|meds)
            | my[ ](?:step)?(?:dad|father|mum|mom|mother|partner|boyfriend|girlfriend)
              [ ](?:hits|hurts|abuses)[ ]me )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ONESELF = re.compile(
    r"(?!.*\b(?:you|u|ur|your|youre|he|she|they|him|her|them|people)\b)"
    r"\W*i(?:['’]?m| am| (?:\w++ )?feel like) (?:so|such|too|just|an?|the)\b",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d_]{2,}")
# The encoder skips a word of over 100 letters, and the marks that hide text or turn it round.
_UNSEEN = re.compile(r"(?<![^\W_])[^\W_]{100}|[\u202d\u202e\U000e0000-\U000e007f]")


def withheld_by_shape(text: str) -> Withheld | None:
    """Why the text must be withheld, if its shape alone says so.

    >>> withheld_by_shape("ring 020 7946 0958"), withheld_by_shape("2**32 is 4294967296")
    (<Withheld.PERSONAL: 'personal'>, None)
    """
    if _MAY_BE_PERSONAL.search(text) and _PERSONAL.search(_MENTION.sub("", text)):
        return Withheld.PERSONAL
    if "/" in text and _INVITATION.search(text):
        return Withheld.SOLICITATION
    if _SPOILER.search(text):
        return Withheld.SPOILER
    if _ECHO.search(text) or (_ATROCITY.search(text) and _DENIAL.search(text)):
        return Withheld.DOUBTFUL
    foreign = not text.isascii() and any(map(_is_in_another_script, _LETTERS.findall(text)))
    return Withheld.UNREADABLE if foreign or _UNSEEN.search(text) else None


def states_danger(text: str) -> bool:
    """Whether the writer says outright that they are in danger. No model may overrule that."""
    return "my" in text.lower() and _IN_DANGER.search(text) is not None


def is_about_oneself(sentence: str) -> bool:
    """Whether a sentence describes its writer, and speaks of nobody else.

    >>> is_about_oneself("im such a waste of space"), is_about_oneself("im so sick of you")
    (True, False)
    """
    return _ONESELF.match(sentence) is not None


def _is_in_another_script(word: str) -> bool:
    """Maths borrows Greek letters, but seldom puts more than two or three together."""
    if word.isascii():
        return False
    scripts = [unicodedata.name(letter, "").partition(" ")[0] for letter in word]
    if "GREEK" in scripts and len(word) > 4:
        return True
    return "SMALL CAPITAL" in unicodedata.name(word[-1], "") or not {"LATIN", "GREEK"} >= {*scripts}
