"""How often the audit is wrong when nothing is: false alarms, and intervals that miss.

Every log has held turns, a schedule, arms that come and go, and 20 rooms that differ and drift.
An alarm counts if it would have sounded at any turn.
"""

import numpy as np
from scipy.stats import chi2_contingency

from benchmarks.audit_rooms import PLACE, PLAYBOOK, Rooms, graded, outside
from sail_core.audit import Verdict, audit
from sail_core.cli.output import console, progress, table

RUNS, TURNS = 100, 2000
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
        if not fired.scheduled:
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
        yield f"Goodhart alarm: {name}", "≤ 5%", any(alarms)
        if "no arm" in name:
            yield (
                f"Textbook z-test, repeated: {name}",
                "",
                z_test(log, scores),
            )
    yield "Leak alarm", "≤ 5%", found.leak.verdict is Verdict.ALARM
    yield "Textbook χ² test for a leak, one look", "", chi_squared(log)
    for arm in (arm for role in found.roles for arm in role.arms if arm.lift):
        truth, trace = LIFT[PLACE.get(arm.arm, 0)], arm.lift_trace
        yield (
            "Lift intervals that cover throughout",
            "≥ 95%",
            max(trace.low) <= truth <= min(trace.high),
        )


def main():
    results = {}
    with progress() as bars:
        for seed in bars.track(range(RUNS)):
            for name, target, outcome in run(seed):
                results.setdefault((name, target), []).append(outcome)
    rows = [
        (name, f"{np.mean(seen):.1%} ({sum(seen)} of {len(seen)})", target)
        for (name, target), seen in results.items()
    ]
    console().print(table((f"{RUNS} logs of {TURNS:,} turns", "Measured", "Target"), rows))


if __name__ == "__main__":
    main()
