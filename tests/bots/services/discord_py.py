"""Gateway payloads in, through discord.py's own parsers, and HTTP requests out."""

import asyncio
from datetime import UTC, datetime

import discord
from discord_bot import Bot

GUILD, CHANNEL, THREAD = "1", "2", "3"
BOT = 100_000_000_000_000_099


def user(id, **more):
    return {"id": str(id), "username": f"u{id}", "discriminator": "0", "avatar": None, **more}


class Service:
    mention_of_bot = f"<@{BOT}>"

    def __init__(self, judge, run, monkeypatch):
        self.posts, self.failing = [], False
        self._run, self._sent, self._count = run, {}, 0
        self.bot = Bot(judge)
        run(self.bot._async_setup_hook())
        self._state = self.bot._connection
        self._state.max_messages = self._state._messages = None  # As after a restart.
        self._state.user = discord.ClientUser(state=self._state, data=user(BOT, bot=True))
        channel = {"id": CHANNEL, "type": 0, "name": "physics", "position": 0}
        self._state._add_guild_from_data({"id": GUILD, "name": "School", "channels": [channel]})
        monkeypatch.setattr(self.bot.http, "request", self._request)
        monkeypatch.setattr(self.bot, "on_error", self._raise, raising=False)

    def say(self, text, *, bot=False, private=False, threaded=False, reply_to=None):
        payload = self._payload(text, user(BOT, bot=True) if bot else user(10 + self._count % 3))
        if threaded:
            payload["channel_id"] = THREAD
        if private:
            del payload["guild_id"]
        if reply_to:
            payload |= {"type": 19, "message_reference": {"message_id": reply_to, "channel_id": 2}}
        self._sent[payload["id"]] = payload
        self.repeat(payload["id"])
        return payload["id"]

    def repeat(self, id):
        self.deliver("MESSAGE_CREATE", self._sent[id])

    def edit(self, id, text):
        change = {"content": text, "edited_timestamp": datetime.now(UTC).isoformat()}
        self.deliver("MESSAGE_UPDATE", self._sent[id] | change)

    def delete(self, id):
        self.deliver("MESSAGE_DELETE", {"id": id, "channel_id": CHANNEL, "guild_id": GUILD})

    def notice(self):
        self.deliver("MESSAGE_CREATE", self._payload("", user(10)) | {"type": 7})

    def deliver(self, name, payload):
        async def dispatch():
            self._state.parsers[name](payload)
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

        self._run(dispatch())

    def _payload(self, text, author):
        self._count += 1
        return {
            "id": str(discord.utils.time_snowflake(datetime.now(UTC)) + self._count),
            "type": 0,
            "guild_id": GUILD,
            "channel_id": CHANNEL,
            "author": author,
            "content": text,
            "mentions": [user(BOT, bot=True)] if self.mention_of_bot in text else [],
        }

    async def _request(self, route, *, json, **_):
        if self.failing:
            raise ConnectionError
        assert json["allowed_mentions"]["parse"] == []
        assert json["flags"] & discord.MessageFlags.suppress_embeds.flag
        payload = self._payload(json["content"], user(BOT, bot=True))
        self.posts.append((payload["id"], json["content"], str(route.channel_id) == THREAD))
        return payload

    async def _raise(self, *_):
        raise  # discord.py would log it and go on.
