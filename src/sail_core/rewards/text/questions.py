"""Asking, read from the question mark or, where chat leaves that out, from the word order."""

import re

from sail_core.rewards.text.confusion import BAFFLED
from sail_core.rewards.text.prose import any_of, plain

_MARK = re.compile(
    r"""\?
    (?<![$<(\\]\?) (?<!\.[*+]\?)                                # $? <?php (?:x) .*?
    (?! [.:][a-z_]{2} | [b-hj-tv-z]\b | \w{1,30}= )             # x?.id colou?r ?page=2
    (?! (?<=[ ]\?)[ ][^\s?]{1,30}[ ]:[ ][\w"-] )                # a ? b : c
    """,
    re.VERBOSE,
)

_YOU = any_of("you u ya yall")
_ANYONE = any_of("any_?one any_?body any1 ne1 some_?one somebody some1 every_?one everybody")
_PERSON = rf"(?:{_YOU}|{_ANYONE}|{any_of('i we they he she any')})"
_PRONOUN = rf"(?:{_PERSON}|{any_of('it there this that these those')})"
_DETERMINER = any_of("the my your ur our his her")
_SUBJECT = rf"(?:{_PRONOUN}|{_DETERMINER})"
_NOT_A_SUBJECT = any_of(r"not an? \w+ing in on at to of for next behind inside under above very")
_WH = any_of("what wat wut wht who where when why how which")

# "Do it" and "have the rest" are orders, and "were" is also "we're", so these need a person.
_DO = r"(?:do|have|were|am|r|may)(?:[ ]?nt)?\b"
_AUXILIARY = r"(?:is|are|was|does|did|has|can|could|will|would|should|shall|ca|wo|ai)(?:[ ]?nt)?\b"
_VERB = rf"(?:{_AUXILIARY}|{_DO})"

_OPENER = any_of("""
    so and but or then now also ok okay k well oh hey hi hello yo um+ uh+ hm+ lol haha btw yeah yes
    no wait guys all anyway sorry please pls plz
""")
_NAME = r"[\d-]{0,9}+[a-z_]{1,20}+\d\w{0,20}+"

_YES_OR_NO = rf"""
    (?: {_AUXILIARY}[ ]{_PRONOUN}(?<!did[ ]it) | {_DO}[ ]{_PERSON} )
    (?!(?<=[ ]i)[ ]?(?:[.,!]|\Z))                               # but not "so am I"
  | (?<![\d_][ ]){any_of("is are isnt arent can could will would should")}[ ]{_DETERMINER}
  | (?<=\A\.)(?:is|are)[ ](?!{_NOT_A_SUBJECT})\w++[ ]\w         # "is gravity a force"
  | does[ ](?!not?\b|nt\b|too\b)\w | did[ ]{_NAME}
"""

_OPEN_ENDED = rf"""
    {any_of("whats wats wuts whos whose wheres hows whens whys whatcha watcha why")}
    (?![ ](?:more|worse|ever)\b)
  | (?:wh?[au]t|wht|who|where|when|how)[ ](?:{_VERB}|s\b|the[ ](?:hell|heck)[ ]{_VERB})
  | (?:wh?at|how|who|where|which)[ ]
    {any_of("about bout if come so else many much long old often far to in kind time one")}
  | (?<!,[ ])(?:what|who)[ ](?!an?\b|ever\b|{_SUBJECT})
    (?!(?:really|\w+s)[ ](?:\w++[ ]){{0,4}}is\b)\w              # but not "what matters is"
  | (?:wh?at|which|how)[ ](?!an?[ ]|{_SUBJECT})(?:\w++[ ]){{1,3}}?{_VERB}[ ]{_SUBJECT}
  | (?:how|where)[ ](?:i|we)[ ](?:can|should|will)\b
"""

# Chat drops the verb: "where you from", "anyone here", "you sure".
_CLIPPED = rf"""
    (?:wh?[au]t|how|where)[ ](?:{_YOU}|{_ANYONE})[ ](?:all[ ]|guys[ ])?
    (?:\w+ing?|from|at|been|up|think|live|mean)\b(?![ ]is)
  | (?:any[ ]?(?:one|body|1)|ne1)\b(?![ ](?:can|could|would|will|is|who|that)\b)
  | any[ ](?!(?:of|time|way|how|more)\b)(?!(?:\w++[ ]){{1,6}}(?:{_AUXILIARY}|must\b))\w
  | {_YOU}[ ](?:still[ ])?{any_of("there here ok okay alright sure wanna ready around from")}
  | {any_of("wanna got_any care_to sup wass?up wazz?up asl a/s/l wbu hbu wyd")}
  | (?<=,[ ])(?:right|correct)\Z
"""

_CLAUSE = re.compile(
    rf"""[.,!:;\n>]\)?+[ ]{{0,3}}+ (?:(?:{_OPENER}|{_NAME})[ ]{{1,3}}+){{0,4}}+
    (?=[a-dghimnrswuy]) (?:{_YES_OR_NO}|{_OPEN_ENDED}|{_CLIPPED})""",
    re.VERBOSE,
)

# Word orders that ask wherever they stand, for chat that runs on without punctuation.
_RUN_ON = re.compile(
    rf"""[ ](?=w[ahou]|ho|ha|a[rn]|r[ ]|d[io]|c[ao]|is|sh)
    (?: {_WH}[ ](?:{_VERB}[ ]{_PERSON}|(?:about|bout)[ ]{_YOU})
      | (?:wh?at|how|where|why)[ ](?:does|did|is|was)[ ](?:it|that|this|your)\b
      | (?:are|r|do|did|can|could|would|have)[ ]{_YOU}(?![ ](?:can|will|should|are|would)\b)
      | (?:does|did|can|could|has)[ ](?:any[ ]?(?:one|body)|some(?:one|body))\b
      | {
        any_of('''
            is_there_a is_there_any should_i should_we shall_we any_ideas? any_suggestions
            any_thoughts anyone_knows? anybody_knows? anyone_wanna anyone_here whats_up hows
            wanna_chat wondering_if''')
    }
    )""",
    re.VERBOSE,
)


def is_question(text: str) -> bool:
    """Whether the message asks something. A bare "what?" or "huh??" asks nothing.

    >>> is_question("anyone know how tides work"), is_question("see example.org/a?b=1")
    (True, False)
    """
    said = plain(text).replace("？", "?")
    if "?" in said and _MARK.search(said):
        return not BAFFLED.match(said)
    # The stop opens the first clause, and lets the pattern skip ahead from one stop to the next.
    return bool(_CLAUSE.search("." + said) or _RUN_ON.search(said))
