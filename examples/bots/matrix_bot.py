"""A Matrix bot: MATRIX_SERVER=https://... MATRIX_TOKEN=... python examples/bots/matrix_bot.py"""

import asyncio
import os
import re
from datetime import UTC, datetime

import nio
from live import AsyncJudge, keep_time
from nio.client.async_client import AsyncClient

from sail_core import Judge, Message, Turn
from sail_core.adapters import SqliteStore


def listen(client: AsyncClient, judge: AsyncJudge) -> None:
    async def post(turn: Turn) -> str:
        # Other bots ignore a notice, and with empty mentions no name in it notifies anyone.
        content = {"msgtype": "m.notice", "body": turn.text, "m.mentions": {}}
        if turn.thread:
            content["m.relates_to"] = {"rel_type": "m.thread", "event_id": turn.thread}
        sent = await client.room_send(turn.room, "m.room.message", content, tx_id=turn.id)
        if not isinstance(sent, nio.RoomSendResponse):  # nio returns its errors.
            raise ConnectionError(str(sent))
        return sent.event_id

    async def hear(room: nio.MatrixRoom, event: nio.Event) -> None:
        if isinstance(event, nio.RedactionEvent):
            await judge.forget(room=room.room_id, message=event.redacts)
        elif isinstance(event, nio.RoomMessageText) and event.sender != client.user_id:
            try:
                message = await read(client, room, event)
            except (AttributeError, KeyError, TypeError, ValueError):
                return  # No server checks an event's content, and an error here would end the sync.
            await judge.hear(message, post)

    client.add_event_callback(hear, nio.Event)


async def read(client: AsyncClient, room: nio.MatrixRoom, event: nio.Event) -> Message:
    id, content = event.event_id, event.source["content"]
    relation = content.get("m.relates_to", {})
    if edited := relation.get("rel_type") == "m.replace":
        id, content = relation["event_id"], content["m.new_content"]
        found = await client.room_get_event(room.room_id, id)
        if isinstance(found, nio.RoomGetEventResponse) and found.event.sender != event.sender:
            raise ValueError("anyone can send an edit, but only its author's counts")
    parent = {} if relation.get("is_falling_back") else relation.get("m.in_reply_to", {})
    named = content.get("m.mentions", {}).get("user_ids", [])
    return Message(
        room=room.room_id,
        id=id,
        author=event.sender,
        # The body shows a mention as a plain name, and may open with a copy of what it answers.
        text=" ".join([*named, re.sub(r"\A(> .*\n)+\n", "", content["body"])]),
        at=datetime.fromtimestamp(event.server_timestamp / 1000, UTC),
        reply_to=parent.get("event_id"),
        thread=relation["event_id"] if relation.get("rel_type") == "m.thread" else None,
        to_bot=client.user_id in named,
        edited=edited,
        private=room.member_count <= 2,
    )


async def run(judge: Judge) -> None:
    client = AsyncClient(os.environ["MATRIX_SERVER"])
    client.access_token = os.environ["MATRIX_TOKEN"]
    if isinstance(me := await client.whoami(), nio.WhoamiError):
        raise SystemExit(str(me))
    listen(client, AsyncJudge(judge))
    keep_time(judge)
    await client.sync_forever(timeout=30_000, sync_filter={"room": {"timeline": {"limit": 100}}})


if __name__ == "__main__":
    asyncio.run(run(Judge(store=SqliteStore("matrix.db"))))
