"""Telegram Desktop's `result.json`, for one chat or for a whole account."""

import re
from collections.abc import Iterator
from datetime import UTC

from msgspec import Struct, field

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import Name, name, spoiler, text
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import instant
from sail_core.adapters.files import Source
from sail_core.chat.message import Message

_ESCAPE = re.compile(r"\\\\|\\x([0-9A-Fa-f]{2})")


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
    messages: list[object] = []


class _Chats(Struct):
    chats: list[_Chat] = field(name="list")


class _Export(_Chat):
    chats: _Chats | None = None
    left_chats: _Chats | None = None


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    messages: list[Message] = []
    for file, source, export in ledger.documents(files, _Export, mend=_as_json):
        listed = [chat for part in (export.chats, export.left_chats) if part for chat in part.chats]
        for chat in (export, *listed):
            if chat.messages:
                room = rooms.call(chat.id or chat.name or file.stem, chat.name)
                messages += _read_chat(source, chat, room, people, ledger)
    return iter(ledger.distinct(messages).values())


def _as_json(export: str) -> str:
    r"""Telegram writes a control character as `\x0C`, which JSON does not allow."""
    return _ESCAPE.sub(lambda escape: rf"\u00{escape[1]}" if escape[1] else escape[0], export)


def _read_chat(
    source: Source, chat: _Chat, room: str, people: Roster, ledger: Ledger
) -> Iterator[Message]:
    # A "private_group" is a room that needs an invitation, and not a direct conversation.
    private = chat.type is not None and not chat.type.endswith(("group", "channel"))
    # The export names no topic. Each post in one replies to its opening, or to another post in it.
    topics: dict[str, str] = {}

    def message(post: _Post) -> Message | Cause:
        id = name(post.id)
        if post.action == "topic_created":
            topics[id] = id
        if post.type in ("service", "unsupported"):
            return Cause.NOTICE
        answers = post.reply_to_message_id and not post.reply_to_peer_id
        parent = name(post.reply_to_message_id) if answers else ""
        if topic := topics.get(parent):
            topics[id] = topic
        words = "".join(map(_plain, post.text)) if isinstance(post.text, list) else post.text
        return Message(
            room=room,
            id=id,
            author=people.call(post.from_id or post.sender or room, post.sender),
            text=text(words),
            at=instant(post.date_unixtime or post.date, ledger.timezone or UTC),
            reply_to=parent if parent and parent != topic else None,
            thread=topic,
            private=private,
        )

    return ledger.records(source, chat.messages, _Post, message)


def _plain(span: str | _Span) -> str:
    """Spell out formatting, so that the judge knows a mention, a link, code or a spoiler."""
    match span:
        case str():
            return span
        case _Span(type="mention_name"):
            return f"@{span.text}"
        case _Span(type="text_link"):
            return f"{span.text} ({span.href})"
        case _Span(type="spoiler"):
            return spoiler(span.text)
        case _Span(type="code"):
            return f"`{span.text}`"
        case _Span(type="pre"):
            return f"```\n{span.text}\n```"
    return span.text
