"""The files of a folder or a zip. Nothing is unpacked to disk."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from sail_core.adapters.files import MAX_BYTES, Source, reading, require_within
from sail_core.errors import InputError

Archive: TypeAlias = Mapping[PurePosixPath, Source]
"""The files of a zip or a folder, by their paths within it."""

READABLE = (".json", ".txt", ".log", ".weechatlog", ".vtt")
"""Only files with these suffixes are ever opened."""

# Real exports shrink by a factor of 5 to 50, and a zip bomb by 1,000.
_MAX_RATIO, _ANY_RATIO_BELOW = 200, 4 * 2**20

_UTF8_FLAG = 0x800


def is_archive(path: Path) -> bool:
    """It is a folder or a zip. A zip that was cut short is known only by its name."""
    if path.is_dir() or path.suffix.lower() == ".zip":
        return True
    return path.is_file() and zipfile.is_zipfile(path)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if path.is_dir():
        paths = {PurePosixPath(file.relative_to(path).as_posix()): file for file in path.rglob("*")}
        files = {name: file for name, file in paths.items() if _shown(name) and file.is_file()}
        size = sum(file.stat().st_size for name, file in files.items() if is_readable(name))
        require_within(path, size, MAX_BYTES)
        yield files
        return
    with reading(path):
        archive = zipfile.ZipFile(path)
    with archive:
        entries = {_name(entry): entry for entry in archive.infolist() if not entry.is_dir()}
        entries = {name: entry for name, entry in entries.items() if _shown(name)}
        _require_safe(path, [entry for name, entry in entries.items() if is_readable(name)])
        yield {name: zipfile.Path(archive, entry.filename) for name, entry in entries.items()}


def is_readable(name: PurePosixPath) -> bool:
    return name.suffix.lower() in READABLE


def _require_safe(path: Path, entries: list[zipfile.ZipInfo]) -> None:
    # zipfile stops a deflated entry at the size that it declares. It unpacks bzip2 and LZMA first
    # and checks afterwards, which lets a kilobyte fill the memory.
    if any(e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
        raise InputError(
            f"{path}: its compression is not deflate, so its size cannot be held to a limit; "
            "unpack it and give the folder"
        )
    size = sum(entry.file_size for entry in entries)
    require_within(path, size, MAX_BYTES)
    if size > max(_ANY_RATIO_BELOW, _MAX_RATIO * path.stat().st_size):
        raise InputError(f"{path}: it unpacks past the limit of {_MAX_RATIO} times its own size")


def _name(entry: zipfile.ZipInfo) -> PurePosixPath:
    """Slack and macOS write names in UTF-8 without saying so, and Windows uses backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def _shown(name: PurePosixPath) -> bool:
    """macOS puts a hidden `._name` beside each file that it zips or copies."""
    return not name.name.startswith(".") and ".git" not in name.parts
