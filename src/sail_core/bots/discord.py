"""For discord.py. A channel is a room, and its public threads are that room's conversations."""

import re
from collections.abc import Iterator
from typing import Any, Unpack

from sail_core.bots.connector import Attachment, CannotPostError, Deleted, Happening, Received
from sail_core.bots.markup import hidden
from sail_core.bots.options import Options, guarded
from sail_core.bots.runner import Runner
from sail_core.chat.message import Message
from sail_core.errors import UsageError, needs_extra

with needs_extra("discord"):
    import discord
    from discord.ext import commands

_CODE = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)


def attach(client: discord.Client, **options: Unpack[Options]) -> Runner:
    """Add the facilitator to a `Client` or a `commands.Bot`, before or after it connects."""
    intents = client.intents
    if not (intents.guilds and intents.guild_messages and intents.message_content):
        raise UsageError("the client needs the guilds, guild_messages and message_content intents")
    connector = DiscordConnector(client)
    runner, dispatch = Runner(connector, **options), client.dispatch

    def tap(event: str, /, *args: Any, **kwargs: Any) -> None:
        with guarded():
            if event == "ready":
                runner.start()
            for happening in connector.happenings(event, *args):
                runner.receive(happening)
        dispatch(event, *args, **kwargs)

    # A plain Client holds one handler for each event, so a handler of ours would replace the
    # owner's. Its connection keeps a reference of its own to `dispatch`.
    client.dispatch = client._connection.dispatch = tap  # type: ignore[method-assign]
    name = runner.choices.prefix[1:]
    if isinstance(client, commands.Bot) and name and client.get_command(name) is None:
        client.command(name=name, hidden=True)(_nothing)
    return runner


def serve(token: str, **options: Unpack[Options]) -> None:
    """Run a bot that does nothing else, until it is interrupted."""
    client = discord.Client(
        intents=discord.Intents(guilds=True, messages=True, message_content=True)
    )
    attach(client, **options)
    try:
        client.run(token, log_handler=None)
    except discord.LoginFailure:
        raise UsageError("Discord refused the token") from None
    except discord.PrivilegedIntentsRequired:
        raise UsageError("turn on Message Content for this bot in Discord's portal") from None
    except discord.DiscordException as error:
        raise ConnectionError(f"Discord failed: {error}") from None


async def _nothing(context: commands.Context[Any]) -> None:
    """Keeps a bot whose own prefix is "!" from reporting "!sail" as an unknown command."""


class DiscordConnector:
    name = "discord"

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    async def post(self, room: str, thread: str | None, text: str) -> str:
        try:
            return await _send(self._client.get_partial_messageable(int(thread or room)), text)
        except discord.Forbidden as error:
            raise CannotPostError(f"Discord refused with code {error.code}") from None

    async def whisper(self, room: str, person: str, text: str) -> None:
        await _send(await self._client.create_dm(discord.Object(int(person))), text)

    def link(self, room: str, thread: str | None, message: str) -> str:
        guild = getattr(self._client.get_channel(int(room)), "guild", None)
        server = guild.id if guild else "@me"
        return f"https://discord.com/channels/{server}/{thread or room}/{message}"

    def happenings(self, event: str, *args: Any) -> Iterator[Happening]:
        """Only the raw events come for a message that has left the client's cache."""
        match event, args:
            case "message", [discord.Message() as message]:
                yield self._received(message)
            case "raw_message_edit", [discord.RawMessageUpdateEvent() as update]:
                if update.message.edited_at:  # A link's preview and a pin come as updates too.
                    yield self._received(update.message)
            case "raw_message_delete", [discord.RawMessageDeleteEvent() as one]:
                for room in self._rooms(one.guild_id, one.channel_id):
                    yield Deleted(room=room, message=str(one.message_id))
            case "raw_bulk_message_delete", [discord.RawBulkMessageDeleteEvent() as many]:
                for room in self._rooms(many.guild_id, many.channel_id):
                    yield from (Deleted(room=room, message=str(id)) for id in many.message_ids)
            case "raw_thread_delete", [discord.RawThreadDeleteEvent() as thread]:
                yield Deleted(room=str(thread.parent_id), thread=str(thread.thread_id))
            case "guild_channel_delete", [discord.abc.GuildChannel() as channel]:
                yield Deleted(room=str(channel.id))

    def _rooms(self, guild_id: int | None, channel_id: int) -> list[str]:
        """The rooms that a message may be in. An archived thread has left the cache."""
        if (guild := self._client.get_guild(guild_id or 0)) is None:
            return [str(channel_id)]
        match guild.get_channel_or_thread(channel_id):
            case discord.Thread() as thread:
                return [str(thread.parent_id)]
            case None:
                return [str(channel.id) for channel in guild.channels]
        return [str(channel_id)]

    def _received(self, event: discord.Message) -> Received:
        channel, author, text = event.channel, event.author, event.clean_content
        thread = channel if isinstance(channel, discord.Thread) else None
        parent = event.reference if event.type is discord.MessageType.reply else None
        # Typing the bot's name often completes to the role that Discord made for it.
        ours = [self._client.user, event.guild and event.guild.self_role]
        ids = "|".join(str(each.id) for each in ours if each)
        mention = re.search(rf"<@[!&]?(?:{ids})>", event.content)

        async def is_staff() -> bool:
            member = isinstance(author, discord.Member)
            return member and channel.permissions_for(author).manage_messages  # type: ignore[arg-type]

        file = next(iter(event.attachments), None)
        return Received(
            message=Message(
                room=str(thread.parent_id if thread else channel.id),
                id=str(event.id),
                author=str(author.id),
                text=hidden(text) if _SPOILER.search(_CODE.sub("code", text)) else text,
                at=event.created_at,
                is_bot=author.bot or event.is_system(),
                reply_to=str(parent.message_id) if parent else None,
                thread=str(thread.id) if thread else None,
                to_bot=mention is not None or self._client.user in event.mentions,
                edited=event.edited_at is not None,
                edited_at=event.edited_at,
                # A private thread has fewer readers than its channel.
                private=event.guild is None or bool(thread and thread.is_private()),
            ),
            is_staff=is_staff,
            after_mention=event.content[mention.end() :]
            if mention and not mention.start()
            else None,
            attachment=Attachment(file.filename, file.size, file.read) if file else None,
        )


async def _send(channel: discord.abc.Messageable, text: str) -> str:
    nobody = discord.AllowedMentions.none()
    return str((await channel.send(text, allowed_mentions=nobody, suppress_embeds=True)).id)
