"""Fits all the weights of the default reader and the rewards, and writes them into the package.

It ends with a report on the examples that were held out. With --check it gives only the report.
"""

from pathlib import Path

import click
import numpy as np

from sail_core.readers import precedents, weights
from training import recall
from training.check import read, report
from training.model.fitting import fit
from training.model.graph import graph
from training.precedents import precedents as gather

PACKAGE = Path(__file__).parents[1] / "src" / "sail_core"


def refit(data: Path) -> None:
    """Each step reads, from the package, what the steps before it wrote there."""
    network = fit(data)
    graph_file, tuning_file, heads_file = (PACKAGE / "readers" / name for name in weights.FILES)
    graph_file.write_bytes(graph(network.encoder.published))
    np.savez_compressed(tuning_file, **network.encoder.arrays())
    np.savez_compressed(heads_file, **network.reader.arrays())
    np.savez_compressed(PACKAGE / "rewards" / "acts.npz", **network.pair.arrays())
    np.savez_compressed(PACKAGE / "readers" / precedents.FILE, **gather(weights.Weights.shipped()))
    head = recall.fit([*recall.rows(data, read)])
    np.savez_compressed(PACKAGE / "rewards" / "recall.npz", **head.arrays())


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--check", is_flag=True)
def main(data: Path, check: bool) -> None:
    if not check:
        refit(data)
    report(data)


if __name__ == "__main__":
    main()
