"""Fits the heads on every example, and writes them into the package."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import track

from sail_core.readers.default import default_encoder
from sail_core.readers.heads import WEIGHTS
from sail_core.readers.passage import encode
from training.reader.examples import REPOSITORY, Example, public, written
from training.reader.network import fit, lines_up
from training.reader.templates import templated
from training.reader.variants import variants


def gather(data: Path) -> list[Example]:
    ours, real = [*written()], [*public(data)]
    return [*ours, *real, *templated(), *variants(ours, real)]


def main(data: Path) -> None:
    encoder = default_encoder()
    read = []
    for example in track(gather(data), "Encoding"):
        passage = encode(encoder, example.text)
        if lines_up(example, passage):
            read.append((example, replace(passage, tokens=passage.tokens.astype(np.float16))))
    target = REPOSITORY / "src" / "sail_core" / "readers" / WEIGHTS
    target.write_bytes(fit(read))
    print(f"Fitted on {len(read):,} messages, and wrote {target}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m training.reader DATA_FOLDER")
    main(Path(sys.argv[1]))
