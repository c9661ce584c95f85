"""A Telegram bot with a command of its own: TELEGRAM_TOKEN=... python telegram_bot.py"""

import os

from telegram import Update
from telegram.ext import Application, CommandHandler

from sail_core.bots.telegram import attach

application = Application.builder().token(os.environ["TELEGRAM_TOKEN"]).build()
attach(application)


async def ping(update: Update, context: object) -> None:
    if update.message:
        await update.message.reply_text("pong")


application.add_handler(CommandHandler("ping", ping))

if __name__ == "__main__":
    application.run_polling()
