"""Makes key points of the lines under a heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sail_core.adapters.courses import cloze, words
from sail_core.adapters.courses.cloze import Cloze
from sail_core.adapters.courses.inline import bold, plain
from sail_core.adapters.courses.outline import Entry, Kind
from sail_core.chat.course import MAX_PART, Fact
from sail_core.chat.quoting import quotable

ADMIN = "housekeeping"
NO_QUESTION = "no question could be made of it"
UNSAFE = "it would ping, link or run a command"

_SENTENCE_END = re.compile(
    r"(?<=[.!])(?<!\b[A-Z]\.)(?<!\b(?:vs|St|Dr|Mr|cf)\.)(?<!\b(?:e\.g|i\.e|Mrs)\.) (?=[A-Z`])"
)
_BARE_LINK = re.compile(r"[ (<]*(?:see:? )?https?://[^\s)>]+[)>]?", re.I)
_ILLUSTRATES = re.compile(
    r"examples?|e\.?g\.?|ex|(?:common )?(?:mistake|misconception|error)", re.I
)
_MEANING = re.compile(r"|definition|meaning|description|what it (?:is|means)|notes?|answer", re.I)
_MAX_LINE = 1000
_MAX_LIST = 7


@dataclass(frozen=True)
class Skipped:
    line: int
    text: str
    why: str


@dataclass(frozen=True)
class Place:
    """Where a line stands."""

    topic: str | None
    lead: str | None = None
    """The bullet, line or subheading that introduces it."""

    def fact(self, cut: Cloze | None, note: str, *, led: bool = True) -> Fact | None:
        """The key point for a cut, if its parts are of a usable length."""
        if cut is None:
            return None
        if led and self.lead and self.lead.casefold() not in cut.subject.casefold():
            cut, note = (
                cut._replace(subject=f"{self.lead} — {cut.subject}"),
                f"{self.lead} — {note}",
            )
        elif self.topic and not quotable(cut.subject):
            # "\frac" or ".NET" would be taken for a command only at the start of a text.
            cut, note = (
                cut._replace(subject=f"{self.topic} — {cut.subject}"),
                f"{self.topic} — {note}",
            )
        if not all(0 < len(part.strip()) <= MAX_PART for part in cut):
            return None
        return Fact(**cut._asdict(), topic=self.topic, note=note)


def points(entries: Sequence[Entry], place: Place) -> Iterator[Fact | Skipped]:
    """Each line's key points, or why it gave none."""
    texts = [_words(entry) for entry in entries]
    for entry, text in zip(entries, texts, strict=True):
        if _is_admin(entry, text):
            yield from skipped([entry], ADMIN)
            continue
        facts = [*filter(None, _facts(entry, text, place, siblings=texts))]
        safe = [fact for fact in facts if quotable(fact.cue)]
        yield from safe
        if entry.children:
            yield from points(entry.children, replace(place, lead=_lead(text, facts, place)))
        elif not safe and entry.text.strip():
            yield Skipped(entry.line, _shown(entry), UNSAFE if facts else NO_QUESTION)


def skipped(entries: Sequence[Entry], why: str) -> Iterator[Skipped]:
    for entry in entries:
        yield from (Skipped(each.line, _shown(each), why) for each in entry.walk())


def _shown(entry: Entry) -> str:
    return entry.text.partition("\n")[0]


def _words(entry: Entry) -> str:
    if len(entry.text) > _MAX_LINE * (10 if entry.kind is Kind.PROSE else 1):
        return ""
    if entry.kind is Kind.CODE:
        return "" if "\n" in entry.text else entry.text
    text = _BARE_LINK.sub("", plain(entry.text))
    return text[signpost.end() :] if (signpost := words.SIGNPOST.match(text)) else text


def _is_admin(entry: Entry, text: str) -> bool:
    if entry.kind is Kind.ROW:
        return any(words.ADMIN_COLUMN.fullmatch(plain(head)) for head, _ in entry.cells)
    # An aside such as "(on the exam)" does not spoil the point before it.
    first = re.sub(r" \([^()]*\)", "", _SENTENCE_END.split(text)[0])
    alone = entry.kind is Kind.BULLET or not _SENTENCE_END.search(text)
    heads_admin = bool(entry.children and words.ADMIN_HEADING.fullmatch(text))
    return heads_admin or (alone and bool(words.ADMIN_LINE.search(first)))


def _lead(text: str, facts: Sequence[Fact], place: Place) -> str | None:
    """What the lines under this one are about."""
    if facts and not text.endswith(":"):
        return facts[0].subject.rpartition(" — ")[2]
    lead = _SENTENCE_END.split(text)[-1].rstrip(":. ")
    is_generic = words.GENERIC.issuperset(lead.lower().split())
    return f"{place.lead}, {lead.lower()}" if is_generic and place.lead else lead or place.lead


def _facts(entry: Entry, text: str, place: Place, siblings: list[str]) -> Iterator[Fact | None]:
    if not text:
        return
    stressed = bold(entry.text)
    match entry.kind:
        case Kind.ROW:
            yield from _row(entry, place)
        case Kind.CODE:
            whole = Cloze(place.lead, ":", text) if place.lead else None
            yield place.fact(whole, f"{place.lead}: {text}") or place.fact(_cut(text, ()), text)
        case Kind.PROSE:
            for number, sentence in enumerate(_SENTENCE_END.split(text)):
                leans = number > 0 and sentence.split()[0].lower() in words.PRONOUNS
                is_claim = not sentence.endswith(("?", ":")) and len(sentence) <= _MAX_LINE
                is_aside = words.ADMIN_LINE.search(sentence) or words.ADVICE.search(sentence)
                if is_claim and not (leans or is_aside):
                    yield place.fact(_cut(sentence, stressed), sentence)
        case Kind.BULLET if not (text.endswith(("?", ":")) or words.EXAM_TIP.match(text)):
            yield _bullet(entry, text, stressed, place, siblings)


def _cut(text: str, stressed: Sequence[str]) -> Cloze | None:
    if stressed and text.startswith(f"{stressed[0].rstrip('.')}. "):
        text = text.replace(". ", ": ", 1)
    if (cut := cloze.labelled(text)) is None:
        return cloze.statement(_SENTENCE_END.split(text)[0], stressed)
    # Nobody could guess which example the notes give, so we ask for the end of it instead.
    if _ILLUSTRATES.fullmatch(cut.subject):
        end = cloze.statement(text.partition(": ")[2])
        return end and end._replace(subject=f"{cut.subject}: {end.subject}")
    return cut


def _bullet(
    entry: Entry, text: str, stressed: list[str], place: Place, siblings: list[str]
) -> Fact | None:
    about = place.lead or place.topic
    if about and cloze.opens_with_verb(text, about) and not cloze.labelled(text):
        cut = cloze.statement(f"they {text[0].lower()}{text[1:]}", stressed)
        if cut is not None and cut.subject == "they":
            return place.fact(cut._replace(subject=f"{about} —"), f"{about} — {text}")
    if fact := place.fact(_cut(text, stressed), text):
        return fact
    if entry.children:
        return None
    if len(text.split()) > 3 and (fact := place.fact(cloze.fragment(text), text)):
        return fact
    return _missing_item(text, siblings, place) or place.fact(cloze.fragment(text), text)


def _missing_item(text: str, siblings: list[str], place: Place) -> Fact | None:
    """An item too short to cut is asked for as the one that is missing from its list."""
    about = place.lead or place.topic
    if about is None or len(siblings) > _MAX_LIST:
        return None
    items = [_item(each) for each in siblings if each and not words.ADMIN_LINE.search(each)]
    others = [each for each in items if each != _item(text)]
    if not others:
        return place.fact(Cloze(about, ":", text), f"{about}: {text}") if place.lead else None
    cut = Cloze(f"{about}: {'; '.join(others)};", "and", text.rstrip(".,;"))
    return place.fact(cut, f"{about}: {'; '.join(items)}")


def _item(text: str) -> str:
    cut = cloze.labelled(text)
    return cut.subject if cut else text.rstrip(".,;:")


def _row(entry: Entry, place: Place) -> Iterator[Fact | None]:
    (_, label), *cells = ((plain(head), plain(cell)) for head, cell in entry.cells)
    for head, cell in cells:
        subject = label if _MEANING.fullmatch(head) else f"{label} — {head}"
        if label and any(map(str.isalnum, cell)):
            yield place.fact(Cloze(subject, ":", cell), f"{subject}: {cell}", led=False)
