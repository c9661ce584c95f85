"""Tells what each file is, and hands it to its miner."""

import json
import re
from collections import deque
from collections.abc import Iterator
from datetime import UTC
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from sail_core.adapters.chats import read_chat
from sail_core.adapters.chats.archive import is_archive
from sail_core.adapters.chats.recognise import keyed
from sail_core.adapters.chats.slack import is_day
from sail_core.adapters.files import blame, read_json, read_json_lines, read_lines, read_text
from sail_core.chat.message import Message
from sail_core.distill.miners.atproto import mine_records
from sail_core.distill.miners.chat import mine_chat
from sail_core.distill.miners.corpus import Corpus
from sail_core.distill.miners.notes import mine_notes
from sail_core.distill.miners.plain import PlainRecords, is_plain
from sail_core.distill.miners.records import Skipped
from sail_core.distill.miners.streams import Repositories, is_event
from sail_core.errors import InputError, UsageError

_NOTES = (".md", ".markdown")
_START = 2**16

_SET_ASIDE = re.compile(r"/\.|/logseq/(?:bak|version-files)/|/node_modules/|\.excalidraw\.md$")
"""Settings, the bin, old copies of notes, and drawings."""

# Keys that no chat export has. A quotation mark that somebody typed is escaped, so cannot match.
_OURS = re.compile(r'"(?:did|record_uri|a|records)"\s*:|"(?:uri|source)"\s*:\s*"(?:at|https?)://')


def mine(*paths: str | PathLike[str]) -> Corpus:
    """Read any mix of supported files as one corpus. A link may join cards of different files."""
    if not paths:
        raise UsageError("mine needs at least one file")
    repositories, plain = Repositories(), PlainRecords()
    notes: list[Path] = []
    messages: list[Message] = []
    passed_over: list[Skipped] = []
    for path in map(Path, paths):
        if path.suffix.lower() in _NOTES:
            notes.append(path)
        elif vault := _vault(path):
            notes += vault
        elif is_archive(path) or not _holds_records(path):
            # Only the order of messages is used, so any zone will do for times that name none.
            chat = read_chat(path, timezone=UTC)
            messages += chat
            for cause, count in chat.passed_over.items():
                passed_over += [Skipped(cause=cause, where=str(path))] * count
        else:
            for where, row in _rows(path):
                with blame(where):
                    if is_event(row):
                        repositories.apply(row, where)
                    elif is_plain(row):
                        plain.apply(row, where)
                    else:
                        raise ValueError("not a stream event, a card, a link or a labelled pair")
    return Corpus.of(
        chain(
            mine_records(repositories.records()),
            plain.mined(),
            mine_notes(list(dict.fromkeys(notes))),
            mine_chat(messages),
            passed_over,
        )
    )


def _vault(path: Path) -> list[Path]:
    """A folder's notes, unless it is a chat export to which somebody had uploaded them."""
    files = [
        file
        for file in (sorted(path.rglob("*")) if path.is_dir() else ())
        if file.is_file() and not _SET_ASIDE.search(f"/{file.relative_to(path).as_posix()}")
    ]
    notes = [file for file in files if file.suffix.lower() in _NOTES]
    exported = notes and any(_is_export(file) for file in files if file.suffix == ".json")
    return [] if exported else notes


def _is_export(file: Path) -> bool:
    try:
        start = read_text(file)[:_START]
    except InputError:
        return False
    return keyed(start) not in (None, "json") and ('"messages"' in start or is_day(file))


def _holds_records(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: a pipe can be read only once, so save it to a file first")
    start = read_text(path)[:_START].lstrip()
    if not start:
        raise InputError(f"{path}: the file is empty, so there is nothing to distill")
    if first := _object(start.partition("\n")[0]):
        return is_event(first) or is_plain(first) or "records" in first
    return start[0] in "[{" and bool(_OURS.search(start))


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, an array, or the pages of a `listRecords` reply."""
    first = read_text(path)[:_START].lstrip().partition("\n")[0].strip()
    documents: Iterator[tuple[str, Any]]
    if first.startswith("[") or first == "{":
        documents = iter([(str(path), read_json(path, object))])
    else:
        documents = _lines(path)
    for where, document in documents:
        rows = document.get("records") if isinstance(document, dict) else document
        listed = enumerate(rows, 1) if isinstance(rows, list) else [(0, document)]
        for number, row in listed:
            place = f"{where}, record {number}" if number else where
            if not isinstance(row, dict):
                raise InputError(f"{place}: expected a JSON object")
            yield place, row


def _lines(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        for number, document in read_json_lines(path, object):
            yield f"{path}, line {number}", document
    except InputError as error:
        if isinstance(error.__cause__, json.JSONDecodeError):
            [(number, last)] = deque(read_lines(path), maxlen=1)
            flaw, end = error.__cause__, last.rstrip()
            if last == flaw.doc and (flaw.pos >= len(end) or not end.endswith(("}", "},"))):
                raise InputError(
                    f"{path}, line {number}: the file is truncated in the middle of a record; "
                    "save it again, or delete that last line to use the rest"
                ) from error
        raise


def _object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
