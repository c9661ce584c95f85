"""WhatsApp's "Export chat", from Android or iOS. Dates and notices follow the phone's locale."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.chats.logs import Entry, entries, room_named
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import CLOCK, NUMERIC_DAY, calendar_day, time_of_day
from sail_core.adapters.files import Source
from sail_core.chat.message import Message

_OWN = "\u200e"
"""iOS puts this invisible mark before words that are WhatsApp's and not the sender's."""

_DIRECTION = re.compile("[\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_DAY, _CLOCK = f"(?P<day>{NUMERIC_DAY})", f"(?P<clock>{CLOCK})"
_REST = r"(?:(?P<author>[^\n]{1,100}?):(?:\s|$))?(?P<words>(?s:.*))"
_EXPORTED = re.compile(
    rf"(?P<media>{_OWN})?(?P<ios>\[)?{_DAY}[,،]?\s(?:(?:klo|kl\.?|à|às|um|г\.,)\s)?{_CLOCK}"
    rf"(?(ios)\]|(?:\s[-–]|:))\s{_REST}"
)
_COPIED = re.compile(rf"(?P<media>{_OWN})?(?P<ios>\[){_CLOCK}, {_DAY}\]\s{_REST}")
"""Messages copied from the app's window have the time first."""

_MISTIMED = re.compile(
    rf"{_OWN}?\[?{_DAY}[,،]?\s\D{{0,20}}\d\d?[:.h][\d:.]+[^\d\]]{{0,20}}(?:\]|\s-)\s[^:]+:\s"
)
"""A message with an unknown word in its time, which must not pass for more of the one above."""

_PLAIN_LOG = re.compile(r"\[\d{4}\S{6} |\[[^\]]+\] (?:<|\*|-!-)")
"""Other programs write `[2026-01-15 10:00] name: text` and `[15/01/26 10:00] <nick> text`."""

_TITLE = re.compile(r"^WhatsApp[ -]Chat (?:with|mit|-) |^(?:Chat de|Conversa do) WhatsApp co[nm] ")
_RENAMED = re.compile(r" (?:changed the (?:subject|group)|created (?:the )?group)")
_NOTICE = re.compile(
    r"Messages (?:and calls are|to this \w+ are now secured with) end-to-end|null$"
)
_DELETED = re.compile(
    r"(?:This message was deleted(?: by admin.*)?|You deleted this message(?: as admin)?"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Mensagem apagada|Esta mensagem foi apagada"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Ce message a été supprimé"
    r"|Questo messaggio è stato eliminato|Pesan ini (?:telah )?dihapus)\.?$"
)
_EDITED = re.compile(r"<[^<>\n]{0,30} (?:edited|editó|editada|bearbeitet|modifié)[^<>\n]{0,20}>$")
_MEDIA = re.compile(
    r"\A(?:<(?i:m[eéí]di[ae]|multimedia|archivo|arquivo|video note|без медиа)[^<>\n=]{4,40}>"
    r"|[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()\n]+\)"
    r"|[^\n]{1,200}\.\w+ \((?:file attached|archivo adjunto|arquivo anexado|Datei angehängt)\)"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted)$|<attached: [^<>\n]+>",
    re.MULTILINE,
)
_FILE_NAME = re.compile(r"[^\n]{1,200}\.\w{2,4}(?: •)?\s*")


def recognises(lines: Sequence[str]) -> bool:
    lines = [_DIRECTION.sub("", line) for line in lines]
    found = [match for line in lines if (match := _EXPORTED.match(line) or _COPIED.match(line))]
    if any(_OWN in match[0] for match in found):
        return True
    return sum(not _PLAIN_LOG.match(match[0]) for match in found) > len(found) / 2


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    rooms = Roster()
    for file, source in files.items():
        title = _TITLE.sub("", room_named(file, ledger, unless=("_chat",)))
        yield from _read_chat(source, rooms.call(str(file), title), ledger)


def _read_chat(source: Source, room: str, ledger: Ledger) -> Iterator[Message]:
    lines = [_DIRECTION.sub("", line) for line in ledger.lines(source)]
    layout = _EXPORTED if any(map(_EXPORTED.match, lines)) else _COPIED
    found = entries(lines, lambda line: layout.match(line) or _MISTIMED.match(line), ledger)
    # Notices are dated out of turn: a group's creation comes below the day that its reader joined.
    heads = [head for _, (head, _) in found if head.re is layout]
    spoken = (head for head in heads if head["author"] and head["words"][:1] != _OWN)
    order = ledger.order((head["day"] for head in heads), in_order=False)
    order = order or ledger.order((head["day"] for head in spoken), in_order=True)
    zone, ids = ledger.timezone or UTC, count(1)

    def message(entry: Entry) -> Message | Cause:
        head, more = entry
        if head.re is _MISTIMED:
            raise ValueError("its time of day is in an unknown form")
        author = head["author"]
        if not author or _is_notice(author):
            return Cause.NOTICE
        words = _words(head, head["words"] + "".join(more))
        if isinstance(words, Cause):
            return words
        at = datetime.combine(calendar_day(head["day"], order), time_of_day(head["clock"]), zone)
        return Message(
            room=room,
            id=str(next(ids)),
            # A tilde marks somebody who is not among the phone's contacts.
            author=name(author.replace(_OWN, "").removeprefix("~")) or "~",
            text=words,
            at=at.astimezone(UTC),
        )

    return ledger.sift(source, found, message)


def _is_notice(author: str) -> bool:
    """A notice has no colon, unless it quotes a group's name that has one."""
    open_quote = author.count('"') % 2 or author.count("“") > author.count("”")
    return bool(open_quote or _RENAMED.search(author))


def _words(head: re.Match[str], words: str) -> str | Cause:
    """What the sender typed, without WhatsApp's stand-ins for pictures and files."""
    plain = words.replace(_OWN, "").strip()
    if _DELETED.match(plain):
        return Cause.DELETED
    if head["ios"] and head["media"] and _OWN in words:
        caption = words.partition(_OWN)[0]
        return "" if _FILE_NAME.fullmatch(caption) else text(caption)
    typed, attached = _MEDIA.subn("", plain)
    if not attached and ((head["ios"] and words[:1] == _OWN) or _NOTICE.match(plain)):
        return Cause.NOTICE
    return text(_EDITED.sub("", typed))
