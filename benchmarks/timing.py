"""Side-by-side timing, so that a ratio holds even on a busy machine."""

import time
from collections.abc import Callable, Mapping


def race(
    contenders: Mapping[str, Callable[[], object]],
    *,
    rounds: int = 7,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Each contender's best time in seconds, over rounds in which they take turns."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, run in contenders.items():
            start = clock()
            run()
            best[name] = min(best[name], clock() - start)
    return best
