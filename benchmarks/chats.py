"""How long `read_chat` takes on a small and a large file of each format, beside other parsers.

Run `pip install chat-miner webvtt-py whatstk`, then `python -m benchmarks.chats`.
"""

import json
import logging
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stderr
from datetime import UTC, datetime, timedelta
from functools import partial
from io import StringIO
from pathlib import Path

import webvtt
from chatminer.chatparsers import TelegramJsonParser, WhatsAppParser
from whatstk import df_from_whatsapp

from sail_core.adapters.chats import read_chat

SENTENCE = "why do heavy rocks fall faster than a feather in air but not in the café's vacuum"
WORDS = SENTENCE.split()
START = datetime(2026, 1, 15, tzinfo=UTC)

Row = tuple[int, str, str, datetime]


def lines(pattern: str, heading: str = "") -> Callable[[list[Row]], str]:
    return lambda rows: heading + "".join(pattern.format(*row) + "\n" for row in rows)


def export(record: Callable[..., object], **around: object) -> Callable[[list[Row]], str]:
    def write(rows: list[Row]) -> str:
        records = [record(*row) for row in rows]
        document = around | {"messages": records} if around else records
        return json.dumps(document, indent=1, ensure_ascii=False)

    return write


WRITERS = {
    "native.jsonl": lines('{{"room": "r", "id": {}, "author": "{}", "text": "{}", "at": "{}"}}'),
    "table.csv": lines("{},{},{},{:%m/%d/%Y %I:%M %p}", "id,author,text,time\n"),
    "irc.log": lines("[{3:%X}] <{1}> {2}"),
    "whatsapp.txt": lines("{3:%d/%m/%Y, %H:%M} - {1}: {2}"),
    "zoom.txt": lines("{3:%X} From {1} to Everyone:\n\t{2}"),
    "teams.vtt": lines("\n{3:%X}.000 --> {3:%X}.900\n<v {1}>{2}</v>", "WEBVTT\n"),
    "slack.json": export(
        lambda n, who, text, at: {"user": who, "text": text, "ts": str(at.timestamp())}
    ),
    "discord.json": export(
        lambda n, who, text, at: {
            "id": str(n),
            "author": {"id": who, "name": who},
            "content": text,
            "timestamp": str(at),
        },
        guild={},
        channel={"id": "1"},
    ),
    "matrix.json": export(
        lambda n, who, text, at: {
            "type": "m.room.message",
            "event_id": f"${n}",
            "sender": who,
            "origin_server_ts": at.timestamp() * 1000,
            "content": {"msgtype": "m.text", "body": text},
        },
        room_name="r",
    ),
    "telegram.json": export(
        lambda n, who, text, at: {
            "id": n,
            "from": who,
            "from_id": who,
            "text": text,
            "date_unixtime": f"{at.timestamp():.0f}",
        },
        name="r",
    ),
}
PEERS: dict[str, dict[str, Callable[[str], object]]] = {
    "whatsapp.txt": {
        "chat-miner": lambda path: WhatsAppParser(path).parse_file(),
        "whatstk": df_from_whatsapp,
    },
    "telegram.json": {"chat-miner": lambda path: TelegramJsonParser(path).parse_file()},
    "teams.vtt": {"webvtt-py": lambda path: [(cue.voice, cue.text) for cue in webvtt.read(path)]},
}


def milliseconds(read: Callable[[str], object], path: Path) -> float:
    times = []
    for _ in range(3):
        with redirect_stderr(StringIO()):
            started = time.process_time()
            read(str(path))
            times.append(time.process_time() - started)
    return 1000 * min(times)


def main() -> None:
    logging.disable()
    rng = random.Random(0)
    rows = [
        (
            n,
            f"user{rng.randrange(30)}",
            " ".join(rng.choices(WORDS, k=12)),
            START + timedelta(seconds=7 * n),
        )
        for n in range(50_000)
    ]
    print("| File | Reader | 200 messages, ms | 50,000 messages, ms |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            paths = [Path(folder, f"{size}{name}") for size in ("small", "large")]
            for path, part in zip(paths, (rows[:200], rows), strict=True):
                path.write_text(write(part), "utf-8")
                assert len(read_chat(path, timezone=UTC)) == len(part)
            readers = {"`read_chat`": partial(read_chat, timezone=UTC), **PEERS.get(name, {})}
            for reader, read in readers.items():
                small, large = (milliseconds(read, path) for path in paths)
                print(f"| {name} | {reader} | {small:.1f} | {large:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
