"""A Telegram bot: TELEGRAM_TOKEN=... python examples/bots/telegram_bot.py"""

import os

from live import AsyncJudge, keep_time
from telegram import Update
from telegram.ext import Application, ContextTypes, MessageHandler, filters

from sail_core import Judge, Message, Turn
from sail_core.adapters import SqliteStore


def listener(judge: AsyncJudge) -> MessageHandler[ContextTypes.DEFAULT_TYPE, None]:
    async def hear(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        event, user = update.effective_message, update.effective_user  # An edit has no `.message`.
        if event is None or user is None:
            return

        async def post(turn: Turn) -> str:
            topic = int(turn.thread) if turn.thread else None
            return str((await event.chat.send_message(turn.text, message_thread_id=topic)).id)

        text, parent = event.text or event.caption or "", event.reply_to_message
        # Someone without a username is mentioned by a name that looks like any other word.
        named = "".join(f"@{entity.user.id} " for entity in event.entities if entity.user)
        message = Message(
            room=str(event.chat_id),
            id=str(event.id),
            author=str((event.sender_chat or user).id),
            text=named + text,
            at=event.date,
            is_bot=user.is_bot and not event.sender_chat,  # An anonymous admin posts as a bot.
            reply_to=str(parent.id) if parent and not parent.forum_topic_created else None,
            thread=str(event.message_thread_id) if event.is_topic_message else None,
            to_bot=text.startswith("/") or context.bot.name.lower() in text.lower(),
            edited=update.edited_message is not None,
        )
        await judge.hear(message, post)

    return MessageHandler(filters.ChatType.GROUPS & ~filters.StatusUpdate.ALL, hear)


if __name__ == "__main__":
    judge = Judge(store=SqliteStore("telegram.db"))
    keep_time(judge)
    application = Application.builder().token(os.environ["TELEGRAM_TOKEN"]).build()
    application.add_handler(listener(AsyncJudge(judge)))
    application.run_polling()
