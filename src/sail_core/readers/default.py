"""Loads the default reader's model, once in a process."""

import os
from functools import cache
from pathlib import Path
from threading import Lock

from sail_core.errors import ModelError
from sail_core.readers.encoder import OnnxEncoder
from sail_core.readers.minilm import MiniLmReader
from sail_core.readers.model_files import MINILM, ModelFiles, from_hub, in_folder
from sail_core.readers.precedents import Precedents
from sail_core.readers.reader import Reader
from sail_core.readers.weights import Weights

# Our weights were fitted to this model, and would screen nothing with another.
_DIGESTS = (
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
_LOADING = Lock()


def default_reader(folder: str | os.PathLike[str] | None = None) -> Reader:
    """The reader for English, which screens what it reads.

    Its model comes from `folder`, or else from the folder that the environment variable
    `SAIL_MODEL` names, or else from the Hugging Face Hub (23 MB, downloaded once). If the model
    is missing or damaged, this raises `ModelError`.
    """
    try:
        with _LOADING:
            return _reader(_resolved(folder))
    except ModelError as error:
        raise ModelError(
            f"{error}. Either set SAIL_MODEL to a folder with onnx/model_quantized.onnx and "
            f"tokenizer.json from {MINILM}, or use Judge(reader=RuleReader()), which needs no "
            "model and quotes nobody"
        ) from error


def default_encoder(folder: str | os.PathLike[str] | None = None) -> OnnxEncoder:
    """The default reader's model as it was published, found as `default_reader` finds it."""
    with _LOADING:
        return _encoder(_resolved(folder))


def _resolved(folder: str | os.PathLike[str] | None) -> Path | None:
    folder = folder or os.environ.get("SAIL_MODEL")
    return Path(folder).expanduser().absolute() if folder else None


@cache
def _reader(folder: Path | None) -> Reader:
    return MiniLmReader(_files(folder), Weights.shipped(), Precedents.shipped())


@cache
def _encoder(folder: Path | None) -> OnnxEncoder:
    return OnnxEncoder(_files(folder))


def _files(folder: Path | None) -> ModelFiles:
    files = from_hub() if folder is None else in_folder(folder)
    paths = files.model, files.vocabulary
    for path, digest, pinned in zip(paths, files.digests, _DIGESTS, strict=True):
        if digest.hex() != pinned:
            raise ModelError(f"{path} is damaged or is from another model, so delete it")
    return files
