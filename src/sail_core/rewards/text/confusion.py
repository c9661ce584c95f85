"""Not having understood, which provokes replies just as learning does."""

import re

from sail_core.rewards.text.prose import any_of, plain

_PADDING = any_of("""
    wait um+ uh+ er+m? hm+ lol lmao ok okay sorry srry oh like so but now the hell heck dude bro
    what
""")
_GRUNT = any_of("wh?[au]+t+ wha+ hu+h+ hu+ eh+ wtf wth pardon come_again say_what you_what u_wot")

# The whole message: "what?", "wait, huh??", "???". With any more to it, it may be a real question.
BAFFLED = re.compile(
    rf"\W*+(?:{_PADDING}\W*+){{0,3}}{_GRUNT}\W*+(?:(?:{_PADDING}|{_GRUNT})\W*+){{0,4}}\Z"
    rf"|[\s.!]*+(?:{any_of('sorry um+ uh+ er+m? hm+ wait')}[\s.,!]*+)?[?？❓][\s?？❓!.]*+\Z"
)

_VERY = "(?:" + any_of("""
    so still really totally completely very kinda kind_of sort_of a_bit a_little bit little pretty
    quite even just honestly super all now getting more also too
""") + "[ ]){0,3}"  # fmt: skip
_DONT = any_of("do_?nt do_not did_?nt did_not ca_?nt cannot")
_GRASP = any_of("understand follow comprehend")
_GET = f"get[ ]{any_of('it this that you u what why how the_question the_point')}"
_NO_IDEA = any_of("no_idea no_clue not_sure dont_know dunno idk dont_see dont_understand")
_CLAUSE = r"(?:\A|(?<=[.,!?;\n]))[ ]?"

_LOST = re.compile(
    rf"""
      (?:\b(?:i|we)[ ]|{_CLAUSE}) {_VERY}{_DONT}[ ]{_VERY}
      (?: {_GRASP} | {_GET}(?![ ]{any_of("to working work running done right wrong")}) )
      (?<!\Adont[ ]follow)
    | (?:\b{any_of("i_?m i_am we_are i_feel got_me")}[ ]|{_CLAUSE}) {_VERY}
      (?: {any_of("confused puzzled baffled not_following not_getting_it not_understanding")}
        | lost\b(?![ ]{any_of("my the a an his her our it all in without connection")}) )
    | \b(?: {any_of("you_lost_me youve_lost_me u_lost_me wdym over_my_head confuses_me")}
          | wh?at[ ]{any_of("do_you do_u dyou you u does_that does_this does_it is_that")}
            [ ](?:even[ ]|supposed[ ]to[ ])?mean\b(?![ ](?:is|to|for|if|when)\b)
            (?<!know[ ]what[ ]you[ ]mean)(?<!see[ ]what[ ]you[ ]mean)(?<!get[ ]what[ ]you[ ]mean)
          | wh?at[ ](?:are|r)[ ](?:you|u)[ ](?:even[ ])?{
        any_of("talking_about on_about asking saying")
    }
          | {_NO_IDEA}[ ](?:i[ ]{any_of("understand follow get")}|what[ ]{
        any_of(
            "you_mean u_mean that_means this_means youre_asking you_are_asking youre_saying"
            " youre_talking you_are_talking is_going_on"
        )
    })
          | {_NO_IDEA}[ ]whats[ ]going[ ]on
          | {any_of("this_is thats that_is its that_was")}[ ]{_VERY}confusing
          | (?:makes[ ](?:no|zero)|does[ ]?nt[ ]make(?:[ ]any)?)[ ]sense(?:[ ]to[ ]me|\W{{0,9}}\Z)
      )
    """,
    re.VERBOSE,
)


def is_confused(text: str) -> bool:
    """Whether the message says that its author has not understood.

    >>> is_confused("huh??"), is_confused("i don't get it"), is_confused("what is entropy?")
    (True, True, False)
    """
    said = plain(text)
    return bool(BAFFLED.match(said) or _LOST.search(said))
