"""DiscordChatExporter's JSON: one file for each channel or thread."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import Name, name, text
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import instant
from sail_core.chat.message import Message

_SPEECH = {"default", "reply", "0", "19", "20", "23", "chatinputcommand", "contextmenucommand"}
"""Posts, replies and a bot's answers to commands, by name or number. Other types are notices."""


class _Person(Struct, rename="camel"):
    id: Name
    name: str | None = None
    nickname: str | None = None
    is_bot: bool | None = None


class _Reference(Struct, rename="camel"):
    message_id: Name | None = None
    channel_id: Name | None = None
    type: Name | None = None


class _Post(Struct):
    id: Name
    author: _Person
    timestamp: str | None = None
    content: str | None = None
    type: Name = "Default"
    mentions: list[_Person] | None = None
    reference: _Reference | None = None


class _Channel(Struct):
    id: Name
    type: str = "GuildTextChat"
    name: str | None = None


class _Export(Struct, rename="camel"):
    channel: _Channel
    messages: list[object]
    exported_at: str | None = None


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    first_names: dict[Name, str | None] = {}

    def message(channel: _Channel, post: _Post) -> Message | Cause:
        if name(post.type).lower() not in _SPEECH:
            return Cause.NOTICE
        author = post.author
        sender = people.call(author.id, author.nickname or author.name)
        # A bridge posts for many people through one webhook, and changes only the name.
        if author.is_bot and first_names.setdefault(author.id, author.name) != author.name:
            sender = people.call(f"{author.id}/{author.name}", author.nickname or author.name)
        for person in post.mentions or ():
            people.call(person.id, person.nickname or person.name)
        return Message(
            # A thread is a room of its own, since it may have fewer readers than its channel.
            room=rooms.call(channel.id, channel.name),
            id=name(post.id),
            author=sender,
            text=_plain(text(post.content), people),
            at=instant(post.timestamp or "", ledger.timezone),
            is_bot=bool(author.is_bot),
            reply_to=_parent(post.reference, channel),
            private=channel.type.startswith("Direct"),
        )

    exports: list[tuple[str, list[Message]]] = []
    for _, source, export in ledger.documents(files, _Export):
        posts = ledger.records(source, export.messages, _Post, partial(message, export.channel))
        exports.append((export.exported_at or "", list(posts)))
    exports.sort(key=lambda export: export[0])  # The newest export has the latest edits.
    return iter(ledger.distinct(post for _, posts in exports for post in posts).values())


def _parent(reference: _Reference | None, channel: _Channel) -> str | None:
    """Older exports do not mark a reply. A forward has a reference too, but answers nobody."""
    if reference is None or name(reference.type).lower() in ("forward", "1"):
        return None
    here = name(reference.channel_id) in ("", name(channel.id))
    return name(reference.message_id) or None if here else None


def _plain(content: str, people: Roster) -> str:
    """An export made with its Markdown processing off has ids in place of names."""
    return re.sub(r"<@[!&]?(\d+)>", lambda mention: f"@{people.call(mention[1])}", content)
