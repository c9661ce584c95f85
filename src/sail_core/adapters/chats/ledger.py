"""The books of one reading, in which every record becomes a message or is counted by cause."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import TypeVar

from msgspec import convert

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.times import DateOrder, NoTimeError, UnsettledError, settle
from sail_core.adapters.files import DAMAGE, MAX_RECORDS, Source, parse_json, read_text, split_lines
from sail_core.chat.message import Message
from sail_core.errors import InputError

R = TypeVar("R")
T = TypeVar("T")

_FLAWS_KEPT = 5

MAX_DAMAGED = 50_000
"""A file with more damaged records than this is no chat with a flaw in it."""


class Cause(StrEnum):
    """Why a record gave no message."""

    NOTICE = "notice"
    ACTION = "action"
    COMMAND = "command"
    EMPTY = "empty"
    REACTION = "reaction"
    EDIT = "edit"
    DELETED = "deleted"
    DUPLICATE = "duplicate"
    NOT_DECRYPTED = "not decrypted"
    NO_SPEAKER = "no speaker"
    NO_TIME = "no time"
    DAMAGED = "damaged"
    DAMAGED_FILE = "damaged file"
    OTHER_FILE = "other file"


class NoSpeakerError(ValueError):
    """A line or a cue has words, but does not say whose they are."""


@dataclass(kw_only=True)
class Ledger:
    """The caller's options, and the count so far of what was passed over."""

    path: Path
    timezone: tzinfo | None = None
    date_order: DateOrder | None = None
    passed_over: Counter[str] = field(default_factory=Counter)
    flaws: list[str] = field(default_factory=list)
    _records: int = 0
    _damaged: int = 0
    _held: tuple[Source, str] | None = None

    def skip(self, cause: Cause) -> None:
        self.passed_over[cause.value] += 1

    def damaged(self, flaw: object, cause: Cause = Cause.DAMAGED) -> None:
        """Count a record that could not be read. `flaw` says where it is and what is wrong."""
        self.skip(cause)
        self._damaged += 1
        if len(self.flaws) < _FLAWS_KEPT:
            self.flaws.append(str(flaw))
        if self._damaged > MAX_DAMAGED:
            raise InputError(
                f"{self.flaws[0]}; with the others, that is past the limit of "
                f"{MAX_DAMAGED:,} damaged records"
            )

    def text(self, source: Source) -> str:
        """A file's text. The last one is kept, since a pipe cannot be read a second time."""
        if self._held is None or self._held[0] is not source:
            self._held = source, read_text(source)
        return self._held[1]

    def lines(self, source: Source) -> list[str]:
        """A file's lines, each with its line feed."""
        text = self.text(source)
        self.expect(text.count("\n"))
        return [line for _, line in split_lines(source, text)]

    def documents(
        self, files: Archive, shape: type[T], *, mend: Callable[[str], str] = str
    ) -> Iterator[tuple[PurePosixPath, Source, T]]:
        """Each JSON file as `shape`. One that is broken does not spoil the others."""
        for name, source in files.items():
            try:
                document = parse_json(source, None, mend(self.text(source)), shape)
            except InputError as error:
                self.damaged(error, Cause.DAMAGED_FILE)
            else:
                yield name, source, document

    def records(
        self,
        source: Source,
        records: Sequence[object],
        shape: type[R],
        read: Callable[[R], T | Cause],
    ) -> Iterator[T]:
        """`sift`, for the items of a JSON array."""
        self.expect(len(records))

        def shaped(record: object) -> T | Cause:
            return read(convert(record, shape, strict=False))

        return self.sift(source, enumerate(records, 1), shaped, unit="record")

    def sift(
        self,
        source: Source,
        records: Iterable[tuple[int, R]],
        read: Callable[[R], T | Cause],
        *,
        unit: str = "line",
    ) -> Iterator[T]:
        """What `read` makes of each numbered record, unless it gives a cause or finds damage."""
        for number, record in records:
            try:
                result = read(record)
            except UnsettledError as error:
                raise InputError(f"{source}, {unit} {number}: {error}") from error
            except DAMAGE as error:
                where = "" if isinstance(error, InputError) else f"{source}, {unit} {number}: "
                self.damaged(f"{where}{error}", _CAUSES.get(type(error), Cause.DAMAGED))
            else:
                if isinstance(result, Cause):
                    self.skip(result)
                else:
                    yield result

    def distinct(self, messages: Iterable[Message]) -> dict[tuple[str, str], Message]:
        """Messages by room and id. Where exports overlap, the copy that comes last stands."""
        said: dict[tuple[str, str], Message] = {}
        for message in messages:
            if (key := (message.room, message.id)) in said:
                self.skip(Cause.DUPLICATE)
            said[key] = message
        return said

    def order(self, stamps: Iterable[str], *, in_order: bool) -> DateOrder | None:
        """The order of day and month: the caller's, or else the one that the stamps show."""
        return self.date_order or settle(stamps, in_order=in_order)

    def expect(self, count: int) -> None:
        """Count lines or records toward the limit, before any work is done on them."""
        self._records += count
        if self._records > MAX_RECORDS:
            raise InputError(f"{self.path}: past the limit of {MAX_RECORDS:,} lines or records")


_CAUSES: dict[type[Exception], Cause] = {
    NoTimeError: Cause.NO_TIME,
    NoSpeakerError: Cause.NO_SPEAKER,
}
