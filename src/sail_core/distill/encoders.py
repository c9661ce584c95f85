"""The encoders that Distill can use: the default reader's, any like it, and a hashing one."""

import os
import re
from pathlib import Path
from typing import Protocol
from zlib import crc32

import numpy as np

from sail_core.distill.cues import FUNCTION_WORDS, words
from sail_core.errors import UsageError
from sail_core.readers.default import default_encoder
from sail_core.readers.encoder import COMMON, MAX_TOKENS, Embedding, OnnxEncoder, unit
from sail_core.readers.model_files import MINILM, from_hub, in_folder

HASHING = "hashing"


class Encoder(Protocol):
    """Anything that embeds a text the same way every time."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Differs between any two encoders whose vectors differ."""

    def embed(self, text: str) -> Embedding: ...


def load_encoder(source: str | os.PathLike[str] = MINILM) -> Encoder:
    """The encoder named `"hashing"`, in a folder, or under this name on the Hugging Face Hub."""
    if source == HASHING:
        return HashingEncoder()
    if source == MINILM:
        return default_encoder()
    if Path(source).is_dir():
        return OnnxEncoder(in_folder(source))
    if isinstance(source, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source):
        return OnnxEncoder(from_hub(source))
    raise UsageError(f"the encoder {source} is not {HASHING!r}, a folder or a name on the Hub")


class HashingEncoder:
    """Words as hashed runs of four characters. It sees shared spelling, and no shared meaning."""

    name = HASHING
    fingerprint = "hashing-1"
    _WIDTH = 384

    def embed(self, text: str) -> Embedding:
        spelled = words(text)[:MAX_TOKENS] or [""]
        counts = np.zeros((len(spelled), self._WIDTH), np.float32)
        for row, word in zip(counts, spelled, strict=True):
            marked = f"<{word}>".encode()
            for start in range(max(1, len(marked) - 3)):
                code = crc32(marked[start : start + 4])
                row[code % self._WIDTH] += 1 if code >> 31 else -1
        weights = [
            COMMON if word in FUNCTION_WORDS else min(len(word) + 1, 8) / 8 for word in spelled
        ]
        tokens, rarity = unit(counts), np.array(weights, np.float32)
        return Embedding(sentence=unit(np.sqrt(rarity) @ tokens), tokens=tokens, rarity=rarity)
