"""Element's JSON export of one Matrix room."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from html import unescape
from html.parser import HTMLParser

from msgspec import Struct, convert, field

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import spoiler, text
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import instant
from sail_core.chat.message import Message

_WRITTEN = {"m.text", "m.emote", "m.notice"}
_OTHER_EVENTS = {"m.room.encrypted": Cause.NOT_DECRYPTED, "m.reaction": Cause.REACTION}

_PILL = re.compile(r"""href=["']https://matrix\.to/#/(?:@|%40)[^"'<>]*["']>([^<]+)</a>""")
_QUOTED_PARENT = re.compile(r"\A(?:>.*\n)+\n")


class _Parent(Struct):
    event_id: str | None = None


class _Relation(Struct):
    rel_type: str | None = None
    event_id: str | None = None
    in_reply_to: _Parent | None = field(name="m.in_reply_to", default=None)
    is_falling_back: bool = False


class Content(Struct):
    """The content of an `m.room.message` event."""

    msgtype: str | None = None
    body: str | None = None
    formatted_body: str | None = None
    filename: str | None = None
    relation: _Relation | None = field(name="m.relates_to", default=None)
    new_content: "Content | None" = field(name="m.new_content", default=None)


class Event(Struct):
    """A room's event, as an export or a homeserver gives it."""

    type: str
    event_id: str
    sender: str
    origin_server_ts: float | None = None
    content: dict[str, object] = {}
    room_id: str = ""
    redacts: str | None = None


class _Export(Struct):
    messages: list[object]
    room_name: str | None = None


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    direct: set[str] = set()
    redacted: set[tuple[str, str]] = set()
    edits: list[Message] = []

    def message(file: str, title: str, event: Event) -> Message | Cause:
        room = rooms.call(event.room_id or file, title)
        # The invitation that opened a direct chat is the only sign of one that an export keeps.
        if event.content.get("is_direct") is True:
            direct.add(room)
        if event.type == "m.room.redaction":
            redacted.add((room, event.redacts or str(event.content.get("redacts"))))
        if event.type != "m.room.message":
            return _OTHER_EVENTS.get(event.type, Cause.NOTICE)
        content = convert(event.content, Content)
        if content.msgtype in (None, "m.bad.encrypted"):
            return Cause.NOT_DECRYPTED if content.msgtype else Cause.DELETED
        author = people.call(event.sender, event.sender.lstrip("@").partition(":")[0])
        post = to_message(event, content, room, author)
        if not content.relation or content.relation.rel_type != "m.replace":
            return post
        if content.new_content and content.relation.event_id:
            words = own_words(content.new_content)
            edits.append(replace(post, id=content.relation.event_id, text=words))
        return Cause.EDIT

    messages: list[Message] = []
    for file, source, export in ledger.documents(files, _Export):
        read = partial(message, str(file), export.room_name or file.stem)
        messages += ledger.records(source, export.messages, Event, read)
    said = ledger.distinct(messages)
    for edit in sorted(edits, key=lambda edit: edit.at):
        # Anyone can send an edit of any message. Only its author's counts.
        if (earlier := said.get((edit.room, edit.id))) and earlier.author == edit.author:
            said[edit.room, edit.id] = replace(earlier, text=edit.text)
    for key, post in said.items():
        if key in redacted:
            ledger.skip(Cause.DELETED)
        else:
            yield replace(post, private=True) if post.room in direct else post


def to_message(event: Event, content: Content, room: str, author: str) -> Message:
    """The message that an event makes, with its reply and its thread."""
    relation = content.relation or _Relation()
    # A thread's message names the one before it, for clients that know no threads.
    parent = None if relation.is_falling_back else relation.in_reply_to
    return Message(
        room=room,
        id=event.event_id,
        author=author,
        text=own_words(content),
        at=instant(event.origin_server_ts or "", None),
        is_bot=content.msgtype == "m.notice",
        reply_to=parent.event_id if parent else None,
        thread=relation.event_id if relation.rel_type == "m.thread" else None,
    )


def own_words(content: Content) -> str:
    """The sender's own words, with an `@` before each name that is a mention."""
    body = content.body or ""
    if content.msgtype not in _WRITTEN and content.filename in (None, body):
        return ""  # The body is a file's name and not a caption.
    if content.relation and content.relation.in_reply_to:
        body = _QUOTED_PARENT.sub("", body)
    markup = (content.formatted_body or "").rpartition("</mx-reply>")[2]
    if "data-mx-spoiler" in markup.lower():
        body = _Spoilers.spelt_out(markup)  # The plain body does not show which words were hidden.
    for shown in dict.fromkeys(unescape(label) for label in _PILL.findall(markup)):
        if not shown.startswith("@"):
            body = re.sub(rf"(?<![\w@])(?={re.escape(shown)}(?!\w))", "@", body, count=1)
    return text(body)


class _Spoilers(HTMLParser):
    """The text of a formatted message, with each spoiler marked."""

    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self.opened = self.depth = 0
        """Where in `words` the open spoiler starts, and how many spans deep it is."""

    @classmethod
    def spelt_out(cls, markup: str) -> str:
        parser = cls()
        parser.feed(markup.replace("<![", "&lt;!["))  # HTMLParser fails on an unknown `<![`.
        parser.close()
        while parser.depth:
            parser.handle_endtag("span")
        return "".join(parser.words)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("br", "p", "li"):
            self.words.append("\n")
        elif tag == "span" and (self.depth or "data-mx-spoiler" in dict(attrs)):
            self.opened = self.opened if self.depth else len(self.words)
            self.depth += 1

    def handle_endtag(self, tag: str) -> None:
        if tag == "span" and self.depth:
            self.depth -= 1
            if not self.depth:
                self.words[self.opened :] = [spoiler("".join(self.words[self.opened :]))]

    def handle_data(self, data: str) -> None:
        self.words.append(data)
