"""The event log as JSON Lines or CSV, and back from JSON Lines."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any, TypeAlias

import msgspec

from sail_core.adapters.files import Source, blame, read_json_lines
from sail_core.adapters.pseudonyms import Mask
from sail_core.judge import Event, Fired, Scored, Store, Transcript
from sail_core.judge.engine.propensities import chances_of
from sail_core.judge.transcripts import bare, is_read, reread
from sail_core.readers import default_reader

Record: TypeAlias = dict[str, Any]

COLUMNS = (
    *("event", "room", "turn", "at", "scope", "role", "arm", "number", "scheduled", "held", "hold"),
    *("propensity", "probabilities", "about", "thread", "message", "cause", "proxy", "reward"),
    *("reason", "replies", "taught", "shared", "settings", "new_topic"),
)
TEXT_COLUMNS = ("said", "context", "reply_text", "draft")

_NESTED = {"probabilities", "settings"}
_BATCH = 5000


def records(
    store: Store, *, text: bool = False, authors: bool = False, key: bytes | None = None
) -> Iterator[Record]:
    """Each event as plain data. A fire gains its probabilities, and a score its transcript.

    A transcript comes only with `text`, and names people only with `authors` too. With a `key`,
    each id of a person, room, thread or message is replaced by its `pseudonym`.
    """
    mask = None if key is None else Mask(key)
    transcripts = {each.turn: each for each in _transcripts(store)} if text else {}
    events = store.events()
    while batch := list(islice(events, _BATCH)):
        chances = chances_of(event for event in batch if isinstance(event, Fired))
        for event in batch:
            record: Record = _plain(event)
            if isinstance(event, Fired):
                arms = [option.arm for option in event.options]
                odds = dict(zip(arms, chances[event.turn], strict=True))
                record |= {"propensity": odds[event.arm], "probabilities": odds}
            elif isinstance(event, Scored) and (transcript := transcripts.get(event.turn)):
                named = authors or mask is not None
                record["transcript"] = _plain(transcript if named else transcript.anonymous())
            yield record if mask is None else mask.record(record)


def _transcripts(store: Store) -> Iterator[Transcript]:
    """Their words alone. Format 1 had no screen, so what it left is screened now."""
    for stored in store.transcripts():
        if transcript := stored if is_read(stored) else reread(stored, default_reader()):
            yield bare(transcript)


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def write_json_lines(file: IO[str], rows: Iterable[Record]) -> None:
    """In ASCII, so that the output is safe on a terminal."""
    file.writelines(f"{json.dumps(row)}\n" for row in rows)


def flatten(record: Record) -> Iterator[Record]:
    """A record as rows of `COLUMNS` and `TEXT_COLUMNS`: one for each reward, or else one."""
    row = dict(record)
    row |= {column: json.dumps(row[column]) for column in row.keys() & _NESTED}
    if transcript := row.get("transcript"):
        row |= {"said": transcript["said"], "draft": transcript["draft"]}
        for column, part in (("context", "context"), ("reply_text", "replies")):
            row[column] = "\n".join(f"{ln['author']}: {ln['text']}" for ln in transcript[part])
    for reward in row.get("rewards") or [{}]:
        yield {**row, **reward, "reward": reward.get("value")}


def write_csv(file: IO[str], header: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write the named columns so that no spreadsheet runs a cell as a formula."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(row.get(column)) for column in header] for row in rows)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not value.isprintable():
        value = "".join(char if char.isprintable() or char == "\n" else " " for char in value)
    return f"'{value}" if value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value


def read_log(source: Source) -> tuple[list[Event], list[Transcript]]:
    """The events of an exported JSON Lines log, and its transcripts if it has any."""
    events: list[Event] = []
    transcripts = []
    for number, record in read_json_lines(source, Record):
        with blame(source, number):
            events.append(msgspec.convert(record, Event))
            if "transcript" in record:
                transcripts.append(msgspec.convert(record["transcript"], Transcript))
    return events, transcripts
