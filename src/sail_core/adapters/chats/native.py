"""The native format: records with `Message`'s field names, one a line or in one array."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from msgspec import Struct, convert

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import Name, name, text
from sail_core.adapters.chats.ledger import Ledger
from sail_core.adapters.chats.times import DateOrder, instant
from sail_core.adapters.files import Source, parse_json
from sail_core.chat.message import Message
from sail_core.errors import InputError


class Record(Struct, frozen=True, kw_only=True):
    """A message as a program or a spreadsheet wrote it down."""

    room: Name
    id: Name
    author: Name
    text: Name | None
    at: str | float | None = None
    is_bot: bool | None = None
    reply_to: Name | None = None
    thread: Name | None = None
    to_bot: bool | None = None
    edited: bool | None = None
    private: bool | None = None

    def message(self, timezone: tzinfo | None, order: DateOrder | None) -> Message:
        return Message(
            room=name(self.room),
            id=name(self.id),
            author=name(self.author),
            text=text(self.text) if isinstance(self.text, str) else name(self.text),
            at=instant("" if self.at is None else self.at, timezone, order),
            is_bot=bool(self.is_bot),
            reply_to=name(self.reply_to) or None,
            thread=name(self.thread) or None,
            to_bot=bool(self.to_bot),
            edited=bool(self.edited),
            private=bool(self.private),
        )


def read_lines(files: Archive, ledger: Ledger) -> Iterator[Message]:
    [source] = files.values()
    lines = [line for line in enumerate(ledger.lines(source), 1) if not line[1].isspace()]
    if lines and lines[0][1] in ("{\n", "[\n"):
        raise InputError(f"{source}: this is indented JSON; give JSON Lines instead")

    def parse(line: tuple[int, str]) -> tuple[int, Record]:
        return line[0], parse_json(source, *line, Record)

    records = ledger.sift(source, ((line[0], line) for line in lines), parse)
    return _messages(source, list(records), ledger, unit="line")


def read_array(files: Archive, ledger: Ledger) -> Iterator[Message]:
    [source] = files.values()
    items = parse_json(source, None, ledger.text(source), list[object])
    ledger.expect(len(items))

    def shape(item: tuple[int, object]) -> tuple[int, Record]:
        return item[0], convert(item[1], Record, strict=False)

    records = ledger.sift(source, enumerate(enumerate(items, 1), 1), shape, unit="record")
    return _messages(source, list(records), ledger, unit="record")


def _messages(
    source: Source, records: Sequence[tuple[int, Record]], ledger: Ledger, *, unit: str
) -> Iterator[Message]:
    order = ledger.order((str(record.at) for _, record in records), in_order=False)
    return ledger.sift(source, records, lambda r: r.message(ledger.timezone, order), unit=unit)
