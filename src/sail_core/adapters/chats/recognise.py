"""Tells which format a chat is in, from its name and its first lines."""

import re
from pathlib import Path, PurePosixPath
from zipfile import is_zipfile

from sail_core.adapters.chats import irc, slack
from sail_core.adapters.files import Archive, Source, read_json, read_start
from sail_core.errors import InputError

_START = 2**16

# A quotation mark inside a JSON text is escaped, so nothing that a person typed can match these.
_KEYS = {
    format: re.compile(f'"(?:{keys})"\\s*:')
    for format, keys in {
        "json": "at",
        "discord": "guild|isBot",
        "matrix": "origin_server_ts|room_name",
        "telegram": "date_unixtime|from_id|personal_information|about|chats",
        "slack": "ts",
    }.items()
}


def is_archive(path: Path) -> bool:
    """It is a folder or a zip. A zip that was cut short is known only by its name."""
    return path.is_dir() or path.suffix.lower() == ".zip" or (path.is_file() and is_zipfile(path))


def format_of(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return "csv"
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: a pipe can be read only once, so name its format")
    start = read_start(path, size=_START).lstrip()
    if not start:
        raise InputError(f"{path}: the file is empty")
    if suffix in (".jsonl", ".ndjson") or _is_record(start.partition("\n")[0]):
        return "json" if start.startswith("[") else "jsonl"
    if suffix == ".json" or re.match(r"\[?\s*\{", start):
        if format := _keyed(start):
            return format
        read_json(path, object)  # A flaw in the JSON would be the more useful thing to hear.
    elif re.match(r"<(!doctype|html|\?xml)", start, re.IGNORECASE):
        raise InputError(f"{path}: this is a web page; export the chat as JSON")
    elif irc.dialect_of(start.splitlines()):
        return "irc"
    elif re.search(r"[,;\t]", start.partition("\n")[0]):
        return "csv"
    raise InputError(
        f"{path}: not a Slack, Discord, Element or Telegram export, an IRC log, a CSV table, "
        "or JSON Lines with room, id, author, text and at"
    )


def sort_archive(path: Path, files: Archive, format: str | None) -> tuple[str, Archive]:
    """An archive's format, and the files that belong to it."""
    found: dict[str, dict[PurePosixPath, Source]] = {}
    for name in sorted(files, key=lambda name: (not slack.is_day(name), name)):
        if name.parent.name == "files" or name.parent.name.endswith("_Files"):
            continue  # People's attachments, which may be anything.
        kind = _keyed(read_start(files[name], size=_START))
        if kind == "slack" and format in (None, "slack"):
            return kind, files
        if kind and kind != "json" and format in (None, kind):
            found.setdefault(kind, {})[name] = files[name]
    if len(found) > 1:
        raise InputError(f"{path}: it holds {' and '.join(found)} exports, so name one format")
    if not found:
        wanted = format or "Slack, Discord, Element or Telegram"
        raise InputError(f"{path}: it holds no {wanted} export in JSON")
    return found.popitem()


def _is_record(line: str) -> bool:
    """Whether a line is meant as a native record, though it may lack a field."""
    fields = set(re.findall(r'"(room|author|at)"\s*:', line))
    return line.startswith("{") and len(fields) > 1


def _keyed(start: str) -> str | None:
    return next((format for format, key in _KEYS.items() if key.search(start)), None)
