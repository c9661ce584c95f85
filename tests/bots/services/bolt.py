"""Events API bodies in, through the app's own dispatch, and Web API calls out."""

import asyncio
import html
import time
from concurrent.futures import ThreadPoolExecutor

from slack_bolt import App, BoltRequest
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.web import SlackResponse, WebClient
from slack_sdk.web.async_client import AsyncWebClient

from sail_core.bots.slack import attach
from tests.bots.chat import Post

THREAD = "1700000000.000100"
PLACES = {"C1": "room", "C2": "staff", "Uteacher": "private", "D1": "private"}


class Service:
    mention, room, staff_room = "<@UBOT>", "C1", "C2"

    def __init__(self, run, monkeypatch, **options):
        self.posts, self.seen, self.failing = [], [], False
        self.people = {"Uteacher": {"is_admin": True}}
        self._run, self._sent = run, {}
        monkeypatch.setattr(WebClient, "api_call", self._call)
        monkeypatch.setattr(AsyncWebClient, "api_call", self._call_async)
        self.start(options)

    def start(self, options):
        pool = ThreadPoolExecutor(max_workers=1)
        self.app = App(token="xoxb-test", signing_secret="s", listener_executor=pool)
        self.runner = attach(self.app, **options)
        self.app.message("")(lambda message: self.seen.append(html.unescape(message["text"])))

    def say(self, text, *, who=0, bot=False, private=False, threaded=False, reply_to=None):
        text = html.escape(text, quote=False).replace("&lt;@UBOT&gt;", self.mention)
        event = {"ts": self._ts(), "user": f"U{who}", "text": text}
        if bot:
            event["bot_id"] = "BOTHER"
        if private:
            event |= {"channel_type": "im", "channel": "D1"}
        if threaded or reply_to:
            event["thread_ts"] = reply_to or THREAD
        self._sent[event["ts"]] = event
        self.repeat(event["ts"])
        return event["ts"]

    def photo(self):
        self.deliver({"subtype": "file_share", "ts": self._ts(), "user": "U1", "text": ""})

    def repeat(self, id):
        self.deliver(self._sent[id])

    def edit(self, id, text):
        new = self._sent[id] | {"text": text, "edited": {"ts": self._ts()}}
        self.deliver({"subtype": "message_changed", "ts": self._ts(), "message": new})

    def delete(self, id):
        self.deliver({"subtype": "message_deleted", "ts": self._ts(), "deleted_ts": id})

    def notice(self):
        self.deliver({"subtype": "channel_join", "ts": self._ts(), "user": "U1", "text": "joined"})

    def deliver(self, event):
        """Slack sends an event again unless it is acknowledged, even if no listener wants it."""
        event = {"type": "message", "channel": "C1", "channel_type": "channel"} | event
        assert self.dispatch({"type": "event_callback", "team_id": "T1", "event": event}) == 200

    def dispatch(self, body):
        status = self.app.dispatch(BoltRequest(body=body, mode="socket_mode")).status
        self.app.listener_runner.listener_executor.submit(int).result()
        asyncio.run_coroutine_threadsafe(self.runner.idle(), self.runner._loop).result()
        return status

    def close(self):
        self.runner.stop()

    def _ts(self):
        return f"{time.time():.6f}"

    async def _call_async(self, method, **request):
        return self._call(method, **request)

    def _call(self, method, *, json=None, params=None, **_):
        data = {"ok": True, "user_id": "UBOT", "bot_id": "BSELF", "team_id": "T1", "ts": self._ts()}
        if method == "users.info":
            data["user"] = {"team_id": "T1"} | self.people.get(params["user"], {})
        elif method == "conversations.info":
            data["channel"] = {"creator": "Ufounder"}
        elif method == "chat.postMessage" and self.failing and json["channel"] != "C2":
            data = {"ok": False, "error": "not_in_channel"}
        elif method == "chat.postMessage":
            pieces = json["blocks"][0]["elements"][0]["elements"]
            text = "".join(f"`{p['text']}`" if "style" in p else p["text"] for p in pieces)
            assert (json["text"], json["mrkdwn"]) == (html.escape(text, quote=False), False)
            where = "thread" if json.get("thread_ts") == THREAD else PLACES[json["channel"]]
            self.posts.append(Post(data["ts"], text, where))
        request = {"http_verb": "POST", "api_url": method, "req_args": {}, "headers": {}}
        return SlackResponse(client=None, data=data, status_code=200, **request).validate()


class AsyncService(Service):
    def start(self, options):
        self.app = AsyncApp(token="xoxb-test", signing_secret="s", process_before_response=True)
        self.runner = attach(self.app, **options)

        @self.app.message("")
        async def note(message):
            self.seen.append(html.unescape(message["text"]))

    def dispatch(self, body):
        response = self._run(
            self.app.async_dispatch(AsyncBoltRequest(body=body, mode="socket_mode"))
        )
        self._run(self.runner.idle())
        return response.status
