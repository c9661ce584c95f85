"""The one place where input files are opened.

Files are UTF-8, with or without a byte-order mark, and with any line ends. Whatever is wrong with
one comes out as an `InputError` that names the file, the line if there is one, and the cause.
"""

import csv
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, TypeAlias, TypeVar

import msgspec

from sail_core.errors import InputError

T = TypeVar("T")

Source: TypeAlias = str | PathLike[str] | zipfile.Path
"""A file on disk, or one that `open_archive` found."""

Archive: TypeAlias = Mapping[PurePosixPath, Source]
"""The files of a zip or a folder, by their paths within it."""

MAX_BYTES = 1024 * 2**20
"""The default limit on a file, and on an archive's files together."""

MAX_LINE = 16 * 2**20
"""The most characters in one line of a file that is read by lines."""

_TITLE_LINES = 20
"""How far down a table's header may be."""


@contextmanager
def blame(source: Source, line: int | None = None) -> Iterator[None]:
    """Turn a `ValueError` about a record into an `InputError` that says where the record is."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, OverflowError, msgspec.ValidationError) as error:
        raise _refusal(source, line, str(error)) from error


def read_text(source: Source, *, limit: int = MAX_BYTES) -> str:
    """A file's text, with every line end as a line feed."""
    with _open(source, limit) as file:
        text = file.read(limit + 1)
    _require_within(source, len(text), limit)
    return text


def read_start(source: Source, *, size: int) -> str:
    """The first `size` characters of a file, for telling what it is."""
    with _open(source, MAX_BYTES) as file:
        return file.read(size)


def read_lines(source: Source, *, limit: int = MAX_BYTES) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and with its line feed."""
    number = size = 0
    with _open(source, limit) as file:
        try:
            while line := file.readline(MAX_LINE + 1):
                number += 1
                size += len(line)
                _require_within(source, size, limit)  # A pipe has no size to check beforehand.
                if len(line) > MAX_LINE:
                    raise _refusal(source, number, f"past the limit of {MAX_LINE:,} characters")
                yield number, line
        except UnicodeDecodeError as error:
            number += 1 + error.object.count(b"\n", 0, error.start)
            raise _not_utf8(source, number) from error


def read_json(source: Source, shape: type[T], *, limit: int = MAX_BYTES) -> T:
    """One JSON document as `shape`: a Struct, a dataclass, `list[...]`, or `object` for any."""
    text = read_text(source, limit=limit)
    if not text or text.isspace():
        raise _refusal(source, None, "the file is empty")
    return _decode(source, None, text, shape)


def read_json_lines(
    source: Source, shape: type[T], *, limit: int = MAX_BYTES
) -> Iterator[tuple[int, T]]:
    """Each record of a JSON Lines file as `shape`, with its line number. Blank lines are none."""
    for number, line in read_lines(source, limit=limit):
        if line in ("{\n", "[\n"):
            raise _refusal(source, number, "this is indented JSON; give JSON Lines instead")
        if not line.isspace():
            yield number, _decode(source, number, line, shape)


def read_csv(
    source: Source, *, required: Sequence[str | tuple[str, ...]] = (), limit: int = MAX_BYTES
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a table by column name, with the number of its first line.

    The header is the first line that has the `required` columns, where a tuple means any one of
    those names; commas, semicolons or tabs divide it. Names come out in lower case with `_`
    between words, cells lose their outer spaces, and empty rows are dropped.
    """
    lines = (line for _, line in read_lines(source, limit=limit))
    top = list(islice(lines, _TITLE_LINES))
    above, delimiter, names = _find_header(source, top, required)
    table = chain(top[above:], lines)
    rows = csv.reader(table, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        next(rows)
        number = above + rows.line_num + 1
        for row in rows:
            cells = [cell.strip() for cell in row] + [""] * (len(names) - len(row))
            if any(cells[len(names) :]):
                cause = f"{len(row)} cells under {len(names)} columns; quote a text that has"
                raise _refusal(source, number, f"{cause} {delimiter!r} in it")
            if any(cells):
                yield number, {name: cell for name, cell in zip(names, cells, strict=False) if name}
            number = above + rows.line_num + 1
    except csv.Error as error:
        raise _refusal(source, number, f"not valid CSV: {error}") from error


@contextmanager
def open_archive(
    path: str | PathLike[str], *, suffix: str, limit: int = MAX_BYTES
) -> Iterator[Archive]:
    """The files in a zip or a folder whose names end in `suffix`. Nothing is unpacked to disk."""
    root = Path(path)
    if root.is_dir():
        files = [file for file in root.rglob("*") if _wanted(file.name, suffix) and file.is_file()]
        _require_within(root, sum(file.stat().st_size for file in files), limit)
        yield {PurePosixPath(file.relative_to(root).as_posix()): file for file in files}
        return
    with _reading(root):
        # Slack writes its names in UTF-8 without saying so.
        archive = zipfile.ZipFile(root, metadata_encoding="utf-8")
    with archive:
        entries = {PurePosixPath(entry.filename): entry for entry in archive.infolist()}
        entries = {name: entry for name, entry in entries.items() if _wanted(name.name, suffix)}
        # zipfile reads no more than an entry declares, so this also bounds a zip bomb.
        _require_within(root, sum(entry.file_size for entry in entries.values()), limit)
        yield {name: zipfile.Path(archive, entry.filename) for name, entry in entries.items()}


def _wanted(name: str, suffix: str) -> bool:
    """macOS puts a hidden `._name` beside each file that it zips or copies."""
    return name.lower().endswith(suffix) and not name.startswith(".")


@contextmanager
def _open(source: Source, limit: int) -> Iterator[IO[str]]:
    path = source if isinstance(source, zipfile.Path) else Path(source)
    with _reading(source):
        if isinstance(path, Path):
            _require_within(path, path.stat().st_size, limit)
        with path.open(encoding="utf-8-sig") as file:
            yield file


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise _not_utf8(source, None) from error
    except OSError as error:
        raise _refusal(source, None, error.strerror or str(error)) from error
    # zipfile raises a RuntimeError for a password or a compression that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _refusal(source, None, f"the zip cannot be read: {error}") from error


def _decode(source: Source, line: int | None, text: str, shape: type[T]) -> T:
    # msgspec's own parser refuses half an emoji, which exports leave where they cut a text short.
    with blame(source, line):
        try:
            return msgspec.convert(json.loads(text), shape, strict=False)
        except json.JSONDecodeError as error:
            rest = text[error.pos : error.pos + 20].partition("\n")[0]
            where = f"column {error.colno} ({rest!r})" if rest else "its end"
            cause = f"not valid JSON: {error.msg.removesuffix(' at')} at {where}"
            raise _refusal(source, line or error.lineno, cause) from error
        except RecursionError as error:
            raise _refusal(source, line, "the JSON is nested too deeply") from error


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


def _require_within(source: Source, size: int, limit: int) -> None:
    if size > limit:
        amount = f"{limit // 2**20:,} MiB" if limit % 2**20 == 0 else f"{limit:,} bytes"
        raise _refusal(source, None, f"larger than the limit of {amount}")


def _not_utf8(source: Source, line: int | None) -> InputError:
    return _refusal(source, line, "not UTF-8 text; if it is text, save it again as UTF-8")


def _refusal(source: Source, line: int | None, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")
