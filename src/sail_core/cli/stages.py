"""Progress for the lab's commands, whose work comes in named stages."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import TaskID

from sail_core.cli.output import console, plain, progress
from sail_core.lab.watching import Watcher


@contextmanager
def stages(*, first: str) -> Iterator[Watcher]:
    """A bar for each stage. A run of hours is often logged to a file, which gets a line each."""
    tasks: dict[str, TaskID] = {}
    with progress() as bars:

        def watch(stage: str, done: int, total: int) -> None:
            if not tasks:  # Only now, so that a refused input gets its one line and no more.
                console(stderr=True).print(plain(first), soft_wrap=True)
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if bars.disable:
                    console(stderr=True).print(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield watch
