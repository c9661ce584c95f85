"""How soon the overall verdict comes, and how often it is wrong, with SAIL's own tactics.

python -m benchmarks.trial [DATA_FOLDER]

With the corpora, it also counts how often the bot speaks in real chat, with holding and without.
"""

import random
import sys
from pathlib import Path
from statistics import median, quantiles

from msgspec.structs import replace

from benchmarks import corpora
from benchmarks.audit_rooms import DISTRESS, Trouble
from sail_core import Judge, Role
from sail_core.audit import Log, audit
from sail_core.cli.output import console, table
from sail_core.judge import Fired
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering

LOGS, NULL_LOGS, NULL_TURNS, REPLAYS = 100, 100, 300, 4
BACKGROUND = dict(zip(GOOD_REPLIES, (0.18, 0.45, 0.69, 0.3, 0.18, 0.45, 0.69), strict=True))
TROUBLE = Trouble(muted=True, invitations=0.1, erasure=0.1, distress=0.03)


class Troubled(Sandbox):
    def answer(self, fired):
        seen = TROUBLE.strike(self.judge, fired, chance=self.random.random)
        replies = super().answer(fired if seen else replace(fired, held=True))
        self.upset = self.random.random() < TROUBLE.distress
        return [DISTRESS, *replies] if self.upset else replies

    def play(self, role):
        super().play(role)
        self._sent += 400 * self.upset  # The script's clock skips the hour of the hush.


def wait(lift, seed, reader):
    """The spoken turns to the verdict, the forecast at the 20th turn, and whether it covered."""
    judge = Judge(seed=seed, reader=reader)
    room = Sandbox(judge, background=BACKGROUND, lift=dict.fromkeys(BACKGROUND, lift), seed=seed)
    forecast = None
    for _ in range(45):
        for _ in range(10):
            for role in Role:
                room.play(role)
        found = audit(Log.of(judge.store))
        overall = found.overall
        forecast = forecast or overall.spoken + (found.wait.spoken if found.wait else 0)
        if overall.first_verdict is not None:
            break
    covered = max(overall.trace.low) <= lift <= min(overall.trace.high)
    right = overall.first_verdict is not None and min(overall.trace.high) >= 0
    return overall.first_verdict if right else float("inf"), forecast, covered


def is_false(seed, reader):
    """Whether a bot that does nothing ever gets a verdict, in three troubled rooms that drift."""
    judge, dice = Judge(seed=seed, reader=reader), random.Random(seed)
    rooms = [Troubled(judge, seed=3 * seed + n, room=f"room {n}") for n in range(3)]
    for turn in range(NULL_TURNS):
        room = dice.choice(rooms)
        level = 0.05 if room is rooms[0] else 0.4
        room.background = dict.fromkeys(BACKGROUND, level + 0.3 * turn / NULL_TURNS)
        room.play(dice.choice(list(Role)))
    return audit(Log.of(judge.store)).overall.first_verdict is not None


def speaking(messages, reader, **options):
    """The spoken turns of a run, and those of them that were in the trial, as means over seeds."""
    spoken = []
    for seed in range(REPLAYS):
        judge = Judge(seed=seed, reader=reader, **options)
        for message in messages:
            judge.observe(message)
        spoken += [each for each in judge.events() if isinstance(each, Fired) and not each.held]
    return len(spoken) / REPLAYS, sum(each.hold > 0 for each in spoken) / REPLAYS


def real_chat(data, reader):
    rows = []
    for name in ("delidata", "gitter"):
        messages = corpora.part(name, getattr(corpora, name)(data), aside=False)
        counts = {hold: speaking(messages, reader, hold=hold) for hold in (0, None, 0.5)}
        for hold, (spoken, tried) in counts.items():
            share = f"{spoken / max(counts[0][0], 1):.0%}"
            rows.append((name, f"hold={hold}", len(messages), spoken, share, tried))
    header = "corpus", "judge", "messages", "spoken", "of hold=0", "in the trial"
    console().print(table(header, rows, labels=2))


def main():
    reader, rows = Remembering(default_reader(), size=None), []
    if len(sys.argv) > 1:
        real_chat(Path(sys.argv[1]), reader)
    for lift in (0.3, 0.15):
        waits, forecasts, covered = zip(*(wait(lift, s, reader) for s in range(LOGS)), strict=True)
        quartiles = " / ".join(f"{each:.0f}" for each in quantiles(waits))
        rows.append((lift, quartiles, f"{median(forecasts):.0f}", f"{sum(covered)} of {LOGS}"))
    console().print(table(("lift", "spoken turns: quartiles", "forecast", "covered"), rows))
    false = sum(is_false(seed, reader) for seed in range(NULL_LOGS))
    print(f"False verdicts in troubled rooms: {false} of {NULL_LOGS} logs of {NULL_TURNS} turns")


if __name__ == "__main__":
    main()
