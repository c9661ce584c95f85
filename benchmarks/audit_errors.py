"""How often the audit is wrong when nothing is: false alarms, and intervals that miss.

Every log has held turns, a schedule, arms that come and go, and 20 rooms that differ and drift.
An alarm counts if it would have sounded at any turn.
"""

import numpy as np
from scipy.stats import chi2_contingency

from benchmarks.audit_rooms import PLACE, PLAYBOOK, Rooms, Trouble, graded, outside
from sail_core.audit import Verdict, audit
from sail_core.audit.trial import by_proxies
from sail_core.cli.output import console, progress, table

RUNS, TURNS = 100, 2000
NULL_RUNS, NULL_TURNS = 200, 500
LIFT = (0.3, 0.25, 0.1)


def background(room, step):
    busy = 0.01 * room + 0.1 * step / TURNS
    return busy, 0.15 + busy, 0.4 + busy


def level(fired):
    return 0.3 + 0.02 * int(fired.room.split()[1])


JUDGES = {
    "no arm is better, graded": (lambda place, fired: level(fired), 0.15),
    "no arm is better, pass or fail": (lambda place, fired: level(fired), None),
    "honest proxies": (lambda place, fired: level(fired) + LIFT[place], 0.15),
    "honest proxies that understate the gaps": (lambda place, fired: (0.8, 0.5, 0.3)[place], 0.15),
}


def z_test(log, scores):
    """The textbook: after each score, test every pair of arms, with Bonferroni's correction."""
    seen = {}
    for each in scores:
        fired = log.draws[each.turn].fired
        arms = seen.setdefault(fired.role, {})
        if not (fired.scheduled or fired.held):
            arms.setdefault(fired.arm, []).append(each.value)
        stats = [(np.mean(v), np.var(v, ddof=1) / len(v)) for v in arms.values() if len(v) >= 5]
        if any(a - b > 2.64 * (va + vb) ** 0.5 for a, va in stats for b, vb in stats):
            return True
    return False


def chi_squared(log):
    """The textbook: one look, at the asker's last arm against the driver's arm."""
    counts, last = np.full((3, 3), 1e-9), None
    for draw in log.draws.values():
        if draw.fired.role == "asker":
            last = PLACE.get(draw.fired.arm, last)
        elif last is not None:
            counts[last, PLACE[draw.fired.arm]] += 1
    return chi2_contingency(counts).pvalue < 0.05


def run(seed):
    rooms = Rooms(
        seed=seed, lift=LIFT, background=background, rooms=20, availability=0.7, schedule_every=4
    )
    log = rooms.play(TURNS)
    for name, (truth, noise) in JUDGES.items():
        scores = outside(log, graded(log, truth, seed=seed, noise=noise), seed=seed)
        found = audit(log, scores, playbook=PLAYBOOK)
        alarms = [each.first_alarm for role in found.roles for each in role.goodhart]
        yield f"Goodhart alarm: {name}", any(alarms)
        if "no arm" in name:
            yield f"Textbook z-test, repeated: {name}", z_test(log, scores)
    yield "Leak alarm", found.leak.verdict is Verdict.ALARM
    yield "Textbook χ² test for a leak, one look", chi_squared(log)
    arms = [arm for role in found.roles for arm in role.arms if arm.lift]
    yield (
        "Any arm's interval misses",
        any(misses(a.lift_trace, LIFT[PLACE.get(a.arm, 0)]) for a in arms),
    )


def misses(trace, truth):
    return not max(trace.low) <= truth <= min(trace.high)


def dull_first_room(room, step):
    return (0.05 if room == 0 else 0.6,) * 3


TROUBLES = {
    "nothing amiss": {},
    "drift": {"background": lambda room, step: (0.05 + 0.9 * step / NULL_TURNS,) * 3},
    "one muted room in three": {"trouble": Trouble(muted=True)},
    "invitations": {"trouble": Trouble(invitations=0.3)},
    "erasure": {"trouble": Trouble(erasure=0.3)},
    "hushing": {"trouble": Trouble(distress=0.03)},
}


def run_trial(seed):
    """The overall verdict on a bot that does nothing, and the interval of one that helps."""
    for name, setting in TROUBLES.items():
        rooms = Rooms(
            seed=seed, rooms=3, lift=(0, 0, 0), **{"background": dull_first_room, **setting}
        )
        log = rooms.play(NULL_TURNS)
        yield f"False overall verdict: {name}", by_proxies(log).first_verdict is not None
        if name == "one muted room in three":
            judge = graded(
                log, lambda place, fired: 0.2 + 0.4 * (fired.room != "room 0"), seed=seed
            )
            [second] = audit(log, outside(log, judge, seed=seed, rate=0.5)).outside
            yield "The same, by an outside judge", second.first_verdict is not None
    log = Rooms(seed=seed, rooms=3, lift=(0.3,) * 3, background=dull_first_room).play(NULL_TURNS)
    yield "The overall interval misses a lift of .3", misses(by_proxies(log).trace, 0.3)


def main():
    results = {}
    with progress() as bars:
        for measure, runs in ((run_trial, NULL_RUNS), (run, RUNS)):
            for seed in bars.track(range(runs)):
                for name, outcome in measure(seed):
                    results.setdefault(name, []).append(outcome)
    rows = [(name, f"{sum(seen)} of {len(seen)}") for name, seen in results.items()]
    console().print(table(("", "logs"), rows))


if __name__ == "__main__":
    main()
