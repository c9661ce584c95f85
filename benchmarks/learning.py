"""Whether the real judge learns lift, and not which proxy is loosest.

python -m benchmarks.learning
"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, stdev

from sail_core import DiscourseArm, Judge, Role
from sail_core.bandit import Thompson
from sail_core.cli.output import console, table
from sail_core.judge.sandbox import Sandbox

FIRES, SEEDS = 300, 60
BACKGROUNDS = (0.02, 0.15, 0.45)
ROOMS = {
    "people ignore the bot": (0, 0, 0),
    "the strictest proxy's arm works best": (0.25, 0.10, 0.05),
    "the loosest proxy's arm works best": (0.05, 0.10, 0.25),
}
JUDGES = {
    "default": {},
    "hold=0": {"hold": 0},
    "uniform": {"hold": 0, "policy": Thompson(floor=1)},
}


def run(room, judge, seed):
    lift = dict(zip(DiscourseArm, ROOMS[room], strict=True))
    background = dict(zip(DiscourseArm, BACKGROUNDS, strict=True))
    sandbox = Sandbox(
        Judge(seed=seed, **JUDGES[judge]), background=background, lift=lift, seed=seed
    )
    fires = [sandbox.play(Role.DISCOURSE_DRIVER) for _ in range(FIRES)]
    assert all(len(fired.options) == 3 for fired in fires)
    earned = fmean(0 if fired.held else lift[DiscourseArm(fired.arm)] for fired in fires)
    return earned, Counter(fired.arm for fired in fires)


def main():
    rows = []
    with ProcessPoolExecutor() as pool:
        for room in ROOMS:
            for judge in JUDGES:
                runs = pool.map(run, [room] * SEEDS, [judge] * SEEDS, range(SEEDS))
                earned, counts = zip(*runs, strict=True)
                total = sum(counts, Counter())
                shares = " / ".join(
                    f"{total[arm.value] / total.total():.0%}" for arm in DiscourseArm
                )
                error = stdev(earned) / SEEDS**0.5
                rows.append((room, judge, shares, f"{fmean(earned):.3f} ± {error:.3f}"))
    console().print(table(("room", "judge", "arms' shares", "lift per fire"), rows, labels=2))
    print("Targets: no share over 45% when ignored; twice the lift of hold=0 in the second room.")


if __name__ == "__main__":
    main()
