"""A Slack bot: SLACK_BOT_TOKEN=... SLACK_APP_TOKEN=... python examples/bots/slack_bot.py"""

import html
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from live import keep_time
from slack_bolt import App, BoltContext, Say
from slack_bolt.adapter.socket_mode import SocketModeHandler

from sail_core import Judge, Message
from sail_core.adapters import SqliteStore


def build(judge: Judge) -> App:
    # With Bolt's five threads, a deletion could overtake the message that it deletes.
    app = App(listener_executor=ThreadPoolExecutor(max_workers=1))

    @app.event("message")
    def hear(event: dict[str, Any], context: BoltContext, say: Say) -> None:
        post = event.get("message", event)  # An edit wraps the message in its new form.
        room, kind = event["channel"], post.get("subtype")
        if kind in ("message_deleted", "tombstone"):  # A tombstone heads a surviving thread.
            judge.forget(room=room, message=post.get("deleted_ts", post["ts"]))
        if kind not in (None, "file_share", "me_message", "thread_broadcast") or "bot_id" in post:
            return
        message = Message(
            room=room,
            id=post["ts"],
            author=post["user"],
            text=html.unescape(post.get("text", "")),
            at=datetime.fromtimestamp(float(post["ts"]), UTC),
            thread=None if post.get("thread_ts") == post["ts"] else post.get("thread_ts"),
            to_bot=f"<@{context.bot_user_id}>" in post.get("text", ""),
            edited="edited" in post,  # A link's preview and a first reply come as changes too.
            private=event.get("channel_type") in ("im", "mpim", "app_home"),
        )
        if turn := judge.observe(message):
            text = html.escape(turn.text, quote=False)
            try:
                posted = say(text, thread_ts=turn.thread, mrkdwn=False, unfurl_media=False)
            except Exception:
                judge.retract(turn)
                raise
            judge.sent(turn, id=posted["ts"])

    return app


if __name__ == "__main__":
    judge = Judge(store=SqliteStore("slack.db"))
    keep_time(judge)
    SocketModeHandler(build(judge), concurrency=1).start()  # type: ignore[no-untyped-call]
