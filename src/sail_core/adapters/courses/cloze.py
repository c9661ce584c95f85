"""Finds where to cut a statement, so that its start asks for its end.

Every cut is a guess from word order and endings. They are tried from the surest to the loosest.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sail_core.adapters.courses import words as w
from sail_core.rewards.relations import sketch

_TOKEN = re.compile(r"(?:`[^`]+`|\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|“[^“”]*”|\"[^\"]*\"|\S)+")
_DASHES = frozenset({"-", "--", "–", "—", "::"})
_RELATIONS = frozenset(
    {"=", "≈", "≡", "∝", "→", "->", "-->", "=>", "⇒", "⇌", "⟶", r"\to", r"\approx"}
)
_ASIDES = frozenset(
    {"which", "so", "but", "while", "whereas", "although", "e.g", "i.e", "eg", "ie"}
)
_NAMING = frozenset({"called", "termed", "named"})
_OPERATOR = re.compile(r"[`*^/+=\\\d]")
_VERB_ENDING = re.compile(r"(?:[lf]ies|[iy][sz]es|[^o]ens)$")
_FIGURE = re.compile(r"[~≈$£€-]?\d")
_OPENERS = w.PREPOSITIONS | w.DETERMINERS
_FUNCTION_WORDS = _OPENERS | w.SUBORDINATORS | {"and", "or", "but"}
_NEW_CLAUSE = w.SUBORDINATORS | {"and", "but", "how", "what", "it"}
_LONG = 9
"""More words than this are hard to give from memory, unless they are a definition."""
_LEAD_IN = 4
"""How many words after the verb a cue may give away, short of leaving only a trifle to recall."""


class Cloze(NamedTuple):
    subject: str
    predicate: str
    object: str


def labelled(text: str) -> Cloze | None:
    """A line such as "term: meaning", "term - meaning" or "Why? Because", cut at its mark."""
    tokens = _tokens(text)
    for at, token in enumerate(tokens[:-1]):
        if token in _RELATIONS:
            break
        if token[-1] in ":?" or token in _DASHES:
            label = " ".join(tokens[: at + (token not in _DASHES)]).rstrip(":? ")
            rest = tokens[at + 1 + (tokens[at + 1] == "A:") :]
            is_sum = token == "-" and not _RELATIONS.isdisjoint(rest[:3]) and len(label) < 4
            is_aside = token in _DASHES and at > 3 and _verb(tokens[:at]) is not None
            if label and rest and not (is_sum or is_aside):
                return Cloze(label, "?" if token[-1] == "?" else ":", _answer(rest))
    return None


def statement(text: str, stressed: Sequence[str] = ()) -> Cloze | None:
    """A sentence or a formula, cut before what it says. `stressed` is what stood in bold."""
    tokens = _tokens(text)
    return _first_fair(tokens, _sure_cuts(tokens, stressed))


def fragment(text: str) -> Cloze | None:
    """Any words of some length, cut before their last phrase."""
    tokens = _tokens(text)
    clause = tokens[: _clause_end(tokens, 2)]
    after_joins = [at for at in range(len(clause) - 1, 1, -1) if _joins(clause, at)]
    aside = [len(clause)] if "".join(tokens[len(clause) :]).startswith("(") else []
    last_word = [len(clause) - 1] if len(clause) > 3 else []
    return _first_fair(tokens, iter([*after_joins, *aside, *last_word]))


def opens_with_verb(text: str, subject: str) -> bool:
    """Whether its subject is left out, as in "Produces two cells" or "Found in the stroma"."""
    first, second, *_ = (*map(_bare, text.split()), "", "")
    takes_object = second in _OPENERS
    inflected = _is_participle(first) or (
        _is_listed(first) and _ends_in_s(first) != _ends_in_s(subject) and first != "use"
    )
    is_subject = second in w.AUXILIARIES or second == "of"
    return first in w.AUXILIARIES - {"do", "don't"} or (
        inflected and not is_subject and (takes_object or _verb(text.split()) is None)
    )


def _tokens(text: str) -> list[str]:
    """The words, with anything in brackets, quotes or backticks as one."""
    text = re.sub(r"(?<=\w)—(?=\w)", " — ", text)
    if not re.search(r"[`=]=| =|= |`", text):
        text = re.sub(r"^([^\s=]+)=", r"\1 = ", text)
    return _TOKEN.findall(text)


def _sure_cuts(tokens: list[str], stressed: Sequence[str]) -> Iterator[int]:
    bare = [*map(_bare, tokens)]
    verb = _verb(tokens)
    for at, token in enumerate(tokens[1:-1], 1):
        if token in _RELATIONS and (verb is None or at <= verb + 4 or len(tokens) - at < 6):
            yield at + 1
    for at in range(2, len(tokens)):
        if any(" ".join(tokens[at:]).startswith(each) for each in stressed) and at > (verb or 1):
            yield at
        if bare[at - 1] in _NAMING or bare[at - 2 : at] == ["known", "as"]:
            yield at
    if verb is None:
        return
    start, end = _complement(bare, verb), _clause_end(tokens, verb + 2)
    for at in range(start + 1, min(end + 1, len(tokens) - 2)):
        turns = bare[at] == "because" or (bare[at] == "when" and at - start <= _LEAD_IN)
        if turns and len(tokens) - at <= _LONG + 1:
            yield at + 1 + (bare[at + 1] == "of")
        # Of two things that it says, we ask for the second: "sorts in place and returns None".
        alike = _ends_in_s(bare[at + 1]) == _ends_in_s(bare[verb])
        is_past = _is_participle(bare[verb]) and _is_participle(bare[at + 1])
        if bare[at] in ("and", "but") and (is_past or (alike and _is_listed(bare[at + 1]))):
            yield _complement(bare, at + 1)
    later = [at for at in range(start + 1, end) if _joins(tokens, at)]
    if later and _FIGURE.match(tokens[later[-1]]) and end - later[-1] <= 3:
        yield later[-1]
    near = later and later[-1] - start <= _LEAD_IN
    if near and bare[later[-1] - 1] == "to" and "from" not in bare and end - later[-1] > 1:
        yield later[-1]
    defines = bare[start - 1] in ("is", "are", "means") and bare[start:][:1] in (
        ["a"],
        ["an"],
        ["the"],
    )
    if end - start > (2 * _LONG if defines else _LONG):
        # A last word or two can be guessed from all the others, so a longer answer is better.
        yield from (at for at in later if 3 <= end - at <= _LONG)
        yield from (at for at in reversed(later) if _LONG < end - at <= 2 * _LONG)
        yield from (at for at in later if end - at == 2)
    yield from (start, verb + 1)


def _first_fair(tokens: list[str], cuts: Iterator[int]) -> Cloze | None:
    """The first cut whose answer says something that its cue does not."""
    for at in cuts:
        if not 2 <= at < len(tokens):
            continue
        cue, answer = " ".join(tokens[:at]), _answer(tokens[at:])
        is_formula = tokens[at - 1] in _RELATIONS or _OPERATOR.search(answer)
        if is_formula or {*sketch(answer).gist.terms} - {*sketch(cue).gist.terms}:
            verb = _verb(tokens[: at + 1]) or at - 1
            return Cloze(" ".join(tokens[:verb]), " ".join(tokens[verb:at]), answer)
    return None


def _answer(tokens: list[str]) -> str:
    answer = " ".join(tokens[: _clause_end(tokens, 1)]).rstrip(".,;: ")
    answer = re.sub(r"(?<=[a-z]{3})!+$", "", answer)
    return answer[1:-1] if re.fullmatch(r"\([^()]*\)", answer) else answer


def _clause_end(tokens: list[str], start: int) -> int:
    """Where the clause ends, or an aside begins, from `start` on."""
    for at in range(start, len(tokens)):
        before, word = tokens[at - 1], _bare(tokens[at])
        worded = before[-1].isalpha() and len(before) > 2 and not _RELATIONS.intersection(tokens)
        if (
            before[-1] == ";"
            or (before[-1] == "." and len(before) > 4 and tokens[at][0].isupper())
            or (before[-1] == "," and (word in _ASIDES or word == "not" or word.endswith("ing")))
            or (word in ("e.g", "i.e", "whereas", "because") and at > 1)
            or (tokens[at] in _DASHES and (worded or tokens[at] != "-"))
            or (worded and at == len(tokens) - 1 and tokens[at].startswith("("))
        ):
            return at
    return len(tokens)


def _joins(tokens: list[str], at: int) -> bool:
    """Whether a phrase starts here, after a word such as "in" or "when"."""
    before, word = _bare(tokens[at - 1]), _bare(tokens[at])
    return before in (w.PREPOSITIONS | w.SUBORDINATORS) and word not in w.PREPOSITIONS


def _verb(tokens: list[str]) -> int | None:
    """Where the main verb is: the first word that is surely one, or else the likeliest."""
    bare, start = [*map(_bare, tokens)], 1
    if bare and bare[0] in w.SUBORDINATORS | w.PREPOSITIONS:
        start = next((at + 2 for at, token in enumerate(tokens[:-2]) if token[-1] == ","), 1)
    odds: dict[int, int] = {}
    for at in range(start, len(tokens) - 1):
        if tokens[at - 1][-1] == ";" or (odds and bare[at] in _NEW_CLAUSE):
            break
        if tokens[at][0].islower() and (score := _verbness(*bare[at - 1 : at + 2])):
            odds[at] = score
    best = max(odds, key=odds.__getitem__, default=None)
    # In "demand curves slope downward" either of two words could be it. The later cut is safe.
    return best + 1 if best and odds[best] == 1 == odds.get(best + 1) else best


def _verbness(before: str, word: str, after: str) -> int:
    """From 0 for a word that cannot be the main verb here, to 3 for one that surely is."""
    if before in ("that", "which", "who", "to"):
        return 0
    if word in w.AUXILIARIES:
        return 3
    is_noun = before in _FUNCTION_WORDS - w.PRONOUNS - {"both", "all"} and before != "a"
    if is_noun or before.endswith("'s") or word in _FUNCTION_WORDS or not word.isalpha():
        return 0
    if after in w.AUXILIARIES or (after == "of" and not word.startswith("consist")):
        return 0
    introduces = after in w.DETERMINERS or bool(_FIGURE.match(after))
    if _is_participle(word):
        return 3 if introduces else 1 if before.endswith("ly") or after == "by" else 2
    plural = _ends_in_s(before) or before in ("they", "we", "you", "people", "bacteria", "data")
    adverb = before in w.ADVERBS or before.endswith("ly")
    if word in w.ADVERBS or word.endswith(("ly", "ing")):
        return 0
    if _is_listed(word):
        agrees = adverb or _ends_in_s(word) or plural or before.endswith("a")
        return (3 if introduces or after in w.PREPOSITIONS else 2) if agrees else introduces
    if _ends_in_s(word):
        return 2 if introduces or _VERB_ENDING.search(word) else not _is_listed(after)
    return (1 + introduces) * (plural or adverb)


def _complement(bare: list[str], verb: int) -> int:
    """Where the words after a verb's own helpers begin: "is found in", "does not depend on"."""
    at, needs_verb = verb + 1, bare[verb] in w.AUXILIARIES - {"is", "are", "was", "were"}
    needs_verb &= not bare[verb].startswith(("ha", "is", "are", "was", "were"))
    while at < len(bare) - 1:
        word, after = bare[at], bare[at + 1]
        if word in w.ADVERBS - {"both", "all", "first"} or word.endswith("ly"):
            needs_verb &= word != "be"
        elif needs_verb or (word == "to" and after in w.VERBS):
            needs_verb = word == "to"
        elif after in ("general", "fact", "practice", "turn") and word == "in":
            at += 1
        elif not (
            word in w.PREPOSITIONS | {"that", "when", "where", "if", "because"}
            or (bare[verb] in w.AUXILIARIES and _is_participle(word) and after in _OPENERS)
        ):
            break
        at += 1
    return at


def _bare(token: str) -> str:
    return token.strip(".,;:!?").lower().replace("’", "'")


def _ends_in_s(word: str) -> bool:
    return len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))


def _is_participle(word: str) -> bool:
    return word in w.IRREGULAR or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def _is_listed(word: str) -> bool:
    forms = word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)
    return not w.VERBS.isdisjoint(forms)
