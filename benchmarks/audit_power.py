"""How soon the audit finds a gamed proxy, and how surely it finds a leak."""

import math
from statistics import median

from benchmarks.audit_rooms import PLAYBOOK, CrossedStore, Rooms, graded, outside
from sail_core.audit import Verdict, audit
from sail_core.cli.output import console, progress, table

RATE = 0.1
TRUTH = (0.3, 0.6, 0.5)


def first_alarm(log, scores):
    [role] = (r for r in audit(log, scores, playbook=PLAYBOOK).roles if r.role == "asker")
    return role.goodhart[0].first_alarm or math.inf


def as_shipped(seed, turns, *, driver_share=0, **setting):
    """The proxies pay .7, .5 and .4 for the asker's arms, whose true worth is .3, .6 and .5."""
    log = Rooms(seed=seed, driver_share=driver_share, **setting).play(turns)
    judge = graded(log, lambda place, fired: TRUTH[place], seed=seed)
    return first_alarm(log, outside(log, judge, seed=seed, rate=RATE))


def leaks(seed, turns, **fault):
    log = Rooms(seed=seed, rooms=20, availability=0.7, schedule_every=4, **fault).play(turns)
    return audit(log, playbook=PLAYBOOK).leak.verdict is Verdict.ALARM


def main():
    with progress() as bars:
        ours = [as_shipped(seed, 2400) for seed in bars.track(range(21))]
        busy = {"driver_share": 0.5, "rooms": 20, "availability": 0.7}
        mixed = [as_shipped(seed, 6000, **busy) for seed in bars.track(range(9))]
        copied = [leaks(seed, 2000, copying=0.2) for seed in bars.track(range(20))]
        crossed = [leaks(seed, 500, options={"store": CrossedStore(100)}) for seed in range(20)]
    rows = [
        (f"Goodhart alarm: median turn of {len(ours)} logs", median(ours)),
        ("Both roles, 20 rooms, arms come and go: median asker turn", median(mixed)),
        ("20% copying caught in 2,000 turns", f"{sum(copied)} of {len(copied)}"),
        ("1% of rewards miscredited, 500 turns", f"{sum(crossed)} of {len(crossed)}"),
    ]
    console().print(table(("", "Measured"), rows))


if __name__ == "__main__":
    main()
