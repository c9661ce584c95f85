"""The time that an audit takes, from the events to the page, as the log grows tenfold."""

import time
from functools import partial

from benchmarks.audit_rooms import PLAYBOOK, Rooms, graded, outside
from benchmarks.timing import race
from sail_core.audit import Log, audit, to_html
from sail_core.cli.output import console, table


def whole_audits(log, scores, times):
    for _ in range(times):
        fresh = Log(log.events, log.transcripts.values())  # A log keeps what it has worked out.
        to_html(audit(fresh, scores, playbook=PLAYBOOK), fresh)


def main():
    rooms = Rooms(seed=0, rooms=20, availability=0.7, schedule_every=4)
    short, long = rooms.play(10_000), rooms.play(90_000)
    truth = graded(long, lambda place, fired: (0.3, 0.6, 0.5)[place], seed=0)
    # Ten short audits against one long one, so that a busy machine slows both alike.
    contenders = {
        "short": partial(whole_audits, short, outside(short, truth, seed=0), 10),
        "long": partial(whole_audits, long, outside(long, truth, seed=0), 1),
    }
    best = race(contenders, rounds=3, clock=time.process_time)
    rows = [
        ("10,000 turns", f"{best['short'] / 10:.2f} s"),
        ("100,000 turns", f"{best['long']:.2f} s"),
        ("Ratio", f"{10 * best['long'] / best['short']:.1f}×"),
    ]
    console().print(table(("", "Measured"), rows))


if __name__ == "__main__":
    main()
