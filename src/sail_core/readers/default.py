"""Loads the default reader's model, once in a process."""

import os
from functools import cache
from pathlib import Path
from threading import Lock

from sail_core.errors import ModelError
from sail_core.readers.encoder import OnnxEncoder
from sail_core.readers.minilm import MiniLmReader
from sail_core.readers.model_files import MINILM, from_hub, in_folder
from sail_core.readers.reader import Reader

# The heads were fitted on this model's vectors, and would screen nothing on another's.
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
        encoder = default_encoder(folder)
    except ModelError as error:
        raise ModelError(
            f"{error}. Either set SAIL_MODEL to a folder with onnx/model_quantized.onnx and "
            f"tokenizer.json from {MINILM}, or use Judge(reader=RuleReader()), which needs no "
            "model and quotes nobody"
        ) from error
    with _LOADING:
        return _reader(encoder)


def default_encoder(folder: str | os.PathLike[str] | None = None) -> OnnxEncoder:
    """The default reader's encoder, found as `default_reader` finds it."""
    folder = folder or os.environ.get("SAIL_MODEL")
    with _LOADING:
        return _encoder(Path(folder).expanduser().absolute() if folder else None)


@cache
def _encoder(folder: Path | None) -> OnnxEncoder:
    files = from_hub() if folder is None else in_folder(folder)
    paths = files.model, files.vocabulary
    for path, digest, pinned in zip(paths, files.digests, _DIGESTS, strict=True):
        if digest.hex() != pinned:
            raise ModelError(f"{path} is damaged or is from another model, so delete it")
    return OnnxEncoder(files)


_reader = cache(MiniLmReader)
