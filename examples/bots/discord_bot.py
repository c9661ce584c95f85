"""A Discord bot: DISCORD_TOKEN=... python examples/bots/discord_bot.py"""

import os

import discord
from live import AsyncJudge, keep_time

from sail_core import Judge, Message, Turn
from sail_core.adapters import SqliteStore


class Bot(discord.Client):
    def __init__(self, judge: Judge) -> None:
        intents = discord.Intents(guilds=True, guild_messages=True, message_content=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self.judge = AsyncJudge(judge)

    async def on_message(self, event: discord.Message) -> None:
        async def post(turn: Turn) -> str:
            return str((await event.channel.send(turn.text, suppress_embeds=True)).id)

        parent = event.reference if event.type is discord.MessageType.reply else None
        message = Message(
            room=str(event.channel.id),  # A thread is a channel, with readers of its own.
            id=str(event.id),
            author=str(event.author.id),
            text=event.clean_content,
            at=event.created_at,
            is_bot=event.author.bot or event.is_system(),
            reply_to=str(parent.message_id) if parent else None,
            to_bot=self.user in event.mentions,
            edited=event.edited_at is not None,
            private=event.guild is None,
        )
        await self.judge.hear(message, post)

    # Only the raw events come for a message that has left the client's cache.

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.message.edited_at:  # A link's preview and a pin come as updates too.
            await self.on_message(event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.judge.forget(room=str(event.channel_id), message=str(event.message_id))

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for id in event.message_ids:
            await self.judge.forget(room=str(event.channel_id), message=str(id))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.judge.forget(room=str(event.thread_id))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.judge.forget(room=str(channel.id))


if __name__ == "__main__":
    judge = Judge(store=SqliteStore("discord.db"))
    keep_time(judge)
    Bot(judge).run(os.environ["DISCORD_TOKEN"])
