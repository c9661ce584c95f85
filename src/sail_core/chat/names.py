"""Finds people's names in a text, so that the bot singles nobody out."""

import re
from collections.abc import Iterable, Iterator, Set

from sail_core.chat.given_names import ALSO_WORDS, GIVEN_NAMES

NOBODY = "[name]"

_WORD = re.compile(r"[^\W_]+(?:[_.-][^\W_]+)*")
_MENTION = re.compile(r"<[@!][^<>\s]*>|[@＠][\w.:-]*\w")
_TITLE = re.compile(
    r"\b(?:(?i:mr|mrs|mx|dr|prof)\.?|Ms\.?|Miss|Professor|(?:ms|miss)(?= \w+ said)) (\w[\w-]+)"
)
_SPEAKS = (
    r"said|says|told|thinks|thought|meant|means by|explained|wrote|mentioned|asked|reckons|put"
    r"|(?:is|was) (?:right|wrong|saying)|['’]s (?:answer|point|idea|explanation|message|working)"
)
_SPOKEN_TO = r"ask|asked|thanks|thx|sorry|hey|hi|agree with|according to"
_SPOKEN_OF = re.compile(rf"\b(\w+) ?(?:{_SPEAKS})\b|\b(?i:{_SPOKEN_TO}) (\w+)")
_QUOTED = re.compile(rf"\b(?i:what|like|as|how|why|when) (\w+) ?(?:{_SPEAKS})\b")
_ADDRESSED = re.compile(r"\A(?:(?i:no|yes|yeah|but|ok|so),? )?(\w+)[,:]|, (\w+)\W*\Z")
_MONARCH = re.compile(r" (?i:[ivx]{2,4}|the (?:great|\w+(?:st|nd|rd|th)))\b| [IVX]\b(?! [a-z]+ )")
_SURNAME = re.compile(r" [A-Z][a-z]+(?:-[A-Z][a-z]+)?")
# A display name may be, or start with, a word that says nothing of who is meant.
_NOT_NAMES = frozenset(
    re.findall(
        r"\w+",
        "the and not you one all any who why she they this that someone somebody everyone "
        "people student teacher",
    )
)


def names_of(authors: Iterable[str]) -> frozenset[str]:
    """The words by which others might refer to these people.

    They are in lower case, but for those that may be plain words too, such as "Will" or "Green".
    """
    names: set[str] = set()
    for author in authors:
        handle = re.split(r"[:@#]", author.casefold().lstrip("@"))[0]
        names.update(GIVEN_NAMES.intersection(re.findall(r"[^\W\d_]+", handle)))
        for at, word in enumerate(_WORD.findall(handle)):
            # A name such as "A" or "42" cannot be told from a symbol.
            if len(word) > 2 and not word.isdigit() and word not in _NOT_NAMES:
                names.add(word.capitalize() if at or word in ALSO_WORDS else word)
    return frozenset(names)


def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def names_anyone(text: str, people: Set[str], studied: Set[str] = frozenset()) -> bool:
    """Whether a text speaks to or of someone present. Those who are `studied` do not count.

    A first name is not enough by itself, since "George shoots Lennie" is a claim about a novel.
    """
    words = words_of(text)
    if _MENTION.search(text) or not people.isdisjoint([*words, *_WORD.findall(text)]):
        return True
    if (title := _TITLE.search(text)) and words_of(title[1]).isdisjoint(studied):
        return True
    given = {word for word in words - studied if word in GIVEN_NAMES or word.title() in people}
    return bool(given) and any(text[a:b].casefold() in given for a, b in _in_a_persons_place(text))


def unnamed(text: str, people: Set[str], studied: Set[str] = frozenset()) -> str:
    """The text with whatever may be a name replaced, unless it is among the `studied` words."""
    text = _MENTION.sub(NOBODY, text)
    text = _TITLE.sub(lambda m: NOBODY if words_of(m[1]).isdisjoint(studied) else m[0], text)
    placed = {text[a:b] for a, b in _spans(_SPOKEN_OF, text) if text[a].isupper() and a > 0}
    placed |= {text[a:b] for a, b in _spans(_QUOTED, text)}
    placed |= {text[a:b] for a, b in _in_a_persons_place(text) if text[a:b].title() in people}
    kept, done = [], 0
    for word in _WORD.finditer(text):
        name, end = word[0].casefold(), word.end()
        is_surname = name.title() in people and name not in ALSO_WORDS
        is_placed = word[0] in placed and len(name) > 2 and name not in _NOT_NAMES
        likely = (name in GIVEN_NAMES or is_surname or is_placed) and name not in studied
        is_name = name in people or word[0] in people or (likely and not _MONARCH.match(text, end))
        if is_name and word.start() >= done:
            surname = _SURNAME.match(text, end)
            kept += [text[done : word.start()], NOBODY]
            done = surname.end() if surname else end
    return "".join([*kept, text[done:]])


def _in_a_persons_place(text: str) -> Iterator[tuple[int, int]]:
    yield from _spans(_SPOKEN_OF, text)
    yield from _spans(_ADDRESSED, text)


def _spans(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    return (found.span(found.lastindex or 0) for found in pattern.finditer(text))
