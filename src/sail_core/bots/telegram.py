"""For python-telegram-bot. A group is a room, and a forum's topics are its conversations."""

import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeAlias, Unpack

from sail_core.bots.connector import Attachment, CannotPostError, Happening, Moved, Received
from sail_core.bots.markup import hidden, spans
from sail_core.bots.options import Options, guarded
from sail_core.bots.runner import Runner
from sail_core.chat.message import Message
from sail_core.errors import UsageError, needs_extra

with needs_extra("telegram"):
    import telegram
    from telegram import ChatMember, MessageEntity, Update
    from telegram.error import BadRequest, Forbidden, InvalidToken, TelegramError
    from telegram.ext import Application, TypeHandler

_Application: TypeAlias = Application[Any, Any, Any, Any, Any, Any]

_GROUP = -7245
"""Only one handler in a group runs, so ours has its own, ahead of any that could stop it."""

_REFUSALS = re.compile("rights to send|chat not found|write_forbidden|chat_restricted", re.I)
_UTF16 = "utf-16-le"
"""Telegram counts an entity's offset and length in units of this encoding."""


def attach(application: _Application, **options: Unpack[Options]) -> Runner:
    """Add the facilitator to an application."""
    connector = TelegramConnector(application.bot)
    runner = Runner(connector, **options)
    post_init, post_stop = application.post_init, application.post_stop

    async def sail(update: Update, context: object) -> None:
        with guarded():
            for happening in connector.happenings(update):
                runner.receive(happening)

    async def start(application: _Application) -> None:
        runner.start()
        if post_init is not None:
            await post_init(application)

    async def stop(application: _Application) -> None:
        await runner.close()
        if post_stop is not None:
            await post_stop(application)

    application.add_handler(TypeHandler(Update, sail, block=True), group=_GROUP)
    application.post_init, application.post_stop = start, stop
    return runner


def serve(token: str, **options: Unpack[Options]) -> None:
    """Run a bot that does nothing else, until it is interrupted."""
    try:
        application = Application.builder().token(token).build()
        attach(application, **options)
        application.run_polling(allowed_updates=[Update.MESSAGE, Update.EDITED_MESSAGE])
    except InvalidToken:
        raise UsageError("Telegram refused the token") from None  # Its own message shows the token.
    except TelegramError as error:
        raise ConnectionError(f"Telegram cannot be reached: {type(error).__name__}") from None


class TelegramConnector:
    name = "telegram"

    def __init__(self, bot: telegram.Bot) -> None:
        self._bot = bot
        self._albums: deque[str] = deque(maxlen=256)

    async def post(self, room: str, thread: str | None, text: str) -> str:
        plain, entities = "", []
        for piece, is_code in spans(text):
            if is_code:
                entities.append(MessageEntity(MessageEntity.CODE, len(plain), len(piece)))
            plain += piece
        try:
            sent = await self._bot.send_message(
                int(room),
                plain,
                message_thread_id=int(thread) if thread else None,
                entities=MessageEntity.adjust_message_entities_to_utf_16(plain, entities),
                parse_mode=None,  # Or the application's default would read the text as markup.
                link_preview_options=telegram.LinkPreviewOptions(is_disabled=True),
            )
        except (Forbidden, BadRequest) as error:
            if isinstance(error, Forbidden) or _REFUSALS.search(error.message):
                raise CannotPostError(f"Telegram refused: {error.message}") from None
            raise
        return str(sent.id)

    async def whisper(self, room: str, person: str, text: str) -> None:
        # An anonymous admin posts as the group, so their "private chat" would be the group itself.
        if int(person) < 0:
            raise CannotPostError("an anonymous admin has no private chat")
        await self.post(person, None, text)

    def link(self, room: str, thread: str | None, message: str) -> str:
        if room.startswith("-100"):
            return f"https://t.me/c/{room.removeprefix('-100')}/{message}"
        return f"message {message} in group {room}"  # Only a supergroup's messages have links.

    def happenings(self, update: Update) -> Iterator[Happening]:
        if (event := update.message or update.edited_message) is None:
            return
        if event.migrate_to_chat_id or event.migrate_from_chat_id:
            new, old = event.migrate_to_chat_id, event.migrate_from_chat_id
            yield Moved(room=str(new or event.chat_id), was=str(old or event.chat_id))
        elif event.from_user is not None and (update.edited_message or self._counts(event)):
            yield self._received(event, event.from_user, edited=update.message is None)

    def _counts(self, event: telegram.Message) -> bool:
        """An album comes as a message for each photo, and only its first caption counts."""
        if event.media_group_id is None or not event.caption:
            return True
        first = event.media_group_id not in self._albums
        self._albums.append(event.media_group_id)
        return first

    def _received(self, event: telegram.Message, user: telegram.User, *, edited: bool) -> Received:
        text, parent, name = _words(event), event.reply_to_message, self._bot.name
        # A command for one bot among several is written "/nudge@name".
        opening = re.match(rf"(/\w+)?{re.escape(name)}\b", text, re.IGNORECASE)
        replies_to_bot = bool(parent and parent.from_user and parent.from_user.id == self._bot.id)
        if parent and parent.forum_topic_created:  # Every message in a topic replies to its start.
            parent, replies_to_bot = None, False
        file = None
        if sent := event.document:
            file = Attachment(sent.file_name or "", sent.file_size or 0, partial(_download, sent))
        return Received(
            message=Message(
                room=str(event.chat_id),
                id=str(event.id),
                author=str((event.sender_chat or user).id),
                text=text,
                at=event.date,
                # An anonymous admin posts as a bot, and a linked channel's posts as a person.
                is_bot=(user.is_bot and not event.sender_chat) or bool(event.is_automatic_forward),
                reply_to=str(parent.id) if parent else None,
                thread=str(event.message_thread_id) if event.is_topic_message else None,
                to_bot=replies_to_bot or name.lower() in text.lower(),
                edited=edited,  # Its time is in whole seconds, too coarse to put edits in order.
                private=event.chat.type == telegram.Chat.PRIVATE,
            ),
            is_staff=partial(self._is_staff, event, user),
            after_mention=opening and (opening[1] or "") + text[opening.end() :],
            attachment=file,
        )

    async def _is_staff(self, event: telegram.Message, user: telegram.User) -> bool:
        if event.sender_chat:
            return event.sender_chat.id == event.chat_id
        member = await self._bot.get_chat_member(event.chat_id, user.id)
        return member.status in (ChatMember.ADMINISTRATOR, ChatMember.OWNER)


def _words(event: telegram.Message) -> str:
    """A message's text, with the marks that Telegram keeps apart from it put back in."""
    text, entities = event.text or event.caption or "", event.entities or event.caption_entities
    if any(entity.type == MessageEntity.SPOILER for entity in entities):
        return hidden(text)
    # Someone without a username is mentioned by a name that looks like any other word.
    marks = {"code": ("`", "`"), "pre": ("```\n", "\n```"), "text_mention": ("@", "")}
    units = text.encode(_UTF16, "surrogatepass")
    for entity in sorted(entities, key=lambda entity: -entity.offset):
        if entity.type in marks:
            before, after = (mark.encode(_UTF16) for mark in marks[entity.type])
            start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
            units = units[:start] + before + units[start:end] + after + units[end:]
    return units.decode(_UTF16, "replace")


async def _download(file: telegram.Document) -> bytes:
    return bytes(await (await file.get_file()).download_as_bytearray())
