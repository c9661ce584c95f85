"""Sync responses in, through `receive_response`, and client API requests out."""

import json
import time
from itertools import count

import nio
from live import AsyncJudge
from matrix_bot import listen

BOT, ROOM, THREAD = "@sail:test", "!physics:test", "$root"


class Service:
    mention_of_bot = "Sail:"

    def __init__(self, judge, run, monkeypatch):
        self.posts, self.failing = [], False
        self._run, self._sent, self._ids = run, {}, count(1)
        self.client = nio.AsyncClient("http://127.0.0.1")
        self.client.restore_login(BOT, "DEVICE", "token")
        monkeypatch.setattr(self.client, "_send", self._send)
        listen(self.client, AsyncJudge(judge))

    def say(self, text, *, bot=False, private=False, threaded=False, reply_to=None):
        content = {"msgtype": "m.notice" if bot else "m.text", "body": text}
        if self.mention_of_bot in text:
            content["m.mentions"] = {"user_ids": [BOT]}
        if threaded:
            content["m.relates_to"] = {"rel_type": "m.thread", "event_id": THREAD}
        if reply_to:
            content["m.relates_to"] = {"m.in_reply_to": {"event_id": reply_to}}
        event = self.event(content)
        self._sent[event["event_id"]] = event
        self.deliver(event, members=2 if private else 4)
        return event["event_id"]

    def repeat(self, id):
        self.deliver(self._sent[id])

    def edit(self, id, text, *, sender=None):
        new = {"msgtype": "m.text", "body": text}
        relation = {"rel_type": "m.replace", "event_id": id}
        content = new | {"body": f"* {text}", "m.new_content": new, "m.relates_to": relation}
        self.deliver(self.event(content, sender=sender or self._sent[id]["sender"]))

    def delete(self, id):
        self.deliver(self.event({}, type="m.room.redaction", redacts=id))

    def notice(self):
        self.deliver(self.event({"topic": "Falling"}, type="m.room.topic", state_key=""))

    def event(self, content, **fields):
        id = next(self._ids)
        return {
            "type": "m.room.message",
            "event_id": f"${id}",
            "sender": f"@u{id % 3}:test",
            "origin_server_ts": int(time.time() * 1000),
            "content": content,
        } | fields

    def deliver(self, event, *, members=4):
        summary = {"m.heroes": [], "m.joined_member_count": members, "m.invited_member_count": 0}
        room = {"timeline": {"events": [event]}, "summary": summary}
        sync = {"next_batch": f"s{next(self._ids)}", "rooms": {"join": {ROOM: room}}}
        self._run(self.client.receive_response(nio.SyncResponse.from_dict(sync)))

    async def _send(self, response, method, path, data=None, *_):
        if response is nio.RoomGetEventResponse:
            return response.from_dict(self._sent["$" + path.partition("%24")[2].partition("?")[0]])
        if self.failing:
            return response.from_dict({"errcode": "M_FORBIDDEN", "error": "muted"}, ROOM)
        content, id = json.loads(data), f"${next(self._ids)}"
        assert (content["msgtype"], content["m.mentions"]) == ("m.notice", {})
        threaded = content.get("m.relates_to", {}).get("event_id") == THREAD
        self.posts.append((id, content["body"], threaded))
        return response.from_dict({"event_id": id}, ROOM)
