"""Telegram Desktop's `result.json`, for one chat or for a whole account."""

from collections.abc import Iterator
from datetime import UTC, tzinfo
from pathlib import Path

from msgspec import Struct, field

from sail_core.adapters.chats.fields import Name, instant, name, text
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.files import Archive, Source, blame, read_json
from sail_core.chat.message import Message


class _Span(Struct):
    type: str
    text: str
    href: str | None = None


class _Post(Struct):
    id: Name
    type: str = "message"
    action: str | None = None
    date: str = ""
    date_unixtime: Name | None = None
    sender: str | None = field(name="from", default=None)
    from_id: Name | None = None
    text: str | list[str | _Span] | None = None
    reply_to_message_id: Name | None = None
    reply_to_peer_id: Name | None = None


class _Chat(Struct):
    id: Name | None = None
    name: str | None = None
    type: str | None = None
    messages: list[_Post] = []


class _Chats(Struct):
    chats: list[_Chat] = field(name="list")


class _Export(_Chat):
    chats: _Chats | None = None
    left_chats: _Chats | None = None


def read(path: Path, files: Archive, timezone: tzinfo | None) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    for source in files.values():
        export = read_json(source, _Export)
        listed = [chat for part in (export.chats, export.left_chats) if part for chat in part.chats]
        for chat in (export, *listed):
            if chat.messages:
                room = rooms.call(chat.id or chat.name or path.stem, chat.name)
                yield from _read_chat(source, chat, room, people, timezone or UTC)


def _read_chat(
    source: Source, chat: _Chat, room: str, people: Roster, timezone: tzinfo
) -> Iterator[Message]:
    # A "private_group" is a room that needs an invitation, and not a direct conversation.
    private = chat.type is not None and not chat.type.endswith(("group", "channel"))
    # The export names no topic. Each post in one replies to its opening, or to another post in it.
    topics: dict[str, str] = {}
    for post in chat.messages:
        id = name(post.id)
        if post.action == "topic_created":
            topics[id] = id
        if post.type in ("service", "unsupported"):
            continue
        parent = "" if post.reply_to_peer_id else name(post.reply_to_message_id)
        if topic := topics.get(parent):
            topics[id] = topic
        spans = post.text if isinstance(post.text, list) else [post.text or ""]
        with blame(f"{source}, message {id:.40}"):
            message = Message(
                room=room,
                id=id,
                author=people.call(post.from_id or post.sender or room, post.sender),
                text=text("".join(map(_plain, spans))),
                at=instant(post.date_unixtime or post.date, timezone),
                reply_to=parent if parent and parent != topic else None,
                thread=topic,
                private=private,
            )
        yield message


def _plain(span: str | _Span) -> str:
    """Spell out what formatting hid, so that the judge knows a mention, a link or code."""
    match span:
        case str():
            return span
        case _Span(type="mention_name"):
            return f"@{span.text}"
        case _Span(type="text_link"):
            return f"{span.text} ({span.href})"
        case _Span(type="code"):
            return f"`{span.text}`"
        case _Span(type="pre"):
            return f"```\n{span.text}\n```"
    return span.text
