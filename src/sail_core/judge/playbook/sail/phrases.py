"""English phrases that show whether some words are worth putting to a room unasked.

They add to the reader's `clarity`, and a miss costs only a turn.
"""

import re

_LONGEST = 200
_FLAGS = re.IGNORECASE | re.VERBOSE

# The letter in "the i and the j" or "i is odd" is no pronoun.
_PERSONAL = re.compile(
    r"\b(?: i['’]?(?:m|d|ve) | (?<!the\ )i(?=\ (?!(?:is|and|has)\b)[a-z]) | me | my | your )\b",
    _FLAGS,
)
_ARGUES = re.compile(
    r"""\b(?: think | believe | reckon | guess | bet | sure | imo | because | bc | cuz | since | so
            | if | unless | only | just | always | never | must | needs? | ha(?:ve|s)\ to | should
            | would | could | might | not | no | nothing | than | all | every )\b | n['’]?t\b""",
    _FLAGS,
)
_VENTURES = re.compile(
    r"\b(?: i\ (?:think|reckon|believe) | pretty\ sure | surely | always | only | every )\b", _FLAGS
)
_QUESTION_WORD = r"(?:what|why|how|which|when|where|who|can|will|would|do|does|should|could|is|are)"
_OPENS_A_QUESTION = re.compile(
    rf"(?: \A | ,\ | \A(?:if|in|so|but|well)\b.*\ ) {_QUESTION_WORD} (?:n?['’]?[st])? \b", _FLAGS
)
WON_OVER = re.compile(
    r"\b(?:(?<!that\ )(?<!it\ )is|are|you['’]?re)\ right\b | \bgood\ point\b", _FLAGS
)
FAREWELL = re.compile(
    r"""\b(?: (?:good)?bye | cya | gtg | g2g | ttyl | see\ (?:you|ya|u)(?!\ (?:are|can|have|need))
        | good\ (?:luck|night) | night\ (?:all|everyone) | (?:off|going)\ to\ bed
        | (?:have\ to|gotta|got\ to)\ (?:go|run)(?!\ (?:with|to|through))
        | thanks?\ (?:you\ )?(?:all|everyone) | done\ for\ today
        | ready\ to\ submit | submitting | final\ (?:answer|decision) )\b""",
    _FLAGS,
)
TROUBLESHOOTING = re.compile(
    r"""` | :// | \w\(.*\) | [;{}]\s*$ | \b[a-z]+_[a-z]+\b | (?-i:\b[a-z]+[A-Z][a-z]{2})
        | \b(?: errors? | exception | code | install\w* | tutorials? | docs )\b""",
    _FLAGS,
)
_POINTS_BACK = re.compile(
    r"(?:no|is|are|does|since|because|cause|which|or|that|this|they|these|those|it)\b", _FLAGS
)


def stands_alone(claim: str, message: str) -> bool:
    """Whether a claim is short, and makes sense away from its writer and its message."""
    leans = _POINTS_BACK.match(claim) or _PERSONAL.search(claim) or "\n" in message.strip()
    return len(claim) <= _LONGEST and not leans


def argues(text: str) -> bool:
    """Whether a message takes a stand, where a flat statement is as likely a given or a fact."""
    return _ARGUES.search(text) is not None


def ventures(text: str) -> bool:
    """Whether a message is offered as a guess, or leaves no room for an exception."""
    return _VENTURES.search(text) is not None


def is_a_real_question(question: str) -> bool:
    """It is not, if it is a command to another bot or a "see how this works?"."""
    return _OPENS_A_QUESTION.search(question) is not None and not question.endswith(".")
