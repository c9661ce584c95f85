"""A Slack export: a folder for each conversation, with a JSON file for each day.

slackdump's own layout, with one file for each conversation, is read too.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from html import unescape
from pathlib import Path, PurePath
from typing import cast

from msgspec import Struct

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import Name, name, text
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import instant
from sail_core.chat.message import Message

INDEXES = ("users", "org_users", "channels", "groups", "dms", "mpims")
"""The files that list an export's members and conversations."""

_SPEECH = {None, "bot_message", "me_message", "thread_broadcast", "reply_broadcast"}
_SPEECH |= {"file_share", "file_comment"}
"""The other subtypes are Slack's own notices, such as who joined."""

_NOT_SPEECH: dict[str | None, Cause] = {"message_changed": Cause.EDIT, "tombstone": Cause.DELETED}

_UPLOAD = re.compile(r"(?s)<@[^<>]+> (?:uploaded|shared) a file: <[^<>]*>(?: and commented: (.*))?")
"""Until 2018, Slack wrote these words in the uploader's name."""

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


class _Comment(Struct):
    user: str | None = None
    comment: str | None = None


class _Post(Struct):
    ts: Name | None = None
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    username: str | None = None
    thread_ts: Name | None = None
    comment: _Comment | None = None
    original_ts: Name | None = None
    original: "_Post | None" = None

    @property
    def revises(self) -> str:
        """In an edit log, the id of the message that was changed or deleted."""
        return name(self.original.ts if self.original else self.original_ts)

    @property
    def words(self) -> str:
        """What the sender typed, without what Slack says about a file."""
        if self.comment:
            return text(self.comment.comment)
        upload = _UPLOAD.fullmatch(self.text or "") if self.subtype == "file_share" else None
        return text(upload[1] if upload else self.text)


class _Dump(Struct):
    """slackdump's file for one conversation."""

    messages: list[object] | None
    channel_id: str = ""
    name: str | None = None


_DAY_OR_DUMP = cast("type[list[object] | _Dump]", list[object] | _Dump)


class _Workspace:
    """The names in an export, and the changes that its edit log makes."""

    def __init__(self, files: Archive, ledger: Ledger) -> None:
        self.people = Roster()
        members = _index(files, ledger, "users", "org_users")
        for member in members:
            self.people.call(member.id, _shown(member.profile) or member.name)
        self.bots = {"USLACKBOT", *(member.id for member in members if member.is_bot)}
        talks = _index(files, ledger, "dms", "mpims")
        self.direct = {talk.name or talk.id for talk in talks}
        self.channels = {each.id: each.name for each in _index(files, ledger, "channels", "groups")}
        self.revisions: list[tuple[str, _Post]] = []

    def message(self, room: str, private: bool, post: _Post) -> Message | Cause:
        if post.revises:
            self.revisions.append((room, post))
        if post.subtype not in _SPEECH:
            return _NOT_SPEECH.get(post.subtype, Cause.NOTICE)
        id, thread = name(post.ts), name(post.thread_ts)
        user = post.comment.user if post.comment else post.user
        # A bridge posts for many people as one bot, and changes only the name.
        sender = user or "/".join(filter(None, (post.bot_id, post.username))) or "unknown"
        return Message(
            at=instant(id, None),
            room=room,
            id=id,
            author=self.people.call(sender, _shown(post.user_profile) or post.username),
            text=self.plain(post),
            is_bot=bool(post.bot_id) or post.subtype == "bot_message" or sender in self.bots,
            thread=thread if thread and thread != id else None,
            private=private,
        )

    def plain(self, post: _Post) -> str:
        return unescape(_MARKUP.sub(self._spell_out, post.words))

    def _spell_out(self, markup: re.Match[str]) -> str:
        target, label = markup.groups()
        match target[0]:
            case "@":
                return f"@{self.people.call(target[1:], label)}"
            case "#":
                return f"#{label or self.channels.get(target[1:]) or target[1:]}"
            case "!":
                return label or f"@{target[1:]}"
        return f"{label} ({target})" if label and label not in target else target


def is_day(file: PurePath) -> bool:
    return re.fullmatch(r"\d{4}-\d\d-\d\d(?: \(\d+\))?", file.stem) is not None


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    workspace, rooms = _Workspace(files, ledger), Roster()
    days = {file: files[file] for file in sorted(files) if file.stem not in INDEXES}
    messages: list[Message] = []
    for file, source, day in ledger.documents(days, _DAY_OR_DUMP):
        if isinstance(day, _Dump):
            key = day.channel_id or str(file)
            title, posts = day.name or day.channel_id or file.stem, _with_replies(day)
        else:
            key, title, posts = str(file.parent), file.parent.name or _loose(ledger.path), day
        private = title in workspace.direct or any(map(_DIRECT.fullmatch, (title, key)))
        read = partial(workspace.message, rooms.call(key, title), private)
        messages += ledger.records(source, posts, _Post, read)

    # Workspaces that keep edit logs export each change as a record of its own.
    said = ledger.distinct(messages)
    for room, post in sorted(workspace.revisions, key=lambda revision: name(revision[1].ts)):
        if post.subtype == "message_deleted" and (room, post.revises) in said:
            del said[room, post.revises]
            ledger.skip(Cause.DELETED)
        elif post.subtype == "message_changed" and (earlier := said.get((room, post.revises))):
            said[room, post.revises] = replace(earlier, text=workspace.plain(post))
    return iter(said.values())


def _with_replies(dump: _Dump) -> list[object]:
    """slackdump keeps a thread's replies inside its first message."""
    posts = list(dump.messages or ())
    for post in dump.messages or ():
        if isinstance(post, dict) and isinstance(post.get("slackdump_thread_replies"), list):
            posts += post["slackdump_thread_replies"]
    return posts


def _index(files: Archive, ledger: Ledger, *stems: str) -> list[_Listed]:
    indexes = {file: files[file] for file in sorted(files) if file.stem in stems}
    return [
        entry
        for _, source, index in ledger.documents(indexes, list[object])
        for entry in ledger.records(source, index, _Listed, lambda entry: entry)
    ]


def _shown(profile: _Profile | None) -> str | None:
    return profile.display_name or profile.real_name if profile else None


def _loose(path: Path) -> str:
    """The conversation's name, when one folder or one day was taken out of an export."""
    path = path.resolve()
    if path.is_dir():
        return path.name
    return path.parent.name if is_day(path) else path.stem
