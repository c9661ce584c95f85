"""Sentence encoders: MiniLM through ONNX, and a hashing one that needs no download."""

import os
import re
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Protocol, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sail_core.distill.cues import FUNCTION_WORDS, words
from sail_core.errors import ModelError, UsageError, needs_extra

Floats: TypeAlias = NDArray[np.float32]

MINILM = "Xenova/all-MiniLM-L6-v2"
HASHING = "hashing"

_MODEL_FILES = (
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
)
_MAX_TOKENS = 128
_COMMON = 0.05
"""The rarity of punctuation and function words."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Embedding:
    """A text as vectors. It has at least one token, even if the text is empty."""

    sentence: Floats
    """Of unit length, or zero."""
    tokens: Floats
    """A row for each token."""
    rarity: Floats
    """For each token, a positive weight that is larger for rarer ones."""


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
    return HashingEncoder() if source == HASHING else OnnxEncoder(source)


def unit(vectors: Floats) -> Floats:
    """Each vector at length 1. A zero vector stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    scaled: Floats = vectors / np.maximum(lengths, np.float32(1e-9))
    return scaled


class HashingEncoder:
    """Words as hashed runs of four characters. It sees shared spelling, and no shared meaning."""

    name = HASHING
    fingerprint = "hashing-1"
    _WIDTH = 384

    def embed(self, text: str) -> Embedding:
        spelled = words(text)[:_MAX_TOKENS] or [""]
        counts = np.zeros((len(spelled), self._WIDTH), np.float32)
        for row, word in zip(counts, spelled, strict=True):
            marked = f"<{word}>".encode()
            for start in range(max(1, len(marked) - 3)):
                code = crc32(marked[start : start + 4])
                row[code % self._WIDTH] += 1 if code >> 31 else -1
        weights = [
            _COMMON if word in FUNCTION_WORDS else min(len(word) + 1, 8) / 8 for word in spelled
        ]
        tokens, rarity = unit(counts), np.array(weights, np.float32)
        return Embedding(sentence=unit(np.sqrt(rarity) @ tokens), tokens=tokens, rarity=rarity)


class OnnxEncoder:
    """A mean-pooled transformer, from a folder or the Hub. It runs on one thread of the CPU."""

    def __init__(self, source: str | os.PathLike[str] = MINILM) -> None:
        for switch in (
            "ORT_DISABLE_TELEMETRY",
            "HF_HUB_DISABLE_TELEMETRY",
            "HF_HUB_DISABLE_UPDATE_CHECK",
        ):
            os.environ.setdefault(switch, "1")
        with needs_extra("distill"):
            import onnxruntime
            from tokenizers import Tokenizer
        onnxruntime.disable_telemetry_events()

        folder = Path(source)
        self.name = folder.resolve().name if folder.is_dir() else os.fspath(source)
        model, vocabulary = _in_folder(folder) if folder.is_dir() else _from_hub(source)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = Tokenizer.from_file(str(vocabulary))
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base class for its errors.
            raise ModelError(f"the encoder {source} cannot be loaded: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._rarity = _rarities(self._tokenizer.get_vocab())
        self.fingerprint = sha256(_digest(model) + _digest(vocabulary)).hexdigest()

    def embed(self, text: str) -> Embedding:
        # One text at a time: a quantised model scales by the batch, so its neighbours would show.
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids])
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        [tokens] = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        inner = slice(1, -1) if len(tokens) > 2 else slice(None)
        return Embedding(
            sentence=unit(tokens.mean(axis=0)),
            tokens=tokens[inner],
            rarity=self._rarity[ids[0, inner]],
        )


def _rarities(vocabulary: dict[str, int]) -> Floats:
    """A vocabulary lists its commonest words first, so a word's rank stands in for its rarity."""
    ranked = sorted(id for token, id in vocabulary.items() if re.fullmatch(r"#*\w{2,}", token))
    rarity = np.full(max(vocabulary.values()) + 1, _COMMON, np.float32)
    rarity[ranked] = np.clip((np.log(np.arange(len(ranked)) + 6) / 9) ** 2, _COMMON, 1)
    return rarity


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return file_digest(file, "sha256").digest()


def _in_folder(folder: Path) -> tuple[Path, Path]:
    model = next((folder / name for name in _MODEL_FILES if (folder / name).is_file()), None)
    if model is None or not (folder / "tokenizer.json").is_file():
        raise UsageError(f"{folder} is no encoder: it needs tokenizer.json and {_MODEL_FILES[0]}")
    return model, folder / "tokenizer.json"


def _from_hub(source: str | os.PathLike[str]) -> tuple[Path, Path]:
    if not (isinstance(source, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source)):
        raise UsageError(f"the encoder {source} is not {HASHING!r}, a folder or a name on the Hub")
    with needs_extra("distill"):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch(name: str) -> Path:
        # A copy that is here already is used as it is, so a bot starts without the network.
        cached = try_to_load_from_cache(source, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(source, name))

    try:
        return fetch(_MODEL_FILES[0]), fetch("tokenizer.json")
    except Exception as error:  # The Hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"{source} could not be downloaded ({type(error).__name__}); "
            f"name a folder that holds it, or the encoder {HASHING!r}, which needs no download"
        ) from error
