"""Reads the public corpora that the benchmarks measure against. None of them ships here."""

import json
from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from sail_core.judge.message import Message

START = datetime(2026, 1, 5, tzinfo=UTC)


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def irc(data: Path) -> list[Message]:
    """The IRC rooms, without the annotators' reply links, which a live bot would not have."""
    messages = []
    latest = defaultdict(lambda: START)
    for row in rows(data / "irc" / "dev.jsonl"):
        at = datetime.combine(START, time.fromisoformat(row["time"]), UTC)
        while at < latest[row["room"]] - timedelta(hours=1):  # Some logs use a 12-hour clock.
            at += timedelta(hours=12)
        latest[row["room"]] = at
        messages.append(_message(row, at))
    return messages


def delidata(data: Path, *, gap: float = 20) -> list[Message]:
    """The DeliData groups. They have no times, so messages are set `gap` seconds apart."""
    return [
        _message(row, START + timedelta(seconds=gap * row["id"]))
        for row in rows(data / "delidata" / "dev.jsonl")
        if row["kind"] == "message"
    ]


def _message(row: dict, at: datetime) -> Message:
    return Message(
        room=row["room"],
        id=str(row["id"]),
        author=row["speaker"],
        text=row["text"],
        at=at,
        is_bot=row["speaker"].startswith("bot"),
    )
