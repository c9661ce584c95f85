"""Giving a reason, read from the words that tie one statement to another.

Each cue is worth points, once. None names a subject, length is not among them, and they add up
only within a sentence, so that neither padding nor repetition earns anything.
"""

import re

from sail_core.rewards.text.content import terms
from sail_core.rewards.text.prose import any_of, plain
from sail_core.rewards.text.questions import is_question
from sail_core.rewards.text.vocabulary import NUMERALS

_ENOUGH = 4
_ASKING = -4
_FEWEST_WORDS = 3

# A reason needs a word of its own besides these.
_ARGUMENT_TERMS = terms("reason reasoning explain evidence proof imply consequently due result")

_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\d|\.))++[.!?]*+")
_TOKEN = re.compile(r"[^\W_]++|,")

_SUBJECT = any_of(r"""
    we you youre youd u it its itll that thats this they theyre there theres he she the an? if each
    every all both only no one then when more less \d+ [b-hj-z]
""")
_NUMBER = any_of(" ".join([r"\d+", *NUMERALS]))
_YIELDS = any_of("got gets? gives? gave equals? equaled leaves makes becomes")

# "So" draws a consequence unless it opens the sentence, says how much, or leads into small talk.
_BEFORE_A_DEGREE = ("is", "are", "was", "were", "be", "been", "its", "im", "am", "not", "think")
_AFTER_A_CLAUSE = r"(?<=.{11} )" + "".join(f"(?<! {word} )" for word in _BEFORE_A_DEGREE)
_NOT_A_RESULT = any_of("""
    i im ill id ive we were my lets what how who do does are is should can shall see please just
    many long good bad cool nice cute funny happy glad sorry tired true hard easy
""")

# Turns of phrase that borrow a reasoning word and do no reasoning.
_IDIOM = re.compile(
    " "
    + any_of(r"""
        since_(?:last|yesterday|then|forever|ages|this_morning|i_was|we_last|\w+day|\d{4})
        ever_since so_(?:anyways?|yeah|yea|far|much) by_all_means cant_wait (?:cant|not)_believe
        (?:not_sure|wonder|wondering|ask|asked|sorry|idk|me_know|dont_know)_if
        if_(?:you_want|you_like|you_know_what|that_makes_sense|anyone|anybody|im_honest|you_ask_me)
        if_(?:i_remember|i_recall|you_dont_mind|thats_ok|thats_okay|you_ever) when_i
        because_i_said_so since_\w{4,}(?=_(?:and\b|but\b|,|$)) (?:what|of)_(?:this|that|it)_means
        wrong_with (?:an?|my|our|your)_(?:\w+_)?test (?:i|we)_have_an? a_(?:lot|bit|really|very)
    """)
)

_CAUSE = any_of(rf"""
    because becuase becasue beacuse becouse bec?uz bcuz bcos bcz b_c cuz coz since therefore thus
    hence otherwise consequently due_to (?:thats|that_is|which_is|this_is)_why so_that in_order
    as_a_result given_that reason(?:ing)?_(?:is|was|being) the_reason (?:which|that|this)_means
    causes caused_by causing leads_to results_in which_makes explains_why implies
    (?:cause|bc)_(?:i|im|of|{_SUBJECT}) cos_(?:i|it|its|they|the|we|you)
    as_(?:it|its|they|theyre|that|thats|there|theres)
""")

_POINTS = {
    # Words that tie two statements together, or weigh one as evidence.
    _CAUSE: 7,
    rf"{_AFTER_A_CLAUSE}so (?:, )?(?:{_SUBJECT}(?<!so we)|(?!{_NOT_A_RESULT})\w+ \w)": 4,
    rf"{_AFTER_A_CLAUSE}so (?:, )?(?:i|we)\b": 2,
    r"the (?:more|less|\w+er) (?:\w+ ){1,8}(?:, )?the (?:more|less|(?!other|number)\w+er)\b": 4,
    any_of(r"""
        which_(?:creates|produces|forces|lets|stops|(?:in|de)creases|reduces|raises|lowers)
        (?:happens|occurs)_when more_\w+_means so_we_(?:must|need|have_to|know|get|cant)
    """): 4,
    any_of("if unless whenever as_long_as suppose assuming in_case regardless without"): 2,
    r"(?:if|unless|when) (?:\w+ ){2,14}(?:, \w|then |(?:it|its|they|you|we|that) )": 2,
    any_of("means meaning makes_(?:it|them|the) depends prevents allows gives that_way"): 2,
    # Showing one's working: "times four and got 12".
    rf"(?:and|then|so|which|that) (?:\w+ )?{_YIELDS} (?:me |you |us )?{_NUMBER}": 5,
    any_of(r"to_(?:see|check|make|get|find|know|be_sure|show|keep) by_\w{3,}ing"): 2,
    any_of(r"""
        (?:dis)?prov(?:e[sdn]?|ing) proof confirm\w* verif\w+ test\w* contradict\w* assum\w+
        evidence falsif\w+ (?:in)?valid\w* false wrong logic\w* violat\w+ says according_to
        for_example for_instance (?:doesnt|does_not|didnt|never)_(?:say|state|specify|mention|tell)
        matters? (?:ir)?relevant (?:un)?necessar\w+ rules?_out shows_(?:that|us|how|the|it)
    """): 3,
    # The manner of arguing: what may, must or cannot be, and of which things.
    any_of("could couldnt would wouldnt can cant cannot might may will wont"): 1,
    any_of("must ha(?:ve|s)_to needs? should shouldnt"): 1,
    any_of("not isnt arent doesnt dont wouldnt wont cant cannot nothing neither"): 2,
    any_of("all only any every each both either always never anything"): 1,
    any_of("but though although whereas however instead rather"): 1,
    any_of("same different than equals? opposite other"): 1,
    any_of("(?:is|are|has|have|be|its|theres|was)_(?:an?|not_an?|already|only|still)"): 2,
    any_of("rules? statement theory hypothesis claim true (?:im)?possible exceptions?"): 2,
    r"(?:\d+|[b-hj-z]) " + any_of("is isnt has does doesnt could would can cant will must"): 2,
    # Talk about oneself, and small talk.
    any_of("i im ive ill my me"): -1,
    any_of("""
        lol lmao (?:ha){2,}h? hi hey hello bye thanks thank thx anyways? btw guys omg wow dude sorry
        please nice cool great awesome fun love lovely glad hope honestly today tonight tomorrow
        yesterday weekend last_(?:night|week) morning agreed?
    """): -2,
}  # fmt: skip
_CUES = [(re.compile(f" (?:{cue})"), worth) for cue, worth in _POINTS.items()]


def explains(text: str) -> bool:
    """Whether the message gives a reason, a consequence, evidence or its working, right or wrong.

    >>> explains("ice floats because it is less dense"), explains("because because because")
    (True, False)
    """
    sentences = dict.fromkeys(_SENTENCE.findall(plain(text)))
    return any(map(_argues, sentences))


def _argues(sentence: str) -> bool:
    tokens = _TOKEN.findall(sentence)
    if len(set(tokens)) < _FEWEST_WORDS:
        return False
    said = _IDIOM.sub(" ", f" {' '.join(tokens)} ")
    points = sum(worth for cue, worth in _CUES if cue.search(said))
    if points >= _ENOUGH and is_question(sentence):
        points += _ASKING
    return points >= _ENOUGH and bool(terms(sentence) - _ARGUMENT_TERMS)
