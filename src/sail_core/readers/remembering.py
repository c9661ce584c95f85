"""A reader for scripts and recordings, whose texts repeat or are known beforehand."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache

from sail_core.chat.message import Message, readable
from sail_core.chat.reading import Reading
from sail_core.readers.reader import Reader

_BATCH = 256
_THREADS = min(os.cpu_count() or 1, 4)


class Remembering:
    """Keeps its latest `size` texts with their readings, or all of them if that is `None`.

    `forget` cannot reach them, so no bot uses it.
    """

    def __init__(self, reader: Reader, *, size: int | None = 4 * _BATCH) -> None:
        self.name, self._read = reader.name, lru_cache(maxsize=size)(reader.read)

    def read(self, text: str) -> Reading:
        return self._read(text)

    def ahead(self, messages: Sequence[Message]) -> Iterator[Message]:
        """The messages in order, each of them already read. Several threads do the reading."""
        with ThreadPoolExecutor(_THREADS) as pool:
            for start in range(0, len(messages), _BATCH):
                batch = messages[start : start + _BATCH]
                texts = {readable(m.text) for m in batch if not (m.is_bot or m.private)}
                with suppress(Exception):  # The screen deals with it when that text's turn comes.
                    list(pool.map(self._read, texts))
                yield from batch
