"""The one place where input files are read.

Files are UTF-8, UTF-16 or Windows-1252, with any line ends. Whatever is wrong with one comes out as
an `InputError` that names the file, the line if there is one, and the cause.
"""

import csv
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec

from sail_core.errors import InputError

T = TypeVar("T")

Source: TypeAlias = str | PathLike[str] | zipfile.Path
"""A file on disk, or one inside a zip."""

MAX_BYTES = 1024 * 2**20
"""The default limit on a file, and on an archive's files together."""

MAX_LINE = 16 * 2**20
"""The most characters in one line of a file that is read by lines."""

MAX_RECORDS = 2_000_000
"""The most lines or records in a chat, and the most nearly empty objects in any JSON."""

DAMAGE = (ValueError, OverflowError, msgspec.ValidationError)
"""What reading a malformed record may raise."""

_LINE = re.compile(r".*\n|.+")

_JSON = json.JSONDecoder(strict=False)
"""It lets a stray control character stand in a text."""

_TITLE_LINES = 20
"""How far down a table's header may be."""


@contextmanager
def blame(source: Source, line: int | None = None) -> Iterator[None]:
    """Turn a `ValueError` about a record into an `InputError` that says where the record is."""
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise _refusal(source, line, str(error)) from error


def read_text(source: Source, *, limit: int = MAX_BYTES) -> str:
    """A file's text, with every line end as a line feed."""
    with reading(source):
        data = _read_bytes(source, limit)
    return decode(source, data)


def decode(source: Source, data: bytes) -> str:
    """`read_text`, for bytes that came some other way. `source` names them in an error."""
    from ftfy import fix_encoding, guess_bytes

    with reading(source):
        text = fix_encoding(guess_bytes(data)[0])
        if text.count("\0", 0, 1000) > 1:
            raise _refusal(source, None, "not a text file; save it as CSV or text, in UTF-8")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_lines(source: Source, *, limit: int = MAX_BYTES) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and with its line feed."""
    return split_lines(source, read_text(source, limit=limit))


def split_lines(source: Source, text: str) -> Iterator[tuple[int, str]]:
    """`read_lines`, for a text that has been read already."""
    for number, found in enumerate(_LINE.finditer(text), 1):
        if len(line := found[0]) > MAX_LINE:
            raise _refusal(source, number, f"past the limit of {MAX_LINE:,} characters")
        yield number, line


def read_json(source: Source, shape: type[T], *, limit: int = MAX_BYTES) -> T:
    """One JSON document as `shape`: a Struct, a dataclass, `list[...]`, or `object` for any."""
    return parse_json(source, None, read_text(source, limit=limit), shape)


def read_json_lines(
    source: Source, shape: type[T], *, limit: int = MAX_BYTES
) -> Iterator[tuple[int, T]]:
    """Each record of a JSON Lines file as `shape`, with its line number. Blank lines are none."""
    for number, line in read_lines(source, limit=limit):
        if line in ("{\n", "[\n"):
            raise _refusal(source, number, "this is indented JSON; give JSON Lines instead")
        if not line.isspace():
            yield number, parse_json(source, number, line, shape)


def parse_json(source: Source, line: int | None, text: str, shape: type[T]) -> T:
    """The JSON of a whole file, or of one `line` of it, as `shape`."""
    if not text or text.isspace():
        raise _refusal(source, line, "the file is empty")
    # An empty object takes three bytes in a file and seventy in memory.
    if len(text) > MAX_RECORDS and sum(map(text.count, "{[")) > max(MAX_RECORDS, len(text) / 16):
        raise _refusal(source, line, f"past the limit of {MAX_RECORDS:,} records")
    try:
        # msgspec's parser refuses half an emoji, which exports leave where they cut a text short.
        return msgspec.convert(_JSON.decode(text), shape, strict=False)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 20].partition("\n")[0]
        where = f"column {error.colno} ({rest!r})" if rest else "its end"
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at {where}"
        raise _refusal(source, line or error.lineno, cause) from error
    except RecursionError as error:
        raise _refusal(source, line, "the JSON is nested too deeply") from error
    except DAMAGE as error:
        raise _refusal(source, line, str(error)) from error


def read_csv(
    source: Source, *, required: Sequence[str | tuple[str, ...]] = (), limit: int = MAX_BYTES
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a table by column name, with the number of its first line.

    The header is the first line that has the `required` columns, where a tuple means any one of
    those names; commas, semicolons or tabs divide it. Names come out in lower case with `_`
    between words, cells lose their outer spaces, and empty rows are dropped.
    """

    def refuse(error: InputError) -> None:
        raise error

    lines = [line for _, line in read_lines(source, limit=limit)]
    return parse_csv(source, lines, required, refuse)


def parse_csv(
    source: Source,
    lines: Sequence[str],
    required: Sequence[str | tuple[str, ...]],
    damaged: Callable[[InputError], None],
) -> Iterator[tuple[int, dict[str, str]]]:
    """`read_csv`, for lines that have been read already. A broken row goes to `damaged`."""
    above, delimiter, names = _find_header(source, lines[:_TITLE_LINES], required)
    done = above + 1
    while (start := done) < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        rows = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in rows:
                number, done = done + 1, start + rows.line_num
                cells = [cell.strip() for cell in row] + [""] * (len(names) - len(row))
                if any(cells[len(names) :]):
                    cause = f"{len(row)} cells under {len(names)} columns; quote a text that has"
                    damaged(_refusal(source, number, f"{cause} {delimiter!r} in it"))
                elif any(cells):
                    named = zip(names, cells, strict=False)
                    yield number, {name: cell for name, cell in named if name}
        except csv.Error as error:
            # A quotation mark that is never closed swallows the rows below, so go back for them.
            done += 1
            damaged(_refusal(source, done, f"not valid CSV: {error}"))


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn a failure to get at a file's contents into an `InputError`."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise _refusal(source, None, f"its {error.encoding} is damaged: {error.reason}") from error
    except OSError as error:
        raise _refusal(source, None, error.strerror or str(error)) from error
    # zipfile raises a RuntimeError for a password.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _refusal(source, None, f"the zip cannot be read: {error}") from error
    except MemoryError:
        raise _refusal(source, None, "too large for the memory that is free") from None


def require_within(source: Source, size: int, limit: int) -> None:
    if size > limit:
        amount = f"{limit // 2**20:,} MiB" if limit % 2**20 == 0 else f"{limit:,} bytes"
        raise _refusal(source, None, f"larger than the limit of {amount}")


def _read_bytes(source: Source, limit: int) -> bytes:
    path = source if isinstance(source, zipfile.Path) else Path(source)
    if isinstance(path, Path):
        require_within(path, path.stat().st_size, limit)
    # A pipe has no size and a zip may lie about one, so bytes are also counted as they come.
    pieces, size = [], 0
    with path.open("rb") as file:
        while piece := file.read(2**18):
            require_within(source, size := size + len(piece), limit)
            pieces.append(piece)
    return b"".join(pieces)


def _find_header(
    source: Source, top: Iterable[str], required: Sequence[str | tuple[str, ...]]
) -> tuple[int, str, list[str]]:
    """How many lines are above the header, its delimiter, and its column names."""
    needs = [(need,) if isinstance(need, str) else need for need in required]
    nearest: list[tuple[str, ...]] | None = None
    for above, line in enumerate(top):
        splits = {delimiter: _column_names(line, delimiter) for delimiter in ",;\t"}
        delimiter, names = max(splits.items(), key=lambda split: len(split[1]))
        missing = [need for need in needs if set(need).isdisjoint(names)]
        if not any(names):
            continue
        if not missing:
            [(twice, count)] = Counter(filter(None, names)).most_common(1)
            if count > 1:
                raise _refusal(source, above + 1, f"two columns are named {twice!r}")
            while not names[-1]:
                names.pop()
            return above, delimiter, names
        if nearest is None or len(missing) < len(nearest):
            nearest = missing
    if nearest is None:
        raise _refusal(source, None, "the file is empty")
    lacks = " and ".join(f"no column named {' or '.join(need)}" for need in nearest)
    raise _refusal(source, None, f"the header has {lacks}")


def _column_names(line: str, delimiter: str) -> list[str]:
    start = line[: csv.field_size_limit()]
    cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True))
    return [re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in cells]


def _refusal(source: Source, line: int | None, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")
