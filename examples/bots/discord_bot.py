"""A Discord bot with a command of its own: DISCORD_TOKEN=... python discord_bot.py"""

import os

import discord
from discord.ext import commands

from sail_core.bots.discord import attach

bot = commands.Bot("!", intents=discord.Intents(guilds=True, messages=True, message_content=True))
attach(bot)


@bot.command()
async def ping(context: commands.Context[commands.Bot]) -> None:
    await context.send("pong")


if __name__ == "__main__":
    bot.run(os.environ["DISCORD_TOKEN"])
