"""The cost of a message, an import and an install, beside the peers'.

python -m benchmarks.speed DATA      (needs mabwiser and river)
"""

import subprocess
import sys
import tempfile
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import msgspec
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from tokenizers import Tokenizer

from benchmarks import corpora
from benchmarks.timing import race
from sail_core import Judge
from sail_core.cli.output import console, table
from sail_core.readers.model_files import MINILM

ONE_THREAD = onnxruntime.SessionOptions()
ONE_THREAD.intra_op_num_threads = 1
FLOAT32 = onnxruntime.InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"), ONE_THREAD)
TOKENIZER = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
TOKENIZER.no_padding()
TOKENIZER.enable_truncation(256)


def observe(messages):
    judge = Judge(seed=1)
    for message in messages:
        judge.observe(message)


def embed(messages):
    """What any bot would pay to embed each message with the same model, unquantised."""
    for message in messages:
        ids = np.array([TOKENIZER.encode(message.text).ids])
        mask = np.ones_like(ids)
        FLOAT32.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})


def replay(path):
    command = [sys.executable, "-m", "sail_core.cli", "replay", str(path)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def installed_files(name, seen):
    """The files of a distribution and of all that it requires, without extras."""
    if canonicalize_name(name) not in seen:
        seen.add(canonicalize_name(name))
        package = distribution(name)
        yield from (Path(file.locate()) for file in package.files)
        for needs in map(Requirement, package.requires or ()):
            if needs.marker is None or needs.marker.evaluate({"extra": ""}):
                yield from installed_files(needs.name, seen)


def megabytes(name):
    files = set(installed_files(name, set()))
    return sum(file.stat().st_size for file in files if file.exists()) / 1e6


def main(data):
    rows = []

    def compare(what, times, scale, unit):
        ours, theirs = (scale * time for time in times)
        rows.append((what, f"{ours:.3g} {unit}", f"{theirs:.3g} {unit}", f"{ours / theirs:.2f}"))

    for name in ("delidata", "gitter", "irc"):
        said = corpora.part(name, getattr(corpora, name)(data), aside=True)
        messages = [message for message in said if not message.is_bot][:2000]
        times = race({run.__name__: partial(run, messages) for run in (observe, embed)}, rounds=3)
        compare(f"observe on {name}; float32 embedding", times.values(), 1e3 / len(messages), "ms")

    messages = [message for message in corpora.gitter(data) if not message.is_bot][:10_000]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chat.jsonl")
        path.write_bytes(msgspec.json.Encoder().encode_lines(messages))
        times = race({"replay": partial(replay, path), "embed": partial(embed, messages)}, rounds=2)
    compare("sail replay of 10,000 messages; float32 embedding", times.values(), 1, "s")

    times = race(
        {
            module: partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)
            for module in ("sail_core", "river.bandit")
        }
    )
    compare("import, with start-up; river.bandit", times.values(), 1e3, "ms")
    compare("base install; MABWiser", map(megabytes, ("sail-core", "mabwiser")), 1, "MB")
    console().print(table(("what; the peer", "sail-core", "peer", "ratio"), rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
