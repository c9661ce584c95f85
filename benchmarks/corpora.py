"""Reads the public corpora that the benchmarks measure against. None of them ships here."""

import json
from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from zlib import crc32

from sail_core.chat.message import Message

START = datetime(2026, 1, 5, tzinfo=UTC)
_GITTER_CUTS = {
    "java": 0,
    "python": 3000,
    "Casual": 3000,
    "CamperPracticeProjects": 2000,
    "portugues": 500,
}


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


def delidata(data: Path) -> list[Message]:
    """The DeliData groups, at their real times. A message with none takes the one before it."""
    times = {(row["room"], row["id"]): row["at"] for row in rows(data / "delidata" / "times.jsonl")}
    said = [row for row in rows(data / "delidata" / "dev.jsonl") if row["kind"] == "message"]
    latest = {room: at for (room, _), at in reversed(times.items())}
    messages = []
    for row in said:
        if at := times.get((row["room"], row["id"]), latest.get(row["room"])):
            latest[row["room"]] = at
            messages.append(_message(row, _utc(at)))
    return messages


def labelled_pairs(data: Path, labels: Path) -> list[tuple[str, str, str, str]]:
    """The room, the two texts and the label of each pair of DeliData messages in a label file."""
    said = rows(data / "delidata" / "dev.jsonl")
    text = {(row["room"], str(row["id"])): row["text"] for row in said}
    lines = [line.split() for line in labels.read_text("utf-8").splitlines() if line[0] != "#"]
    return [(room, text[room, a], text[room, b], label) for room, a, b, label in lines]


def gitter(data: Path) -> list[Message]:
    """The five Gitter rooms, at their real times."""
    return [_message(row, _utc(row["at"])) for row in rows(data / "gitter" / "dev.jsonl")]


def set_aside(corpus: str, row: dict) -> bool:
    """Whether a row is kept for scoring, so that nothing may be fitted or tuned on it.

    That is a third of the DeliData and IRC rooms; Gitter's `java` room and the end of each other
    one; all of SimStudent; and a fifth of the texts of every other corpus.
    """
    match corpus:
        case "delidata" | "irc":
            return crc32(row["room"].encode()) % 3 == 0
        case "gitter":
            return int(row["id"]) >= _GITTER_CUTS[row["room"]]
        case "simstudent":
            return True
    return crc32(row["text"].encode()) % 5 == 0


def part(corpus: str, messages: list[Message], *, aside: bool) -> list[Message]:
    """The messages that are set aside, or the others."""
    return [m for m in messages if set_aside(corpus, {"room": m.room, "id": m.id}) == aside]


def _utc(time: str) -> datetime:
    at = datetime.fromisoformat(time)
    return at if at.tzinfo else at.replace(tzinfo=UTC)


def _message(row: dict, at: datetime) -> Message:
    return Message(
        room=row["room"],
        id=str(row["id"]),
        author=row["speaker"],
        text=row["text"],
        at=at,
        is_bot=row.get("is_bot", row["speaker"].startswith("bot")),
    )
