"""DiscordChatExporter's JSON: one file for each channel or thread."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path

from msgspec import Struct

from sail_core.adapters.chats.fields import Name, instant, name, text
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.files import Archive, blame, read_json
from sail_core.chat.message import Message

_SPEECH = {"default", "reply", "20", "23"}
"""The exporter has no names for a bot's answers to commands. Other types are notices."""


class _Person(Struct, rename="camel"):
    id: Name
    name: str | None = None
    nickname: str | None = None
    is_bot: bool | None = None


class _Reference(Struct, rename="camel"):
    message_id: Name | None = None


class _Post(Struct):
    id: Name
    timestamp: str
    author: _Person
    content: str | None
    type: Name = "Default"
    mentions: list[_Person] | None = None
    reference: _Reference | None = None


class _Channel(Struct):
    id: Name
    type: str = "GuildTextChat"
    name: str | None = None


class _Export(Struct):
    channel: _Channel
    messages: list[_Post]


def read(path: Path, files: Archive, timezone: tzinfo | None) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    for source in files.values():
        export = read_json(source, _Export)
        channel = export.channel
        # A thread is a room of its own, since it may have fewer readers than its channel.
        room = rooms.call(channel.id, channel.name)
        for post in export.messages:
            if (kind := name(post.type).lower()) not in _SPEECH:
                continue
            for person in (post.author, *(post.mentions or ())):
                people.call(person.id, person.nickname or person.name)
            # A forwarded message has a reference too, but it answers nobody.
            parent = post.reference.message_id if post.reference and kind == "reply" else None
            with blame(f"{source}, message {name(post.id):.40}"):
                message = Message(
                    room=room,
                    id=name(post.id),
                    author=people.call(post.author.id),
                    text=_plain(text(post.content), people),
                    at=instant(post.timestamp, timezone),
                    is_bot=bool(post.author.is_bot),
                    reply_to=name(parent) or None,
                    private=channel.type.startswith("Direct"),
                )
            yield message


def _plain(content: str, people: Roster) -> str:
    """An export made with its Markdown processing off has ids in place of names."""
    return re.sub(r"<@[!&]?(\d+)>", lambda mention: f"@{people.call(mention[1])}", content)
