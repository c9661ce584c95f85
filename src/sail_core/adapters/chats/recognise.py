"""Tells which format a chat is in, from its name and its first lines."""

import mimetypes
import re
from pathlib import PurePosixPath

from sail_core.adapters.chats import irc, script, slack, table, whatsapp, zoom
from sail_core.adapters.chats.archive import Archive, is_readable
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.files import Source, parse_json
from sail_core.errors import InputError

_START = 2**16

# A quotation mark inside a JSON text is escaped, so nothing that a person typed can match these.
_KEYS = {
    format: re.compile(keys)
    for format, keys in {
        "json": r'"at"\s*:',
        "discord": r'"(?:guild|isBot)"\s*:',
        "matrix": r'"(?:origin_server_ts|room_name)"\s*:',
        "telegram": r'"(?:date_unixtime|from_id|personal_information|about|chats)"\s*:'
        r'|"type"\s*:\s*"(?:(?:private|public)_(?:\w*group|channel)|\w+_chat|saved_messages)"',
        "slack": r'"ts"\s*:|"channel_id"\s*:[^{]*"messages"\s*:',
    }.items()
}
_LOGS = {
    "csv": table.recognises,
    "zoom": zoom.recognises,
    "whatsapp": whatsapp.recognises,
    "irc": irc.recognises,
    "script": script.recognises,
}
_SLACK_EXTRAS = (
    "canvases",
    "file_conversations",
    "huddle_transcripts",
    "integration_logs",
    "lists",
)
_KNOWN = "Slack, Discord, Element, Telegram or WhatsApp export, Zoom chat, WebVTT transcript"


def format_of(file: PurePosixPath, source: Source, ledger: Ledger) -> str:
    """The format of one file. If it has none, the error says what the file is instead."""
    suffix, start = file.suffix.lower(), ledger.text(source)[:_START].lstrip()
    if not start:
        raise InputError(f"{source}: the file is empty")
    if suffix in (".csv", ".tsv"):
        return "csv"
    if suffix in (".jsonl", ".ndjson") or _is_record(start.partition("\n")[0]):
        return "json" if start.startswith("[") else "jsonl"
    if suffix == ".json" or re.match(r'\[?\s*\{\s*["}]', start):
        if format := keyed(start):
            return format
        # A flaw in the JSON would be the more useful thing to hear.
        if parse_json(source, None, ledger.text(source), object) == []:
            return "json"
    elif re.match(r"<(!doctype|html|\?xml)", start, re.IGNORECASE):
        raise InputError(f"{source}: this is a web page; export the chat as JSON")
    elif start.startswith("WEBVTT") or suffix == ".vtt":
        return "vtt"
    else:
        lines = [line[:1000] for line in start.split("\n")[:500]]
        if format := next((name for name, fits in _LOGS.items() if fits(lines)), None):
            return format
    raise InputError(
        f"{source}: not a {_KNOWN}, log of lines such as 'ana: hello', CSV table with a header, "
        "or JSON Lines with room, id, author, text and at"
    )


def keyed(start: str) -> str | None:
    """The format whose keys are in the start of a JSON text."""
    return next((format for format, key in _KEYS.items() if key.search(start)), None)


def sort_archive(files: Archive, format: str | None, ledger: Ledger) -> tuple[str, Archive]:
    """An archive's format and the files that belong to it. The others are counted."""
    in_slack = any(name.name == "channels.json" for name in files)
    files = {name: files[name] for name in sorted(files) if not _is_attachment(name, in_slack)}
    documents = {name: file for name, file in files.items() if name.suffix.lower() == ".json"}
    logs = {name: files[name] for name in files if is_readable(name) and name not in documents}
    broken: dict[PurePosixPath, InputError] = {}
    # Text files beside a service's export are what people uploaded to it.
    found = _group(documents, format, ledger, broken) or _group(logs, format, ledger, broken)
    if "whatsapp" in found and format is None:
        found = {"whatsapp": found["whatsapp"]}
    if len(found) > 1:
        kinds = " and ".join(found)
        raise InputError(f"{ledger.path}: it holds {kinds} files, so name one format (--format)")
    if not found and in_slack and format in (None, "slack"):
        found = {"slack": {name: file for name, file in documents.items() if slack.is_day(name)}}
    if not found:
        wanted = f"{format} chat" if format else f"{_KNOWN} or plain log"
        why = f" ({next(iter(broken.values()))})" if len(broken) == 1 else ""
        raise InputError(f"{ledger.path}: it holds no {wanted}{why}")
    format, chosen = found.popitem()
    if format == "slack":
        chosen |= {name: file for name, file in documents.items() if name.stem in slack.INDEXES}
    for name in files:
        if name in chosen:
            continue
        if name in broken and broken[name].__cause__:
            ledger.damaged(broken[name], Cause.DAMAGED_FILE)
        else:
            ledger.skip(Cause.OTHER_FILE)
    return format, chosen


def _group(
    files: Archive, format: str | None, ledger: Ledger, broken: dict[PurePosixPath, InputError]
) -> dict[str, dict[PurePosixPath, Source]]:
    """The files of each format, or of the one that was named."""
    found: dict[str, dict[PurePosixPath, Source]] = {}
    days = {name: file for name, file in files.items() if slack.is_day(name)}
    for name in (*days, *(name for name in files if name not in days)):
        if name in days and "slack" in found:
            continue
        try:
            kind = format_of(name, files[name], ledger)
        except InputError as error:
            broken[name] = error
            continue
        if kind == "script" and format is None:
            continue  # Notes and read-me files also have lines that open with a word and a colon.
        if kind not in ("json", "jsonl", "csv") and format in (None, kind):
            found.setdefault(kind, dict(days) if kind == "slack" else {})[name] = files[name]
    return found


def _is_attachment(name: PurePosixPath, in_slack: bool) -> bool:
    if in_slack and name.stem in _SLACK_EXTRAS:
        return True
    if name.parent.name.endswith("_Files") or "__uploads" in name.parts:
        return True
    if name.parent.name == "files" and not (in_slack and slack.is_day(name)):
        return True  # Slack may have a channel of that name.
    kind = mimetypes.guess_type(name.name)[0] or ""
    return kind.startswith(("image/", "audio/", "video/"))


def _is_record(line: str) -> bool:
    """Whether a line is meant as a native record, though it may lack a field."""
    fields = set(re.findall(r'"(room|author|at)"\s*:', line))
    return line.startswith("{") and len(fields) > 1
