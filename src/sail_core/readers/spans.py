"""Cuts a message into sentences, and a sentence down to the part that is worth quoting.

Every result is a verbatim part of its input.
"""

import re

from sail_core.chat.quoting import quotable

MAX_QUOTE = 240
"""The most characters in a claim or a question. A longer sentence is passed over, never cut."""

_SENTENCE = re.compile(
    r"""
    (?: ```(?s:.*?)(?:```|\Z) | `[^`\n]++`                  # code, whatever it holds
      | (?i:\b(?:e\.g|i\.e|vs|etc|dr|mrs?|ms|st|prof|approx|ca|eq|fig|u\.[sk])\.)
      | \b[A-HJ-Z]\.(?=[ ][A-Z]\.)                          # initials
      | (?<=[\d)])! | \b[kn]!                               # factorials
      | \w++ | \.{2,}+ | [^.!?\n] | [.!?]++(?=\S)
    )++ [.!?]*+ | [.!?]++
    """,
    re.VERBOSE,
)
_ADDRESSEE = r"(?:@[\w.-]++|<@[!&]?\w++>)[:,]?|[a-z]{3,}+[\d_]\w*+[:,]"
_FILLER = r"""
    lol|lmao|ha(?:ha)++|tbh|ngl|imh?o|btw|um++|uh++|hm++|oh++|ah++|ok(?:ay)?|yeah?|yep|yup|yes|nah
    |nope|and|but|so(?![ ](?:many|much|long|far|that|called)\b)|also|anyway|actually|honestly
    |basically|personally|i[ ]mean|hi|hey|hello|guys|quick[ ]question
"""
# These can open a subject too, as in "right angles" and "no mammal", so they need a pause.
_BEFORE_A_PAUSE = r"""
    no|right|true|well|wait|exactly|agreed|(?:i[ ])?(?:dis)?agree|hang[ ]on|hold[ ]on|sorry|all
    |everyone|question|not[ ](?:really|quite|true)|that['’]?s[ ](?:wrong|not[ ](?:true|right))
    |i[ ]don['’]?t[ ]think[ ]so
"""
_OPENERS = re.compile(
    rf"""(?: (?: {_ADDRESSEE} | (?:{_FILLER})[,.:;!]*+
               | (?:{_BEFORE_A_PAUSE})
                 (?:[,.:;!]++|(?=[ ](?:-[ ]|(?:the|an?|i|we|if|so|but|why)\b))) )
             (?:[ ]++-(?=[ ]))?\s++ )*+""",
    re.VERBOSE | re.IGNORECASE,
)
# Any other adverb may turn the stance round, as "hardly" and "not" do.
_DEGREE = r"""(?:(?:really|actually|honestly|personally|strongly|definitely|totally|fairly|pretty
    |quite|very|almost|still|also|do|just|kinda)[ ])?"""
_STANCE = re.compile(
    rf"""(?: i[ ]{_DEGREE}(?:think|believe|reckon|bet|guess|suspect|feel[ ]like)
           | i(?:['’]?d|[ ]would)[ ](?:say|argue) | i(?:['’]?m|[ ]am)[ ]{_DEGREE}(?:sure|certain)
           | pretty[ ]sure | in[ ]my[ ](?:opinion|view) | my[ ](?:guess|theory|view|point)[ ]is )
        (?:[ ]that(?=[ ](?:the|an?|all|if|we|you|only|every|it|there|they)\b))?
        [ ,:]++(?!(?:so|not|of|about|in|on)\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSERS = re.compile(
    r"(?:,? (?:lol|lmao|haha|tbh|ngl|imh?o|btw|iirc|i think|i guess|[:;]-?[)DP])|(?<!\.)\.){1,4}\Z",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"(?:\b(?:and|but|or|the|because|if)|[,:;(-])\.*\Z")


def sentences(text: str) -> list[str]:
    """The sentences and lines of a text. Together they hold all of it but the white space.

    >>> sentences("No. 0.999... is 1, e.g. by limits\\nright?")
    ['No.', '0.999... is 1, e.g. by limits', 'right?']
    """
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def as_claim(sentence: str) -> str | None:
    """What the sentence states, without the words around it, if that is fit to quote.

    >>> as_claim("Hmm, I think heavier things always fall faster lol")
    'heavier things always fall faster'
    """
    if len(sentence) > 2 * MAX_QUOTE:
        return None
    body = _after(_STANCE, _after(_OPENERS, sentence))
    return _if_fit(_CLOSERS.sub("", body))


def as_question(sentence: str) -> str | None:
    """What the sentence asks, without its greeting, if that is fit to quote."""
    return _if_fit(_after(_OPENERS, sentence))


def _after(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text


def _if_fit(span: str) -> str | None:
    whole = 8 <= len(span) <= MAX_QUOTE and " " in span and not _UNFINISHED.search(span)
    return span if whole and "\n" not in span and quotable(span) is not None else None
