"""Bot API updates in, through `Update.de_json` and the handler's filters, and requests out."""

import json
import time
from itertools import count

from live import AsyncJudge
from telegram import Update
from telegram.ext import Application
from telegram.request import BaseRequest
from telegram_bot import listener

BOT = {"id": 99, "is_bot": True, "first_name": "Sail", "username": "sail_bot"}
GROUP = {"id": -1001, "type": "supergroup", "is_forum": True}
TOPIC = 500


class Service(BaseRequest):
    mention_of_bot = "@Sail_bot"
    read_timeout = None

    def __init__(self, judge, run, monkeypatch):
        self.posts, self.failing = [], False
        self._run, self._sent, self._ids, self._errors = run, {}, count(1), []
        builder = Application.builder().token("99:test").updater(None)
        self.app = builder.request(self).get_updates_request(self).build()
        self.app.add_handler(listener(AsyncJudge(judge)))
        self.app.add_error_handler(self._note)
        run(self.app.initialize())

    def say(self, text, *, bot=False, private=False, threaded=False, reply_to=None, **more):
        message = self._message(text=text, **more)
        if bot:
            message["from"] = BOT | {"id": 98}
        if private:
            message["chat"] = {"id": 10, "type": "private"}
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

    def repeat(self, id):
        self._deliver(message=self._sent[id])

    def edit(self, id, text):
        self._deliver(edited_message=self._sent[id] | {"text": text, "edit_date": int(time.time())})

    def notice(self):
        self._deliver(message=self._message(new_chat_members=[BOT]))

    def _deliver(self, **update):
        update = Update.de_json({"update_id": next(self._ids), **update}, self.app.bot)
        self._run(self.app.process_update(update))
        assert not self._errors

    def _message(self, **fields):
        id = next(self._ids)
        author = {"id": 10 + id % 3, "is_bot": False, "first_name": "Ana"}
        return {"message_id": id, "date": int(time.time()), "chat": GROUP, "from": author} | fields

    async def _note(self, update, context):
        self._errors.append(context.error)

    async def initialize(self):
        pass

    async def shutdown(self):
        pass

    async def do_request(self, url, method, request_data=None, **_):
        result = BOT
        if url.endswith("/sendMessage"):
            if self.failing:
                return 403, b'{"ok": false, "description": "Forbidden: bot was kicked"}'
            sent, result = request_data.parameters, self._message()
            assert sent["chat_id"] == GROUP["id"]
            assert "parse_mode" not in sent
            threaded = sent.get("message_thread_id") == TOPIC
            self.posts.append((str(result["message_id"]), sent["text"], threaded))
        return 200, json.dumps({"ok": True, "result": result}).encode()
