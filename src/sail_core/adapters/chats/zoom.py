"""Zoom's saved chat. It has had three layouts, and its words follow the saver's language.

10:00:05 From Ana to Everyone:       with the text indented on the lines below
10:00:05 From Ana to Bo : text       or without "to Bo", if it was for everyone
00:01:05<TAB>Ana:<TAB>text           from a cloud recording, timed from its start
"""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cache

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Cause, Ledger, NoSpeakerError
from sail_core.adapters.chats.logs import Entry, clock_for, entries, recording_start, room_named
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import CLOCK, NUMERIC_DAY, calendar_day, time_of_day
from sail_core.adapters.files import Source
from sail_core.chat.message import Message

_TO = {
    "From": "to",
    "De": "a|à|para",
    "Von": "an",
    "Da": "a",
    "Van": "aan|naar",
    "Od": "do",
    "От": "кому|для|до",
    "Dari": "ke|kepada",
    "Från": "till",
    "開始": "終了",
    "발신자": "수신자",
    "": "對|对",
}
"""Each language's word for "from", which Chinese leaves out, with its words for "to"."""

_EVERYONE = re.compile(
    r"(?i)everyone(?: in (?:the )?meeting)?|all panelists and attendees|todos|tout le monde|alle"
    r"|tutti|iedereen|wszys\w+|wszystkich|вс[еі][мх]?|semua orang|alla"
    r"|皆様|全員|모두에게|모두|所有人"
)
_DIRECT = re.compile(r"(?i)\([^()]*(?:priv|prywat|dire[ckt]|личн|частн)[^()]*\)$")
_STAMP = rf"(?:(?P<day>{NUMERIC_DAY}),? )?(?P<clock>(?=\d\d?:\d\d:){CLOCK})"
_FROM = rf"(?P<from>{'|'.join(filter(None, _TO))}|(?=\s[^:]{{1,100}}\s[對对]\s))\s+"
_SAVED = re.compile(rf"\s*{_STAMP}\s+{_FROM}(?P<who>.{{1,300}}?)(?:\s:\s|:\s*$)(?P<words>(?s:.*))")
_PASTED = re.compile(rf"{_STAMP}\s+{_FROM}(?P<who>.{{1,300}}?):\s(?P<words>(?s:.*))")
_CLOUD = re.compile(rf"{_STAMP}\t(?P<who>[^\t]{{1,300}}):(?:\t|\s*$)(?P<words>(?s:.*))")
_STAMPED = re.compile(rf"{_STAMP}\s")
_FOREIGN = re.compile(
    rf"{_STAMP}(?:\t \S+ .{{1,300}} : | +(?![<*])(?:[^\s:]+ +){{4,20}}: "
    rf"| +[^\s<*]\S* .{{1,300}}:\n\t)"
)
"""The shape of a saved chat, whatever its language."""

_QUOTED = r"[\"“„«]\s?(?P<quoted>(?s:.{0,200}?))(?:\.\.\.|…)?\s?[\"”“»]"
_REPLY = re.compile(
    r"(?:Replying to|Respondiendo a|Respondendo a|Antwort auf|Répondre à|En réponse à|Ответ на)"
    rf" {_QUOTED}:?[ \t]*(?:\n|$)"
)
_REACTION = re.compile(
    r"(?s)(?:Reacted to .{1,200} with|(?:Se ha reaccionado a|Reaccionó a|Reagiu a|A réagi à"
    r"|Ha reagito a|Отреагировал\S* на) .{1,200} (?:con|com|avec|с(?: помощью)?)) [^\sa-z]{1,16}"
    r"|Hat auf .{1,200} mit \S{1,16} reagiert\.?|Removed an? \S{1,16} (?:reaction )?from .{1,200}"
)
_LOOK_BACK = 500
"""How many messages up the one that a reply quotes is sought."""

_FILE_NAMES = ("chat", "meeting_saved_chat", "meeting_saved_new_chat")


def recognises(lines: Sequence[str]) -> bool:
    """Most timed lines must fit, since a plain log may have a speaker called Van Dyke."""
    timed = [at for at, line in enumerate(lines) if _STAMPED.match(line)]
    fitting = sum(
        bool(_SAVED.match(lines[at]) or _CLOUD.match(lines[at]))
        or bool(_FOREIGN.match("\n".join(lines[at : at + 2])))
        or bool((pasted := _PASTED.match(lines[at])) and pasted["from"] == "From")
        for at in timed
    )
    return fitting > len(timed) / 2


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    rooms = Roster()
    for file, source in files.items():
        room = rooms.call(str(file), room_named(file, ledger, unless=_FILE_NAMES))
        yield from _read_meeting(source, room, ledger)


def _read_meeting(source: Source, room: str, ledger: Ledger) -> list[Message]:
    found = entries(ledger.lines(source), _opening, ledger)
    order = ledger.order((head["day"] or "" for _, (head, _) in found), in_order=True)
    clock, start = clock_for(source, ledger), recording_start(source, ledger)
    said: list[Message] = []

    def message(entry: Entry) -> Message | Cause:
        head, more = entry
        # Without the word for "to", a direct message could not be told from a public one.
        if head.re is _STAMPED:
            raise NoSpeakerError("it names no sender, or Zoom saved it in an unknown language")
        words = text(head["words"] + "".join(line.removeprefix("\t") for line in more))
        if _REACTION.fullmatch(words):
            return Cause.REACTION
        if head["day"]:
            clock.open_day(calendar_day(head["day"], order))
        hour = time_of_day(head["clock"])
        if head.re is _CLOUD and not head["day"]:
            at = start + timedelta(hours=hour.hour, minutes=hour.minute, seconds=hour.second)
        else:
            at = clock.read(hour)
        author, private = _sender(head)
        reply = _REPLY.match(words)
        return Message(
            room=room,
            id=str(len(said) + 1),
            author=name(author),
            text=words[reply.end() :].strip() if reply else words,
            at=at,
            reply_to=_parent(reply["quoted"], said, private) if reply else None,
            private=private,
        )

    for read in ledger.sift(source, found, message):
        said.append(read)  # One at a time, because a reply looks among the messages above it.
    return said


def _opening(line: str) -> re.Match[str] | None:
    """Any timed line opens an entry, so that a direct message never joins a public one above it."""
    if not line.lstrip()[:1].isdigit():
        return None
    # A heading ends at the first colon after its recipient, whatever the text goes on to say.
    if (short := _PASTED.match(line)) and _to(short["from"]).search(short["who"]):
        return short
    return _SAVED.match(line) or _CLOUD.match(line) or short or _STAMPED.match(line)


@cache
def _to(word_for_from: str) -> re.Pattern[str]:
    return re.compile(rf"\s+(?:{_TO[word_for_from]})\s+", re.IGNORECASE)


def _sender(head: re.Match[str]) -> tuple[str, bool]:
    """Who wrote it, and whether it was for anyone less than everyone."""
    who = head["who"].strip()
    splits = list(_to("From" if head.re is _CLOUD else head["from"]).finditer(who))
    if not splits:
        return who, bool(_DIRECT.search(who))
    if _EVERYONE.fullmatch(who, splits[-1].end()):
        return who[: splits[-1].start()], False
    # A name may have "to" in it. Zoom's own often has two spaces on either side.
    return who[: max(splits, key=lambda split: len(split[0])).start()], True


def _parent(quoted: str, said: Sequence[Message], private: bool) -> str | None:
    """A reply shows only the first words of the message that it answers."""
    words = "".join(quoted.split())
    for message in reversed(said[-_LOOK_BACK:]):
        if message.private == private and "".join(message.text[:400].split()).startswith(words):
            return message.id if words else None
    return None
