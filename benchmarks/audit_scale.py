"""The time that an audit takes, from the events to the page, as the log grows tenfold."""

from functools import partial

from benchmarks.audit_rooms import PLAYBOOK, Rooms, graded, outside
from benchmarks.timing import race
from sail_core.audit import Log, audit, to_html
from sail_core.cli.output import console, table


def whole_audit(log, scores):
    fresh = Log(log.events, log.transcripts.values())  # A log keeps what it has worked out.
    to_html(audit(fresh, scores, playbook=PLAYBOOK), fresh)


def main():
    rooms = Rooms(seed=0, rooms=20, availability=0.7, schedule_every=4)
    logs = {"10,000": rooms.play(10_000), "100,000": rooms.play(90_000)}
    truth = graded(logs["100,000"], lambda place, fired: (0.3, 0.6, 0.5)[place], seed=0)
    runs = {n: partial(whole_audit, log, outside(log, truth, seed=0)) for n, log in logs.items()}
    best = race(runs, rounds=3)
    rows = [(f"{turns} turns", f"{seconds:.1f} s", "") for turns, seconds in best.items()]
    rows.append(("Ratio", f"{best['100,000'] / best['10,000']:.1f}×", "about 10×"))
    console().print(table(("", "Measured", "Target"), rows))


if __name__ == "__main__":
    main()
