"""A Slack export: a folder for each conversation, with a JSON file for each day."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from html import unescape
from pathlib import Path, PurePath

from msgspec import Struct

from sail_core.adapters.chats.fields import Name, instant, name, text
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.files import Archive, blame, read_json
from sail_core.chat.message import Message

_SPEECH = {None, "bot_message", "file_share", "me_message", "thread_broadcast", "reply_broadcast"}
"""The other subtypes are Slack's own notices, such as who joined."""

_DIRECT = re.compile(r"D(?=.*\d)[A-Z0-9]{8,}|mpdm-.*")
"""How Slack names the folder of a direct conversation, for when its index was left behind."""

_MARKUP = re.compile(r"<((?:[@#!]|\w+:)[^<>|]+)(?:\|([^<>]*))?>")


class _Profile(Struct):
    display_name: str | None = None
    real_name: str | None = None


class _Listed(Struct):
    """A member or a conversation, in one of the export's indexes."""

    id: str
    name: str | None = None
    is_bot: bool | None = None
    profile: _Profile | None = None


class _Post(Struct):
    ts: Name
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    username: str | None = None
    thread_ts: Name | None = None
    original_ts: Name | None = None
    original: "_Post | None" = None

    @property
    def revises(self) -> str:
        """In an edit log, the id of the message that was changed or deleted."""
        return name(self.original.ts if self.original else self.original_ts)


def is_day(file: PurePath) -> bool:
    return re.fullmatch(r"\d{4}-\d\d-\d\d", file.stem) is not None


def read(path: Path, files: Archive, timezone: tzinfo | None) -> Iterator[Message]:
    people, rooms = Roster(), Roster()
    members = _index(files, "users", "org_users")
    for member in members:
        people.call(member.id, _shown(member.profile) or member.name)
    bots = {"USLACKBOT", *(member.id for member in members if member.is_bot)}
    direct = {talk.name or talk.id for talk in _index(files, "dms", "mpims")}
    channels = {channel.id: channel.name for channel in _index(files, "channels", "groups")}

    def plain(markup: re.Match[str]) -> str:
        target, label = markup.groups()
        match target[0]:
            case "@":
                return f"@{people.call(target[1:], label)}"
            case "#":
                return f"#{label or channels.get(target[1:]) or target[1:]}"
            case "!":
                return label or f"@{target[1:]}"
        return f"{label} ({target})" if label and label not in target else target

    said: dict[tuple[str, str], Message] = {}
    revisions: list[tuple[str, _Post, str]] = []
    for file in sorted(file for file in files if is_day(file) or files[file] == path):
        folder = file.parent.name or _loose_folder(path)
        room = rooms.call(str(file.parent), folder)
        for post in read_json(files[file], list[_Post]):
            words = unescape(_MARKUP.sub(plain, text(post.text)))
            if post.revises:
                revisions.append((room, post, words))
            if post.subtype not in _SPEECH:
                continue
            id, thread = name(post.ts), name(post.thread_ts)
            sender = post.user or post.bot_id or post.username or "unknown"
            with blame(f"{files[file]}, message {id:.40}"):
                said[room, id] = Message(
                    room=room,
                    id=id,
                    author=people.call(sender, _shown(post.user_profile) or post.username),
                    text=words,
                    at=instant(post.ts, timezone),
                    is_bot=bool(post.bot_id) or post.subtype == "bot_message" or sender in bots,
                    thread=thread if thread and thread != id else None,
                    private=folder in direct or _DIRECT.fullmatch(folder) is not None,
                )

    # Workspaces that keep edit logs export each change as a record of its own.
    for room, post, words in sorted(revisions, key=lambda revision: name(revision[1].ts)):
        key = room, post.revises
        if post.subtype == "message_deleted":
            said.pop(key, None)
        elif post.subtype == "message_changed" and key in said:
            said[key] = replace(said[key], text=words)
    return iter(said.values())


def _index(files: Archive, *stems: str) -> list[_Listed]:
    indexes = (files[file] for file in sorted(files) if file.stem in stems)
    return [entry for index in indexes for entry in read_json(index, list[_Listed])]


def _shown(profile: _Profile | None) -> str | None:
    return profile.display_name or profile.real_name if profile else None


def _loose_folder(path: Path) -> str:
    """The conversation's name, when one folder or one day was taken out of an export."""
    path = path.resolve()
    if path.is_dir():
        return path.name
    return path.parent.name if is_day(path) else path.stem
