"""A chat's messages as cards, and its replies as links."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote

from sail_core.chat.message import Message
from sail_core.distill.miners.records import Card, Link, Mined, Skipped


def mine_chat(messages: Iterable[Message]) -> Iterator[Mined]:
    """People's public messages, as last edited. A post in a thread replies to its first message."""
    kept: dict[str, Message] = {}
    private: set[str] = set()
    for message in messages:
        uri = _address(message.room, message.id)
        if message.private:
            private.add(uri)
        if uri not in kept:
            kept[uri] = message
        elif message.edited:
            kept[uri] = replace(kept[uri], text=message.text)
        else:
            yield Skipped(cause="duplicate card", where=uri)

    for uri, message in kept.items():
        if message.is_bot or uri in private:
            yield Skipped(cause="bot's message" if message.is_bot else "private message", where=uri)
            continue
        yield Card(
            did=message.author,
            collection=message.room,
            record_uri=uri,
            observed_at=message.at,
            text=message.text,
        )
        root = _address(message.room, message.thread or message.id)
        if message.reply_to is not None:
            yield Link(source=_address(message.room, message.reply_to), target=uri, type="reply")
        elif root != uri and root in kept:
            yield Link(source=root, target=uri, type="reply")


def _address(room: str, id: str) -> str:
    return f"chat:{quote(room, safe='')}/{quote(id, safe='')}"
