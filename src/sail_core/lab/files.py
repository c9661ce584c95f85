"""What the experiments read, and how they keep their work so that a run can resume."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

import msgspec

from sail_core.adapters.files import Source, read_json, read_json_lines
from sail_core.adapters.writing import writing
from sail_core.errors import UsageError

T = TypeVar("T")

Text: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=2000)]

MAX_BYTES = 50 * 2**20
"""The largest file of cases or topics."""


def read_records(path: Source, kind: type[T]) -> list[T]:
    """The cases or topics of a JSON Lines file."""
    return [record for _, record in read_json_lines(path, kind, limit=MAX_BYTES)]


def require_distinct(ids: Iterable[str]) -> None:
    """Refuse an id that comes twice, since results are told apart by it."""
    for name, count in Counter(ids).items():
        if count > 1:
            raise UsageError(f"the id {name!r} is used {count} times")


def digest(*inputs: object) -> str:
    """A short name that changes whenever the inputs do."""
    return hashlib.sha256(msgspec.json.encode(inputs, order="sorted")).hexdigest()[:16]


def save(path: Path, value: object) -> None:
    """Write JSON so that a killed run leaves the old file or the new one, and never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path, private=False) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)).decode())


def cached(folder: Path, inputs: object, kind: type[T], compute: Callable[[], T]) -> T:
    """The result saved for exactly these inputs, computed first if there is none."""
    path = folder / f"{digest(inputs)}.json"
    if not path.exists():
        save(path, compute())
    return read_json(path, kind)
