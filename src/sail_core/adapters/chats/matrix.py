"""Element's JSON export of one Matrix room."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from html import unescape
from pathlib import Path

from msgspec import Struct, convert, field

from sail_core.adapters.chats.fields import instant, text
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.files import Archive, blame, read_json
from sail_core.chat.message import Message

_WRITTEN = {"m.text", "m.emote", "m.notice"}

_PILL = re.compile(r"""href=["']https://matrix\.to/#/(?:@|%40)[^"'<>]*["']>([^<]+)</a>""")
_QUOTED_PARENT = re.compile(r"\A(?:>.*\n)+\n")


class _Parent(Struct):
    event_id: str | None = None


class _Relation(Struct):
    rel_type: str | None = None
    event_id: str | None = None
    in_reply_to: _Parent | None = field(name="m.in_reply_to", default=None)
    is_falling_back: bool = False


class _Content(Struct):
    msgtype: str | None = None
    body: str | None = None
    formatted_body: str | None = None
    filename: str | None = None
    relation: _Relation | None = field(name="m.relates_to", default=None)
    new_content: "_Content | None" = field(name="m.new_content", default=None)


class _Event(Struct):
    type: str
    event_id: str
    sender: str
    origin_server_ts: float
    content: dict[str, object] = {}
    room_id: str = ""
    redacts: str | None = None


class _Export(Struct):
    messages: list[_Event | None]
    room_name: str | None = None


def read(path: Path, files: Archive, timezone: tzinfo | None) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    for source in files.values():
        export = read_json(source, _Export)
        events = sorted(filter(None, export.messages), key=lambda event: event.origin_server_ts)
        # The invitation that opened a direct chat is the only sign of one that an export keeps.
        private = any(event.content.get("is_direct") is True for event in events)
        said: dict[str, Message] = {}
        for event in events:
            if event.type == "m.room.redaction":
                said.pop(event.redacts or str(event.content.get("redacts")), None)
            elif event.type == "m.room.message":
                room = rooms.call(event.room_id or str(source), export.room_name or path.stem)
                author = people.call(event.sender, event.sender.lstrip("@").partition(":")[0])
                with blame(f"{source}, message {event.event_id:.60}"):
                    _add(said, event, room=room, author=author, private=private)
        yield from said.values()


def _add(said: dict[str, Message], event: _Event, *, room: str, author: str, private: bool) -> None:
    content = convert(event.content, _Content)
    relation = content.relation or _Relation()
    if relation.rel_type == "m.replace":
        earlier = said.get(relation.event_id or "")
        # Anyone can send an edit of any message. Only its author's counts.
        if earlier and earlier.author == author and content.new_content:
            said[earlier.id] = replace(earlier, text=_plain(content.new_content))
    elif content.msgtype not in (None, "m.bad.encrypted"):  # Deleted, or never decrypted.
        # A thread's message names the one before it, for clients that know no threads.
        parent = None if relation.is_falling_back else relation.in_reply_to
        said[event.event_id] = Message(
            room=room,
            id=event.event_id,
            author=author,
            text=_plain(content),
            at=instant(event.origin_server_ts, None),
            is_bot=content.msgtype == "m.notice",
            reply_to=parent.event_id if parent else None,
            thread=relation.event_id if relation.rel_type == "m.thread" else None,
            private=private,
        )


def _plain(content: _Content) -> str:
    """The sender's own words, with an `@` before each name that is a mention."""
    body = content.body or ""
    if content.msgtype not in _WRITTEN and content.filename in (None, body):
        return ""  # The body is a file's name and not a caption.
    if content.relation and content.relation.in_reply_to:
        body = _QUOTED_PARENT.sub("", body)
    markup = (content.formatted_body or "").rpartition("</mx-reply>")[2]
    for shown in dict.fromkeys(unescape(label) for label in _PILL.findall(markup)):
        if not shown.startswith("@"):
            body = re.sub(rf"(?<![\w@])(?={re.escape(shown)}(?!\w))", "@", body, count=1)
    return text(body)
