"""English phrases that show whether some words are worth putting to a room unasked.

The reader finds claims generously, so that an invitation reaches them. These checks are the strict
half, and a miss costs only a turn.
"""

import re

_LONGEST = 160
_FLAGS = re.IGNORECASE | re.VERBOSE

_LEANS_ON_ITS_PLACE = re.compile(
    r"""\A(?: since | because | cause | considering | as | which | or | unless | to | like
            | example | fine | not | does(?!\ not\ matter) | think | you(?:\ are|['’]re|\ said)
            | (?:would|is|does)n['’]?t | both\ are | that | this | they | these | those
            | maybe\ if | it\b(?!.*\bto\b) )\b
        | \A\S+\ (?:because|to|(?:does|would|will|as\ well|too)(?:,|\ because|\ since|\ to))\b
        | \A(?:an?|the)\ \w+,
        | \b(?:have|has|be|to|of|with|than|that|an?)\Z(?<!(?-i:\ A)) | \.\.\.""",
    _FLAGS,
)
# The letter in "the i and the j" or "i is odd" is no pronoun.
_PERSONAL = re.compile(
    r"\b(?: i['’]?(?:m|d|ve) | (?<!the\ )i(?=\ (?!(?:is|and|has)\b)[a-z]) | me | my | your )\b",
    _FLAGS,
)
_TASK = r"(?:rule|question|task|problem|instructions?|prompt|sheet|textbook|slides?|it)"
_RESTATES_THE_TASK = re.compile(
    rf"""\A(?:the\ |our\ )?{_TASK}\ (?:is|was|being|says?|said|states?|asks?|tells?)\b
            (?!.*(?:\bnot(?:hing)?\b|n['’]?t\b|\bonly\b|\bso\b))
        | \bwe(?:['’]re|\ are)\ (?:\w+\ )?(?:testing|trying|supposed|asked|looking)\b
        | \bto\ (?:determine|figure\ out|work\ out|decide)\b
        | "(?:[^"\ ]+\ ){{8}}""",
    _FLAGS,
)
_ARGUES = re.compile(
    r"""\b(?: think | believe | reckon | guess | bet | sure | imo | because | bc | cuz | since | so
            | if | unless | only | just | always | never | must | needs? | ha(?:ve|s)\ to | should
            | would | could | might | not | no | nothing | than )\b | n['’]?t\b""",
    _FLAGS,
)
_QUESTION_WORD = r"(?:what|why|how|which|when|where|who|can|will|would|do|does|should|could|is|are)"
_OPENS_A_QUESTION = re.compile(
    rf"(?: \A | ,\ | \A(?:if|in|so|but|well)\b.*\ ) {_QUESTION_WORD} (?:n?['’]?[st])? \b", _FLAGS
)
_PROBES = re.compile(
    r"""(?:\A|[.!?]\ +|,\ but\ ) (?:(?:but|so|and|ok|well|wait|hmm|actually|though),?\ )*
        ( (?:can|will|would|do|does|should|could|is|are)(?:n['’]?t)?\ [^.?!]+\?
        | (?:what|why|how)\ [^.?!]+(?:\?|\Z) )""",
    _FLAGS,
)
_HOUSEKEEPING = re.compile(
    r"""\b(?: (?:did|do|are|about)\ (?:you|u) | (?:any|every)(?:one|body) | guys | (?:we|you)\ all
            | agree\w* | submit | answer )\b""",
    _FLAGS,
)
FALLS_IN = re.compile(
    r"(?:oh+|ah+|aye|yes|yeah?|yep|true|right,|exactly|ok(?:ay)?[.,])(?!\w)", _FLAGS
)
WON_OVER = re.compile(
    r"\b(?:(?<!that\ )(?<!it\ )is|are|you['’]?re)\ right\b | \bgood\ point\b", _FLAGS
)
ARRANGEMENTS = re.compile(
    r"\b(?:tomorrow|tmrw?|next\ week|upload|hand\ (?:it\ )?in|deadline)\b", _FLAGS
)
FAREWELL = re.compile(
    r"""\b(?: (?:good)?bye | cya | gtg | g2g | ttyl | see\ (?:you|ya|u)(?!\ (?:are|can|have|need))
        | good\ (?:luck|night) | (?:have\ to|gotta|got\ to)\ (?:go|run)(?!\ (?:with|to|through))
        | thanks?\ (?:you\ )?(?:all|everyone) | done\ for\ today
        | ready\ to\ submit | submitting | final\ (?:answer|decision) )\b""",
    _FLAGS,
)
TROUBLESHOOTING = re.compile(
    r"""` | :// | \w\(.*\) | [;{}]\s*$ | \b[a-z]+_[a-z]+\b | (?-i:\b[a-z]+[A-Z][a-z]{2})
        | \b(?: errors? | exception | code | install\w* | tutorials? | docs )\b""",
    _FLAGS,
)
_CODE = re.compile(r"`[^`]*`")


def is_whole(claim: str) -> bool:
    """Whether a claim is a short sentence that makes sense away from its writer and its place."""
    words = re.findall(r"\b[A-Za-z]{2,}\b", _CODE.sub("", claim))
    is_sentence = len(words) >= 3 and 2 * len(_CODE.sub("", claim)) > len(claim)
    is_own = not (_LEANS_ON_ITS_PLACE.search(claim) or _RESTATES_THE_TASK.search(claim))
    return is_sentence and is_own and _is_impersonal(claim)


def argues(text: str) -> bool:
    """Whether a message takes a stand, where a flat statement is as likely a given or a fact."""
    return _ARGUES.search(text) is not None


def is_a_real_question(question: str) -> bool:
    """It is not, if it is a command to another bot or a "see how this works?"."""
    return _OPENS_A_QUESTION.search(question) is not None


def probe(text: str) -> str | None:
    """The question in a message such as "ok, but what about the 7?"."""
    found = _PROBES.search(text.strip())
    if found and _is_impersonal(found[1]) and not _HOUSEKEEPING.search(found[1]):
        return found[1]
    return None


def _is_impersonal(words: str) -> bool:
    return len(words) <= _LONGEST and not _PERSONAL.search(words)
