"""For matrix-nio."""

import asyncio
import html
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar, Unpack
from urllib.parse import urlsplit

import msgspec

from sail_core.adapters.chats.matrix import Content, Event, own_words, to_message
from sail_core.bots.connector import (
    Attachment,
    CannotPostError,
    Deleted,
    Happening,
    Received,
    Unreadable,
)
from sail_core.bots.markup import CODE, hidden
from sail_core.bots.options import Options, guarded, log
from sail_core.bots.runner import Runner
from sail_core.errors import UsageError, needs_extra

with needs_extra("matrix"):
    import aiohttp
    import nio
    from nio.api import RoomPreset
    from nio.client.async_client import AsyncClient, AsyncClientConfig

R = TypeVar("R")

_DIGESTS = "Digests"
"""The name of the rooms that the bot makes in order to write to one person."""

_REFUSED_TOKEN = ("M_UNKNOWN_TOKEN", "M_MISSING_TOKEN")


def attach(client: AsyncClient, **options: Unpack[Options]) -> Runner:
    """Add the facilitator to a client, before it first syncs."""
    connector = MatrixConnector(client)
    runner, delay = Runner(connector, **options), 0.0

    async def on_event(room: nio.MatrixRoom, event: nio.Event) -> None:
        await runner.space_in(room.room_id)  # A first sync brings every room's history at once.
        with guarded():  # No server checks an event's content, and an error would end the sync.
            for happening in connector.happenings(room, event):
                runner.receive(happening)

    async def on_sync(response: nio.Response) -> None:
        nonlocal delay
        if not isinstance(response, nio.SyncError):
            delay = 0
            runner.start()
        else:
            delay = min(2 * delay or 1, 60)  # nio would try again at once, for ever.
            log.error("a sync failed with %s, so the next is in %g s", response.status_code, delay)
            await asyncio.sleep(delay)

    client.add_event_callback(on_event, nio.Event)
    client.add_response_callback(on_sync, (nio.SyncResponse, nio.SyncError))  # type: ignore[arg-type]
    return runner


def serve(token: str, homeserver: str, **options: Unpack[Options]) -> None:
    """Run a bot that does nothing else, until it is interrupted."""
    if urlsplit(homeserver).scheme not in ("http", "https"):
        raise UsageError("the homeserver must be a URL such as https://matrix.example.org")
    asyncio.run(_serve(token, homeserver.rstrip("/"), options))


async def _serve(token: str, homeserver: str, options: Options) -> None:
    # nio's annotations refuse several calls that its documentation shows.
    client: Any = AsyncClient(homeserver, config=AsyncClientConfig(max_timeouts=0))
    client.access_token = token

    def require_token(response: nio.Response) -> None:
        if getattr(response, "status_code", None) in _REFUSED_TOKEN:
            raise UsageError("the homeserver refused the token")

    async def accept(room: nio.MatrixRoom, event: nio.InviteMemberEvent) -> None:
        neighbour = event.sender.partition(":")[2] == client.user_id.partition(":")[2]
        if neighbour and (event.state_key, event.membership) == (client.user_id, "invite"):
            await client.join(room.room_id)

    try:
        try:
            require_token(me := await client.whoami())
        except (aiohttp.ClientError, TimeoutError):
            raise ConnectionError(f"{homeserver} cannot be reached") from None
        if not isinstance(me, nio.WhoamiResponse):
            raise ConnectionError(f"{homeserver} does not answer as a homeserver does")
        client.config = replace(client.config, max_timeouts=None)  # From now on, outlast an outage.
        client.add_response_callback(require_token, nio.SyncError)
        client.add_event_callback(accept, nio.InviteMemberEvent)
        runner = attach(client, **options)
        try:
            await client.sync_forever(30_000, sync_filter={"room": {"timeline": {"limit": 100}}})
        finally:
            await runner.close()
    finally:
        await client.close()


class MatrixConnector:
    name = "matrix"

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._encrypted: set[str] = set()

    async def post(self, room: str, thread: str | None, text: str) -> str:
        # Other bots ignore a notice, and with empty mentions no name in it notifies anyone.
        content: dict[str, Any] = {"msgtype": "m.notice", "body": text, "m.mentions": {}}
        if CODE.search(text):
            markup = CODE.sub(r"<code>\1</code>", html.escape(text)).replace("\n", "<br>")
            content |= {"format": "org.matrix.custom.html", "formatted_body": markup}
        if thread:
            content["m.relates_to"] = {"rel_type": "m.thread", "event_id": thread}
        sent = await self._client.room_send(room, "m.room.message", content)
        return str(_expect(nio.RoomSendResponse, sent).event_id)

    async def whisper(self, room: str, person: str, text: str) -> None:
        await self.post(await self._room_with(person), None, text)

    def link(self, room: str, thread: str | None, message: str) -> str:
        return f"https://matrix.to/#/{room}/{message}"

    def happenings(self, room: nio.MatrixRoom, event: nio.Event) -> Iterator[Happening]:
        id = room.room_id
        if isinstance(event, nio.RedactionEvent):
            sender = partial(self._sender, id, event.redacts)
            yield Deleted(room=id, message=event.redacts, sender=sender)
        elif isinstance(event, nio.MegolmEvent):
            if self._client.olm is None and id not in self._encrypted:
                self._encrypted.add(id)
                yield Unreadable(room=id)
        elif event.source.get("type") == "m.room.message" and event.sender != self._client.user_id:
            yield self._received(room, msgspec.convert(event.source, Event))

    def _received(self, room: nio.MatrixRoom, event: Event) -> Received:
        raw: dict[str, Any] = event.content
        content, me = msgspec.convert(raw, Content), self._client.user_id
        message = to_message(event, content, room.room_id, event.sender)
        if (edit := content.relation) and edit.rel_type == "m.replace":
            # Anyone can send an edit of any message. The judge believes only its author's.
            raw, content = raw["m.new_content"], msgspec.convert(raw["m.new_content"], Content)
            message = replace(message, id=edit.event_id or "", edited=True, edited_at=message.at)
        # A reply lists its parent's author among its mentions, so only names in the text count.
        text, to_bot = own_words(content), me in raw.get("m.mentions", {}).get("user_ids", ())
        if "data-mx-spoiler" in (content.formatted_body or "").rpartition("</mx-reply>")[2].lower():
            text = hidden(text)
        shown = room.users[me].display_name if me in room.users else None
        names = "|".join(
            re.escape(name) for name in (me[1:], shown, me[1:].partition(":")[0]) if name
        )
        opening = re.match(rf"(@)?(?:{names})(?:([:,])|\s|$)", text, re.IGNORECASE)
        called = opening if opening and (to_bot or opening[1] or opening[2]) else None
        file = None
        if content.msgtype == "m.file" and content.filename and "url" in raw:
            size, read = (
                int(raw.get("info", {}).get("size", 0)),
                partial(self._download, raw["url"]),
            )
            file = Attachment(name=content.filename, size=size, read=read)
        return Received(
            message=replace(message, text=text, to_bot=to_bot or called is not None),
            is_staff=partial(self._is_staff, room, event.sender),
            after_mention=text[called.end() :] if called else None,
            attachment=file,
        )

    async def _is_staff(self, room: nio.MatrixRoom, person: str) -> bool:
        if room.power_levels.get_user_level(person) >= max(room.power_levels.defaults.redact, 1):
            return True
        # From room version 12, a creator outranks everyone and is not listed in the power levels.
        creation = await self._creation(room.room_id)
        version = str(creation["content"].get("room_version", "1"))
        creators = [creation["sender"], *creation["content"].get("additional_creators", ())]
        return version.isdecimal() and int(version) >= 12 and person in creators

    async def _creation(self, room: str) -> dict[str, Any]:
        state = _expect(nio.RoomGetStateResponse, await self._client.room_get_state(room))
        return dict(next(event for event in state.events if event["type"] == "m.room.create"))

    async def _sender(self, room: str, id: str) -> tuple[str, datetime] | None:
        found = await self._client.room_get_event(room, id)
        source = _expect(nio.RoomGetEventResponse, found).event.source
        if source["type"] not in ("m.room.message", "m.room.encrypted"):
            return None  # Taking back a reaction is a redaction too.
        return source["sender"], datetime.fromtimestamp(source["origin_server_ts"] / 1000, UTC)

    async def _room_with(self, person: str) -> str:
        """A room that the bot made and shares with this person alone."""
        client = self._client
        for id, room in list(client.rooms.items()):
            alone = room.name == _DIGESTS and set(room.users) == {person, client.user_id}
            if alone and (await self._creation(id))["sender"] == client.user_id:
                return str(id)
        made = await client.room_create(
            name=_DIGESTS, is_direct=True, invite=[person], preset=RoomPreset.private_chat
        )
        return str(_expect(nio.RoomCreateResponse, made).room_id)

    async def _download(self, url: str) -> bytes:
        return bytes(_expect(nio.MemoryDownloadResponse, await self._client.download(url)).body)


def _expect(kind: type[R], response: object) -> R:
    """nio returns its errors, and does not raise them."""
    if isinstance(response, kind):
        return response
    code = getattr(response, "status_code", None)
    raise (CannotPostError if code == "M_FORBIDDEN" else ConnectionError)(f"Matrix said {code}")
