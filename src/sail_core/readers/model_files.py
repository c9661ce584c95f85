"""Finds an encoder's files, in a folder or on the Hugging Face Hub."""

import logging
import os
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest
from pathlib import Path

from sail_core.errors import ModelError

MINILM = "Xenova/all-MiniLM-L6-v2"

_REVISIONS = {MINILM: "751bff37182d3f1213fa05d7196b954e230abad9"}
_VOCABULARY = "tokenizer.json"
_MODELS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelFiles:
    """An ONNX model and its tokenizer, on this machine's disk."""

    name: str
    model: Path
    vocabulary: Path

    @cached_property
    def digests(self) -> tuple[bytes, bytes]:
        """The SHA-256 of the model and of the vocabulary."""
        return _digest(self.model), _digest(self.vocabulary)


def in_folder(folder: str | os.PathLike[str]) -> ModelFiles:
    """The files in a folder, which may be laid out as on the Hub or flat."""
    path = Path(folder)
    model = next((path / name for name in _MODELS if (path / name).is_file()), None)
    if model is None or not (path / _VOCABULARY).is_file():
        raise ModelError(f"{path} holds no encoder: it needs {_VOCABULARY} and {_MODELS[0]}")
    return ModelFiles(path.resolve().name, model, path / _VOCABULARY)


def from_hub(name: str = MINILM) -> ModelFiles:
    """The files of a model on the Hub. Only the first call on a machine uses the network."""
    for switch in ("HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_UPDATE_CHECK"):
        os.environ.setdefault(switch, "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch(file: str) -> Path:
        revision = _REVISIONS.get(name)
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        # The Hub's client draws its progress bar only on a terminal.
        _log.warning("downloading %s of %s, which happens once", file, name)
        return Path(hf_hub_download(name, file, revision=revision))

    try:
        return ModelFiles(name, fetch(_MODELS[0]), fetch(_VOCABULARY))
    except Exception as error:  # The Hub's client lets its HTTP library's errors through.
        raise ModelError(f"{name} could not be downloaded ({type(error).__name__})") from error


def _digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").digest()
    except OSError as error:
        raise ModelError(f"{path} cannot be read ({error.strerror})") from error
