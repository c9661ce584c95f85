"""For Slack's Bolt, in its sync and async forms. A channel is a room."""

import asyncio
import html
import re
from collections.abc import Awaitable, Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from inspect import iscoroutinefunction
from threading import Event
from typing import TYPE_CHECKING, Any, Unpack

from sail_core.bots.connector import CannotPostError, Deleted, Happening, Received
from sail_core.bots.markup import spans
from sail_core.bots.options import Options, guarded
from sail_core.bots.runner import Runner
from sail_core.chat.message import Message
from sail_core.errors import UsageError, needs_extra

with needs_extra("slack"):
    from slack_bolt import App
    from slack_bolt.adapter.socket_mode import SocketModeHandler
    from slack_bolt.context.base_context import BaseContext
    from slack_bolt.error import BoltError
    from slack_sdk.errors import SlackApiError

if TYPE_CHECKING:
    from slack_bolt.async_app import AsyncApp  # It needs aiohttp, which a sync app does not.

_SPEECH = (None, "file_share", "me_message", "thread_broadcast")
_AUTOLINK = re.compile(r"<http://([^|<>]+)\|\1>")
"""Slack makes a link of any word that looks like a domain, such as week3.md."""

_REFUSALS = re.compile(
    "not_in_channel|channel_not_found|is_archived|restricted_action.*|missing_scope|no_permission"
)


def attach(app: "App | AsyncApp", **options: Unpack[Options]) -> Runner:
    """Add the facilitator to an app, ahead of any middleware that might stop a message."""
    connector = SlackConnector(app.client)
    runner = Runner(connector, **options)
    if isinstance(app, App):
        deliver = runner.start_in_background()
        fallback = _Fallback(app, "_listeners", lambda: None)

        # Bolt runs only the first listener that matches, so a listener of ours would hide the
        # owner's. Middleware sees every event, and passes it on.
        @app.use
        def sail(body: dict[str, Any], context: BaseContext, next: Callable[[], None]) -> None:
            _observe(connector, body, context, deliver, fallback)
            next()

    else:

        async def nothing() -> None:
            pass

        fallback = _Fallback(app, "_async_listeners", nothing)

        @app.use
        async def sail_async(
            body: dict[str, Any], context: BaseContext, next: Callable[[], Awaitable[None]]
        ) -> None:
            runner.start()
            _observe(connector, body, context, runner.receive, fallback)
            await next()

    return runner


def serve(bot_token: str, app_token: str, **options: Unpack[Options]) -> None:
    """Run a bot that does nothing else, in Socket Mode, until it is interrupted."""
    try:
        app = App(token=bot_token, request_verification_enabled=False)
        app.client.apps_connections_open(app_token=app_token)
    except BoltError:
        raise UsageError("Slack refused the bot token") from None
    except SlackApiError as error:
        raise UsageError(f"Slack refused the app token: {error.response['error']}") from None
    runner = attach(app, **options)
    handler: Any = SocketModeHandler(app, app_token)
    try:
        handler.connect()
        Event().wait()
    finally:
        handler.close()
        runner.stop()


def _observe(
    connector: "SlackConnector",
    body: dict[str, Any],
    context: BaseContext,
    deliver: Callable[[Happening], object],
    fallback: "_Fallback",
) -> None:
    with guarded():
        fallback.keep_last()
        for happening in connector.happenings(body.get("event") or {}, context):
            deliver(happening)


class _Fallback:
    """A listener that acknowledges the events that no other takes, or Slack would resend them."""

    def __init__(self, app: Any, listeners: str, nothing: Callable[[], object]) -> None:
        app.event(re.compile("^(message|channel_deleted|group_deleted)$"))(nothing)
        self._app, self._listeners = app, listeners
        self._ours = getattr(app, listeners)[-1]

    def keep_last(self) -> None:
        """Step behind the listeners that the owner has added since. Bolt has no call for that."""
        listeners = getattr(self._app, self._listeners)
        if listeners[-1] is not self._ours:
            setattr(self._app, self._listeners, sorted(listeners, key=lambda x: x is self._ours))


class SlackConnector:
    name = "slack"

    def __init__(self, client: Any) -> None:
        self._client = client
        self._clients: dict[str, Any] = {}
        """For an app that is installed in many workspaces, each channel's own client."""

    async def post(self, room: str, thread: str | None, text: str) -> str:
        return await self._send(room, text, channel=room, thread_ts=thread)

    async def whisper(self, room: str, person: str, text: str) -> None:
        await self._send(room, text, channel=person)

    def link(self, room: str, thread: str | None, message: str) -> str:
        query = f"?thread_ts={thread}" if thread else ""
        return f"https://slack.com/archives/{room}/p{message.replace('.', '')}{query}"

    def happenings(self, event: dict[str, Any], context: BaseContext) -> Iterator[Happening]:
        if event.get("type") in ("channel_deleted", "group_deleted"):
            yield Deleted(room=event["channel"])
        if event.get("type") != "message":
            return
        post = event.get("message", event)  # An edit wraps the message in its new form.
        room, kind = event["channel"], post.get("subtype")
        if self._client.token is None:
            self._clients[room] = context["client"]
        if kind in ("message_deleted", "tombstone"):  # A tombstone heads a surviving thread.
            yield Deleted(room=room, message=post.get("deleted_ts", post["ts"]))
        # A link's preview and a thread's first reply come as changes too.
        elif kind in _SPEECH and "bot_id" not in post and (post is event or "edited" in post):
            text = html.unescape(_AUTOLINK.sub(r"\1", post.get("text", "")))
            mention = f"<@{context.bot_user_id}>"
            message = Message(
                room=room,
                id=post["ts"],
                author=post["user"],
                text=text,
                at=_instant(post["ts"]),
                thread=None if post.get("thread_ts") == post["ts"] else post.get("thread_ts"),
                to_bot=mention in text,
                edited="edited" in post,
                edited_at=_instant(post["edited"]["ts"]) if "edited" in post else None,
                private=event.get("channel_type") in ("im", "mpim", "app_home"),
            )
            yield Received(
                message=message,
                is_staff=partial(self._is_staff, room, message.author),
                after_mention=text.removeprefix(mention) if text.startswith(mention) else None,
            )

    async def _is_staff(self, room: str, person: str) -> bool:
        user = (await self._call(room, "users_info", user=person))["user"]
        # Somebody from another organisation in a shared channel is an admin only of their own.
        ours = user.get("team_id") == (await self._call(room, "auth_test"))["team_id"]
        if ours and (user.get("is_admin") or user.get("is_owner")):
            return True
        channel = (await self._call(room, "conversations_info", channel=room))["channel"]
        return bool(channel.get("creator") == person)

    async def _send(self, room: str, text: str, **where: str | None) -> str:
        """Slack parses nothing inside a rich text block, so the words arrive as they are."""
        pieces = [_element(piece, code=code) for piece, code in spans(text)]
        section = {"type": "rich_text_section", "elements": pieces}
        sent = await self._call(
            room,
            "chat_postMessage",
            text=html.escape(text, quote=False),
            blocks=[{"type": "rich_text", "elements": [section]}],
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
            **where,
        )
        return str(sent["ts"])

    async def _call(self, room: str, method: str, **arguments: object) -> Any:
        call = partial(getattr(self._clients.get(room, self._client), method), **arguments)
        try:
            return await (call() if iscoroutinefunction(call) else asyncio.to_thread(call))
        except SlackApiError as error:
            if _REFUSALS.fullmatch(code := str(error.response.get("error"))):
                raise CannotPostError(f"Slack refused {method}: {code}") from None
            raise


def _element(text: str, *, code: bool) -> dict[str, object]:
    return {"type": "text", "text": text} | ({"style": {"code": True}} if code else {})


def _instant(ts: str) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)
