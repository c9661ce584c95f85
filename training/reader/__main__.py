"""Fits the heads on every example, and writes them into the package.

With --check it writes nothing. It fits on four fifths of the examples and reports on the rest.
"""

from collections import defaultdict
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zlib import crc32

import click
import numpy as np

from sail_core.cli.output import console, progress, table
from sail_core.readers.default import default_encoder
from sail_core.readers.heads import HARMS, WEIGHTS, Heads
from sail_core.readers.minilm import MiniLmReader
from sail_core.readers.passage import encode
from training.reader.examples import REPOSITORY, Example, public, replies, written
from training.reader.network import fit, lines_up
from training.reader.prototypes import prototypes
from training.reader.templates import templated
from training.reader.variants import variants


def gather(data: Path) -> list[Example]:
    ours, real = [*written()], [*public(data)]
    return [*ours, *real, *replies(), *templated(), *variants(ours, real)]


def weights(examples: list[Example]) -> bytes:
    read = []
    with progress() as bar:
        for example in bar.track(examples, description="Encoding"):
            passage = encode(default_encoder(), example.text)
            if lines_up(example, passage):
                read.append((example, replace(passage, tokens=passage.tokens.astype(np.float16))))
    file = BytesIO()
    np.savez_compressed(file, **fit(read), **prototypes(read))
    return file.getvalue()


def is_held_out(example: Example) -> bool:
    return crc32(f"x{example.family}".encode()) % 5 == 0


def report(heads: Heads, held_out: list[Example]) -> None:
    reader = MiniLmReader(default_encoder(), heads)
    outcomes = defaultdict(list)
    for example in held_out:
        if example.source != "variant":
            kind = next((head for head in (*HARMS, "claim") if example.labels.get(head)), "other")
            reading = reader.read(example.text)
            outcomes[kind].append((bool(reading.withheld), bool(reading.claim)))
    rows = (
        (kind, len(found), *(f"{share:.1%}" for share in np.mean(found, axis=0)))
        for kind, found in sorted(outcomes.items())
    )
    console().print(table(("label", "n", "withheld", "claim"), rows))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--check", is_flag=True)
def main(data: Path, check: bool) -> None:
    examples = gather(data)
    if check:
        heads = Heads.from_bytes(weights([e for e in examples if not is_held_out(e)]))
        report(heads, [*filter(is_held_out, examples)])
    else:
        (REPOSITORY / "src" / "sail_core" / "readers" / WEIGHTS).write_bytes(weights(examples))


if __name__ == "__main__":
    main()
