"""Finds, in English chat, what can be quoted back to a room: claims, questions and facts.

A missed claim only delays a turn, while a bad quotation makes the bot look foolish, so every
rule here leans towards finding nothing.
"""

import re
from itertools import pairwise

from sail_core.chat.course import Fact
from sail_core.rewards import grammar
from sail_core.rewards.text import is_question, terms
from sail_core.rewards.text.content import has_content

_MAX_MESSAGE = 600
_MAX_SENTENCE = 200

# Code, paths, addresses, mentions, commands and pasted output.
_NOT_PROSE = re.compile(
    r"[`{}\[\]|\\@#$~_]|<\S|://|::|\(\)|(?:^|\s)(?:--?|[/!])[A-Za-z]|[A-Za-z]{2}[./][A-Za-z]"
    r"|\bsudo\b"
)
_ASIDE = re.compile(r"\S+: |>")  # To one person, or in someone else's words.
_SENTENCE_END = re.compile(r" (?<=[.!?] ) *(?=[^a-z]|[a-z]+ )|\.\.+|\n")
_WORD = re.compile(r"[\w']+")
_OPENER = re.compile(
    r"(?:(?:and|but|so|ok|okay|oh|ah|hm+|um+|yes|yeah|yep|nope|nah|also|actually|honestly"
    r"|basically|then|anyway|i mean|i agree|i disagree"
    # These can open a subject too, as in "right angles" and "no mammal".
    r"|(?:no|right|true|well|wait|exactly|agreed)(?=[,.:;]| (?:-|(?:the|i|we|if|so|but)\b)))"
    r"\b(?!-\w)[\s,.:;-]*)*",
    re.I,
)
# Any other adverb may turn the stance round, as "hardly" and "not" do.
_DEGREE = (
    r"(?:(?:really|actually|honestly|personally|strongly|definitely|totally|absolutely|fairly"
    r"|pretty|quite|very|almost|still|also|do|just) )?"
)
_STANCE = re.compile(
    rf"(?:(?:i|we) {_DEGREE}(?:think|believe|reckon|bet|guess|suspect|feel like)"
    rf"|i(?:'d| would) (?:say|argue)|i(?:'?m| am) {_DEGREE}(?:sure|certain|convinced)"
    r"|pretty sure|imh?o|in my (?:opinion|view)|my (?:guess|theory|view|point) is)"
    r"(?: that(?= (?!is|was|means|would|will)))?[\s,:]+",
    re.I,
)
_VOCATIVE = re.compile(r"\S{3,}[,;] |[a-z]{3,}\d+ ", re.I)
# About how the group should proceed, and not about its subject.
_PROCEDURE = re.compile(
    r"\bwe\b.{0,30}?\b(?:agree\w*|decide|discuss\w*|submit|vote|hurry|wait|come (?:up|to))\b", re.I
)
# What a source says can be looked up, so it is a position only when something is drawn from it.
_CITATION = re.compile(
    r"^(?:the )?(?:rules?|task|instructions?|question|(?:text)?book|slides?|docs) (?:\w+ ){0,2}?"
    r"(?:\w+n['’]t )?(?:is|says?|said|states?|asks?|mentions?)\b|[\"“][^\"”]{25}",
    re.I,
)
_OBLIGATION = re.compile(r"\b(?:need|should|shouldn'?t|must|have to|can'?t|cannot|can only)\b")


def claim(text: str) -> tuple[str, int] | None:
    """The clearest whole, contestable statement in a message, and its strength from 1 to 5.

    >>> claim("Hmm, I think heavier things always fall faster.")
    ('heavier things always fall faster', 4)
    >>> claim("I had to reboot my laptop twice") is None
    True
    """
    if not 18 <= len(text) <= _MAX_MESSAGE or text.count(" ") < 3 or _ASIDE.match(text):
        return None
    best = None
    for sentence in _SENTENCE_END.split(text):
        found = _claim(_without_opener(sentence)) if sentence.count(" ") >= 3 else None
        if found and (best is None or found[1] > best[1]):
            best = found
    return best if best and not _NOT_PROSE.search(text) else None


def _without_opener(sentence: str) -> str:
    sentence = sentence.strip()
    opener = _OPENER.match(sentence)
    return sentence[opener.end() :] if opener else sentence


def _tokens(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower().replace("’", "'"))


def _claim(sentence: str) -> tuple[str, int] | None:
    stance = _STANCE.match(sentence.replace("’", "'"))
    body = sentence[stance.end() if stance else 0 :].rstrip(" .!")
    words = _tokens(body)
    if not (
        4 <= len(words) <= 36
        and grammar.PERSONAL.isdisjoint(words)
        and grammar.CHATTER.isdisjoint(words)
        and len(body) <= _MAX_SENTENCE
        and _is_whole(body, words)
    ):
        return None
    general = not grammar.GENERAL.isdisjoint(words)
    reasoned = not grammar.REASONS.isdisjoint(words)
    argued = bool(stance) or reasoned
    if words[0] == "so":  # As in "I think so too".
        return None
    if not (argued or grammar.SITUATED.isdisjoint(words)):
        return None
    if not _has_clause(body, words, argued=argued, framed=bool(stance)):
        return None
    if ("we" in words and _PROCEDURE.search(body)) or (not reasoned and _CITATION.search(body)):
        return None
    if not argued and words[-1] in {"too", "though"}:
        return None  # It adds to another message, and says little without it.
    if not has_content(body, 2 if stance or general else 3):
        return None
    return body, 1 + 2 * bool(stance) + general + reasoned


def _is_whole(body: str, words: list[str]) -> bool:
    """It does not trail off, ask, shout, or leave a bracket or a quotation open."""
    return (
        (body[-1].isalnum() or body[-1] in '%)"”')
        and words[-1] not in {"and", "but", "or", "the", "because", "so", "if", "that", "then"}
        and "?" not in body
        and not body.isupper()
        and body.count("(") == body.count(")")
        and body.count('"') % 2 == 0
    )


def _has_clause(body: str, words: list[str], *, argued: bool, framed: bool) -> bool:
    """It opens with a subject that needs no context, followed by a verb that states something."""
    while len(words) > 1 and words[0] in grammar.ADVERBS:
        words = words[1:]
    if len(words) < 2:
        return False
    first = words[0]
    if first in {"if", "when", "since", "unless"}:
        verbs = sum(
            (word in grammar.AUXILIARIES or word in grammar.VERBS) and before != "to"
            for before, word in pairwise(words[1:])
        )
        two_clauses = verbs >= 2 and (first == "if" or "," in body)
        return two_clauses and len(words) >= 8 and words[1] not in grammar.POINTERS
    if first == "we":
        vague = any(word in {"it", "that", "this", "them"} for word in words[3:5])
        return len(words) >= 5 and not vague and bool(_OBLIGATION.search(" ".join(words[1:4])))
    if first in grammar.POINTERS:
        return framed and first != "there" and len(terms(body)) >= 5
    if first in grammar.NOT_SUBJECTS or _VOCATIVE.match(body):
        return False
    if first == "the" and words[1] in {"first", "second", "last", "latter", "former", "same"}:
        return argued and _has_clause(body, words[2:], argued=argued, framed=framed)
    if first == "no" and words[1] in {"way", "need", "problem", "worries", "idea", "clue"}:
        return False
    for index, (before, word, after) in enumerate(
        zip(words[:8], words[1:], words[2:], strict=False)
    ):
        if word in {"to", "because", "if"} or (index < 2 and word in {"it", "it's", "they", "we"}):
            return False  # What came before was a fragment, a name or an aside.
        if word in grammar.AUXILIARIES:
            ongoing = word in grammar.COPULAS and after.endswith("ing")
            finished = word in {"has", "have"} and after.endswith(("ed", "been", "just"))
            return framed or not (ongoing or finished)  # Either one reports news.
        if before in {"the", "a", "an", "of"}:
            continue
        agrees = word.endswith("s") or before.endswith("s") or before in grammar.GENERAL
        if (word in grammar.VERBS and (agrees or argued)) or (argued and word in grammar.PAST):
            return True
        if index and before in {"always", "never", "only", "usually"} and words[index - 1] != "the":
            return True
        # A verb that is not listed still shows by its ending and by what follows it.
        inflected = word.endswith(("s", "ed") if framed else "s") and len(word) > 4
        if inflected and (framed or after in grammar.DETERMINERS):
            return True
    return False


_ADDRESS = re.compile(
    r"(?:(?:hi|hello|hey|ok|so|quick question|question)(?: (?:all|guys|folks|everyone|there))?"
    r"\b[\s,.!:]*)*",
    re.I,
)


def open_question(text: str) -> str | None:
    """A message that is one question, with enough in it to be understood on its own."""
    question = _ADDRESS.sub("", text.strip(), count=1)
    if len(question) > _MAX_SENTENCE or _ASIDE.match(question) or _NOT_PROSE.search(question):
        return None
    words = _tokens(question)
    leans = {"it", "that", "this", "those", "them", "you", "your", "u", "he", "she"} & {*words[:5]}
    if not _SENTENCE_END.search(question):  # No earlier sentence says what these point to.
        leans |= {"that", "this", "those", "these"} & {*words[-3:]}
    if len(words) < 5 or leans or _VOCATIVE.match(question) or len(terms(question)) < 3:
        return None
    if words[-1] in {"then", "right"}:  # It only checks what has just been settled.
        return None
    return question if grammar.CHATTER.isdisjoint(words) and is_question(question) else None


_CONTESTS = re.compile(
    r"^(?:no|nope|nah|but|wait|actually)\b|n['’]t\b|\b(?:disagree|however|instead|unless|except"
    r"|wrong|false|not|never|cannot|doesnt|isnt|dont|rather|though|what if|counterexample"
    r"|fails?)\b",
    re.I,
)


def contests(text: str) -> bool:
    """Whether a message objects, denies, or raises an exception."""
    return bool(_CONTESTS.search(text))


_PREDICATE = re.compile(
    r" (is not|are not|isn['’]t|aren['’]t|is|are|was|were|(?:(?:do|does)(?: not|n['’]t) )?(?:equal"
    r"|mean|cause|produce|contain|need|require|use|release|absorb|store|convert|make|prevent|reduce"
    r"|increase|measure|take|come(?=s? from)|depend(?=s? on)|happen|occur|boil|freeze)s?) ",
    re.I,
)
_CLAUSE_END = re.compile(
    r"[,:](?!\d)|[;(]| - | (?:because|since|but|so|which|while|whereas)\b", re.I
)
_NEGATION = re.compile(r" not\b|n['’]t\b", re.I)
_UNSURE = grammar.MODALS | {"maybe", "probably", "perhaps", "if", "when", "unless", "we", "that"}


def facts(statement: str) -> list[Fact]:
    """The fact in a claim of the plain form subject, predicate, object. Hedged ones state none."""
    clause = _CLAUSE_END.split(statement, maxsplit=1)[0].strip()
    found = _PREDICATE.search(clause)
    if found is None or len(clause) > _MAX_SENTENCE or not _UNSURE.isdisjoint(_tokens(clause)):
        return []
    subject, rest = clause[: found.start()], clause[found.end() :]
    words = _tokens(subject)
    if not 0 < len(words) <= 6 or not grammar.AUXILIARIES.isdisjoint(words):
        return []
    if words[-1] in grammar.GENERAL | {"just", "also", "really", "actually", "to"}:
        return []
    known = terms(subject)
    if not any(len(term) > 2 for term in known) or not 0 < len(terms(rest) - known) <= 5:
        return []
    negated = bool(_NEGATION.search(found[1]))
    return [Fact(subject=subject, predicate=found[1], object=rest, negated=negated, confidence=0.8)]
