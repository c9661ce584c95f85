"""Sync responses in, through `receive_response`, and client API requests out."""

import html
import json
import re
import time
from itertools import count
from urllib.parse import unquote

import nio

from sail_core.bots.matrix import attach
from tests.bots.chat import Post

BOT, ROOM, STAFF, DIRECT, THREAD = "@sail:test", "!physics:test", "!staff:test", "!dm:test", "$root"
PLACES = {ROOM: "room", STAFF: "staff", DIRECT: "private"}


def pill(user, name):
    return f'<a href="https://matrix.to/#/{user}">{name}</a>'


class Service:
    mention, room, staff_room = "Sail:", ROOM, STAFF

    def __init__(self, run, monkeypatch, **options):
        self.posts, self.seen, self.failing = [], [], False
        self._run, self._sent, self._ids, self._file = run, {}, count(1), b""
        self.client = nio.AsyncClient("http://127.0.0.1")
        self.client.restore_login(BOT, "DEVICE", "token")
        monkeypatch.setattr(self.client, "_send", self._send)
        self.runner = attach(self.client, **options)
        self.client.add_event_callback(lambda _, e: self.seen.append(e.body), nio.RoomMessageText)
        levels = {"users": {"@uteacher:test": 50}}
        self.deliver(self.event(levels, type="m.room.power_levels", state_key=""))

    def say(self, text, *, who=0, bot=False, private=False, threaded=False, reply_to=None, **more):
        content = {"msgtype": "m.notice" if bot else "m.text", "body": text}
        if text.startswith(self.mention):
            content["m.mentions"] = {"user_ids": [BOT]}
            content["formatted_body"] = text.replace("Sail", pill(BOT, "Sail"), 1)
        if threaded:
            content["m.relates_to"] = {"rel_type": "m.thread", "event_id": THREAD}
        if reply_to:
            parent = self._sent[reply_to]["sender"] if reply_to in self._sent else BOT
            content["m.relates_to"] = {"m.in_reply_to": {"event_id": reply_to}}
            content["m.mentions"] = {"user_ids": [parent]}
        event = self.event(content | more, sender=f"@u{who}:test")
        self.deliver(event, room=DIRECT if private else ROOM)
        return event["event_id"]

    def spoil(self, before, secret):
        markup = f"{before}<span data-mx-spoiler>{secret}</span>"
        return self.say(before + secret, format="org.matrix.custom.html", formatted_body=markup)

    def photo(self):
        self.say("IMG_1.png", msgtype="m.image", url="mxc://test/photo")

    def upload(self, caption, name, data):
        self._file, file = data, {"filename": name, "info": {"size": len(data)}}
        self.say(caption, who="teacher", msgtype="m.file", url="mxc://test/notes", **file)

    def repeat(self, id):
        self.deliver(self._sent[id])

    def edit(self, id, text, *, sender=None):
        new = {"msgtype": "m.text", "body": text}
        relation = {"rel_type": "m.replace", "event_id": id}
        content = new | {"body": f"* {text}", "m.new_content": new, "m.relates_to": relation}
        self.deliver(event := self.event(content, sender=sender or self._sent[id]["sender"]))
        return event["event_id"]

    def delete(self, id):
        redaction = self.event({}, type="m.room.redaction", redacts=id)
        self._sent[id] |= {"content": {}, "unsigned": {"redacted_because": redaction}}
        self.deliver(redaction)

    def notice(self):
        self.deliver(self.event({"topic": "Falling"}, type="m.room.topic", state_key=""))

    def event(self, content, **fields):
        id, at = f"${next(self._ids)}", int(time.time() * 1000)
        event = {"type": "m.room.message", "event_id": id, "sender": "@u0:test"}
        self._sent[id] = event | {"origin_server_ts": at, "content": content} | fields
        return self._sent[id]

    def deliver(self, *events, room=ROOM):
        joined = {room: {"timeline": {"events": json.loads(json.dumps(events))}}}
        sync = {"next_batch": f"s{next(self._ids)}", "rooms": {"join": joined}}
        self._run(self.client.receive_response(nio.SyncResponse.from_dict(sync)))
        self._run(self.runner.idle())

    def close(self):
        pass

    async def _send(self, response, method, path, data=None, *_, **__):
        parts = unquote(path).partition("?")[0].split("/")
        if response is nio.RoomGetEventResponse:
            return response.from_dict(self._sent[parts[-1]])
        if response is nio.MemoryDownloadResponse:
            return response(self._file, "text/markdown", None)
        if response is nio.RoomGetStateResponse:
            creation = {"type": "m.room.create", "sender": "@ufounder:test"}
            return response([creation | {"content": {"room_version": "12"}}], ROOM)
        if response is nio.RoomCreateResponse:
            assert json.loads(data)["invite"] == ["@uteacher:test"]
            return response(DIRECT)
        where = PLACES[parts[5]]
        if self.failing and where != "staff":
            return response.from_dict({"errcode": "M_FORBIDDEN", "error": "muted"}, ROOM)
        content, id = json.loads(data), f"${next(self._ids)}"
        assert (content["msgtype"], content["m.mentions"]) == ("m.notice", {})
        markup = content.get("formatted_body", html.escape(content["body"]))
        text = html.unescape(re.sub("</?code>", "`", markup).replace("<br>", "\n"))
        assert text == content["body"]
        threaded = content.get("m.relates_to", {}).get("event_id") == THREAD
        self.posts.append(Post(id, text, "thread" if threaded else where))
        return response.from_dict({"event_id": id}, ROOM)
