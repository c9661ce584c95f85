"""Bot API updates in, through `Update.de_json` and the application, and requests out."""

import json
import time
from itertools import count

from telegram import Update
from telegram.ext import Application, ApplicationHandlerStop, Defaults, MessageHandler, filters
from telegram.request import BaseRequest

from sail_core.bots.telegram import attach
from tests.bots.chat import Post

BOT = {"id": 99, "is_bot": True, "first_name": "Sail", "username": "sail_bot"}
GROUP = {"id": -1001, "type": "supergroup", "is_forum": True}
TOPIC, TEACHER = 500, 9
PLACES = {-1001: "room", -1002: "staff", TEACHER: "private", 10: "private"}


class Service(BaseRequest):
    mention, room, staff_room = "@Sail_bot", "-1001", "-1002"
    read_timeout = None

    def __init__(self, run, monkeypatch, **options):
        self.posts, self.seen, self.failing = [], [], False
        self._run, self._sent, self._ids, self._file = run, {}, count(1), b""
        builder = Application.builder().token("99:test").defaults(Defaults(parse_mode="HTML"))
        self.app = builder.updater(None).request(self).get_updates_request(self).build()
        self.runner = attach(self.app, **options)
        self.app.add_handler(MessageHandler(filters.TEXT, self._note), group=-1)
        run(self.app.initialize())

    def say(self, text, *, who=0, bot=False, private=False, threaded=False, reply_to=None, **more):
        message = self._message(TEACHER if who == "teacher" else 10 + who, text=text, **more)
        if bot:
            message["from"] = BOT | {"id": 98}
        if private:
            message["chat"] = {"id": message["from"]["id"], "type": "private"}
        if threaded:
            topic = {"name": "Falling", "icon_color": 0}
            opening = self._message(message_id=TOPIC, forum_topic_created=topic)
            message |= {"message_thread_id": TOPIC, "is_topic_message": True}
            message["reply_to_message"] = opening
        if reply_to:  # A chain of replies has a thread id too, but it is no topic.
            parent = self._message(message_id=int(reply_to))
            message |= {"message_thread_id": int(reply_to), "reply_to_message": parent}
        id = str(message["message_id"])
        self._sent[id] = message
        self.repeat(id)
        return id

    def spoil(self, before, secret):
        entity = {"type": "spoiler", "offset": len(before), "length": len(secret)}
        return self.say(before + secret, entities=[entity])

    def photo(self, **more):
        size = {"file_id": "f", "file_unique_id": "f", "width": 1, "height": 1}
        self.say(None, photo=[size], media_group_id="album", **more)

    def upload(self, caption, name, data):
        self._file, file = data, {"file_id": "f", "file_unique_id": "f", "file_size": len(data)}
        self.say(None, who="teacher", caption=caption, document=file | {"file_name": name})

    def repeat(self, id):
        self._deliver(message=self._sent[id])

    def edit(self, id, text):
        self._deliver(edited_message=self._sent[id] | {"text": text, "edit_date": int(time.time())})

    def notice(self):
        self._deliver(message=self._message(new_chat_members=[BOT]))

    def close(self):
        self._run(self.app.post_stop(self.app))

    def _deliver(self, **update):
        update = Update.de_json({"update_id": next(self._ids), **update}, self.app.bot)
        self._run(self.app.process_update(update))
        self._run(self.runner.idle())

    def _message(self, user=10, **fields):
        author = {"id": user, "is_bot": False, "first_name": "Ana"}
        sent = {"message_id": next(self._ids), "date": int(time.time())}
        return sent | {"chat": GROUP, "from": author} | fields

    async def _note(self, update, context):
        self.seen.append(update.effective_message.text)
        raise ApplicationHandlerStop

    async def initialize(self):
        pass

    async def shutdown(self):
        pass

    async def do_request(self, url, method, request_data=None, **_):
        result, sent = BOT, request_data.parameters if request_data else {}
        if "/file/" in url:
            return 200, self._file
        if url.endswith("/getFile"):
            result = {"file_id": "f", "file_unique_id": "f", "file_path": "documents/f"}
        elif url.endswith("/getChatMember"):
            status = "creator" if sent["user_id"] == TEACHER else "member"
            result = {"status": status, "user": BOT, "is_anonymous": False}
        elif url.endswith("/sendMessage"):
            where = PLACES.get(sent["chat_id"], "elsewhere")
            if self.failing and where != "staff":
                return 403, b'{"ok": false, "description": "Forbidden: bot was kicked"}'
            assert "parse_mode" not in sent
            units, result = sent["text"].encode("utf-16-le"), self._message()
            for code in reversed(sent.get("entities", [])):
                start, end = 2 * code["offset"], 2 * (code["offset"] + code["length"])
                units = b"`\0".join([units[:start], units[start:end], units[end:]])
            where = "thread" if sent.get("message_thread_id") == TOPIC else where
            self.posts.append(Post(str(result["message_id"]), units.decode("utf-16-le"), where))
        return 200, json.dumps({"ok": True, "result": result}).encode()
