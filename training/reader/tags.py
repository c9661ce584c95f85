"""Reads the files of written messages."""

from collections.abc import Iterator
from pathlib import Path


def tagged(path: Path) -> Iterator[tuple[str, set[str]]]:
    """Each message of a file in the format that training/README.md describes, with its tags."""
    tags: set[str] = set()
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("##"):
            tags = set(line[2:].split())
        elif line.strip() and not line.startswith("# "):
            yield line.replace("\\n", "\n"), tags
