"""Gateway payloads in, through discord.py's own parsers, and HTTP requests out."""

import asyncio
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

import discord
from discord.ext import commands

from sail_core.bots.discord import attach
from tests.bots.chat import Post

GUILD, CHANNEL, THREAD, STAFF, DIRECT, PRIVATE_THREAD, MODERATORS = "1234567"
BOT, TEACHER = 100_000_000_000_000_099, 9
PLACES = {CHANNEL: "room", THREAD: "thread", STAFF: "staff", DIRECT: "private"}


def user(id, **more):
    return {"id": str(id), "username": f"u{id}", "discriminator": "0", "avatar": None, **more}


def thread(id, type):
    times = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01"}
    counts = {"message_count": 0, "member_count": 0, "thread_metadata": times}
    return {"id": id, "type": type, "parent_id": CHANNEL, "owner_id": 10, "name": "t"} | counts


class Service:
    mention, room, staff_room = f"<@{BOT}>", CHANNEL, STAFF

    def __init__(self, run, monkeypatch, **options):
        self.posts, self.seen, self.failing = [], [], False
        self._run, self._sent, self._ids = run, {}, count(1)
        self.bot = self.client(discord.Intents(guilds=True, messages=True, message_content=True))
        self.runner = attach(self.bot, **options)

        @self.bot.event
        async def on_message(message):
            self.seen.append(message.content)

        run(self.bot._async_setup_hook())
        self._state = self.bot._connection
        self._state.max_messages = self._state._messages = None  # As after a restart.
        self._state.user = discord.ClientUser(state=self._state, data=user(BOT, bot=True))
        everyone = discord.Permissions(read_messages=True, send_messages=True).value
        moderate = discord.Permissions(manage_messages=True).value
        guild = {
            "id": GUILD,
            "name": "School",
            "channels": [{"id": id, "type": 0, "name": "c", "position": 0} for id in (2, 4)],
            "threads": [thread(THREAD, 11), thread(PRIVATE_THREAD, 12)],
            "roles": [
                {"id": GUILD, "name": "@everyone", "permissions": everyone},
                {"id": MODERATORS, "name": "teachers", "permissions": moderate},
            ],
        }
        self._state._add_guild_from_data(guild)
        monkeypatch.setattr(self.bot.http, "request", self._request)

    def client(self, intents):
        return discord.Client(intents=intents)

    def say(self, text, *, who=0, bot=False, private=False, threaded=False, reply_to=None, **more):
        author = user(98, bot=True) if bot else user(TEACHER if who == "teacher" else 10 + who)
        payload = self._payload(text, author)
        payload["member"] = {"roles": [MODERATORS] * (who == "teacher"), "flags": 0}
        if threaded:
            payload["channel_id"] = THREAD
        if private:
            payload["channel_id"] = DIRECT
            del payload["guild_id"], payload["member"]
        if reply_to:
            payload |= {"type": 19, "message_reference": {"message_id": reply_to, "channel_id": 2}}
        self._sent[payload["id"]] = payload | more
        self.repeat(payload["id"])
        return payload["id"]

    def spoil(self, before, secret):
        return self.say(f"{before}||{secret}||")

    def photo(self):
        self.say("")

    def upload(self, caption, name, data):
        async def download(url):
            return data

        self.bot.http.get_from_cdn = download
        file = {"id": 1, "size": len(data), "filename": name, "url": "u", "proxy_url": "u"}
        self.say(caption, who="teacher", attachments=[file])

    def repeat(self, id):
        self.deliver("MESSAGE_CREATE", self._sent[id])

    def edit(self, id, text):
        change = {"content": text, "edited_timestamp": datetime.now(UTC).isoformat()}
        self.deliver("MESSAGE_UPDATE", self._sent[id] | change)

    def delete(self, id):
        channel = self._sent[id]["channel_id"]
        self.deliver("MESSAGE_DELETE", {"id": id, "channel_id": channel, "guild_id": GUILD})

    def notice(self):
        self.say("joined", type=7)

    def deliver(self, name, payload):
        async def dispatch():
            self._state.parsers[name](payload)
            await asyncio.sleep(0)
            await self.runner.idle()

        self._run(dispatch())

    def close(self):
        pass

    def _payload(self, text, author):
        return {
            "id": str(discord.utils.time_snowflake(datetime.now(UTC)) + next(self._ids)),
            "type": 0,
            "guild_id": GUILD,
            "channel_id": CHANNEL,
            "author": author,
            "content": text,
            "mentions": [user(BOT, bot=True)] if self.mention in text else [],
        }

    async def _request(self, route, *, json, **_):
        if route.path == "/users/@me/channels":
            assert json["recipient_id"] == TEACHER
            return {"id": DIRECT, "type": 1, "recipients": [user(TEACHER)]}
        where = PLACES.get(str(route.channel_id), "elsewhere")
        if self.failing and where != "staff":
            refusal = {"code": 50013, "message": "Missing Permissions"}
            raise discord.Forbidden(SimpleNamespace(status=403, reason="Forbidden"), refusal)
        assert json["allowed_mentions"]["parse"] == []
        assert json["flags"] & discord.MessageFlags.suppress_embeds.flag
        payload = self._payload(json["content"], user(BOT, bot=True))
        self.posts.append(Post(payload["id"], json["content"], where))
        return payload


class BotService(Service):
    """The same, for a `commands.Bot` whose prefix is the one that ours begins with."""

    def client(self, intents):
        return commands.Bot("!", intents=intents)
