"""The one place where output files are written."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sail_core.errors import UsageError


@contextmanager
def writing(
    path: str | os.PathLike[str], *, encoding: str = "utf-8", private: bool = True
) -> Iterator[IO[str]]:
    """A text file that appears whole or not at all. If `private`, only its owner can read it."""
    path = Path(path)
    if not path.parent.is_dir():
        raise UsageError(f"{path.parent} is not a folder")
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
    try:
        with draft.open("w", encoding=encoding) as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
