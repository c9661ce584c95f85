"""Events API bodies in, through `App.dispatch`, and Web API calls out."""

import time

from slack_bolt import BoltRequest
from slack_bot import build
from slack_sdk.web import SlackResponse, WebClient

THREAD = "1700000000.000100"


class Service:
    mention_of_bot = "<@UBOT>"

    def __init__(self, judge, run, monkeypatch):
        self.posts, self.failing = [], False
        self._sent, self._errors = {}, []
        monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-test")
        monkeypatch.delenv("SLACK_SIGNING_SECRET", raising=False)
        monkeypatch.setattr(WebClient, "api_call", self._call)
        self.app = build(judge)
        self.app.error(lambda error: self._errors.append(error))

    def say(self, text, *, bot=False, private=False, threaded=False, reply_to=None):
        event = {"ts": self._ts(), "user": f"U{len(self._sent) % 3}", "text": text}
        if bot:
            event["bot_id"] = "BOTHER"
        if private:
            event["channel_type"] = "im"
        if threaded or reply_to:
            event["thread_ts"] = reply_to or THREAD
        self._sent[event["ts"]] = event
        self.repeat(event["ts"])
        return event["ts"]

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
        event = {"type": "message", "channel": "C1", "channel_type": "channel"} | event
        body = {"type": "event_callback", "team_id": "T1", "event": event}
        assert self.app.dispatch(BoltRequest(body=body, mode="socket_mode")).status == 200
        self.app.listener_runner.listener_executor.submit(int).result()
        assert all(isinstance(error, ConnectionError) for error in self._errors), self._errors

    def _ts(self):
        return f"{time.time():.6f}"

    def _call(self, method, *, json=None, **_):
        data = {"ok": True, "user_id": "UBOT", "bot_id": "BSELF", "team_id": "T1", "ts": self._ts()}
        if method == "chat.postMessage":
            if self.failing:
                raise ConnectionError
            assert (json["channel"], json["mrkdwn"]) == ("C1", False)
            self.posts.append((data["ts"], json["text"], json.get("thread_ts") == THREAD))
        return SlackResponse(
            client=None,
            http_verb="POST",
            api_url=method,
            req_args={},
            data=data,
            headers={},
            status_code=200,
        )
