"""Writes the fixture for the current format: `python -m tests.stores.formats`.

Run it once for each new format version. The fixtures of earlier ones never change.
"""

from dataclasses import replace
from datetime import time, timedelta
from pathlib import Path

import msgspec

from sail_core import LESSON, SAIL, Fact, Judge
from sail_core.adapters import SqliteStore
from sail_core.adapters.stores.schema import FORMAT
from sail_core.roles import greeter, minder, synthesizer
from tests.rooms import EAGER, Talk, study_group
from tests.stores.contents import CLAIMS, plain

PLAYBOOK = SAIL.extend(synthesizer()).extend(minder()).extend(greeter())


def contents(store):
    rooms = store.rooms()
    return plain(
        {
            "charter": store.charter(),
            "rooms": [store.room(name) for name in rooms],
            "learning": [list(store.learning("", name).room.items()) for name in rooms],
            "pooled": list(store.learning("").scope.items()),
            "events": list(store.events()),
            "transcripts": list(store.transcripts()),
            "notes": [list(store.notes(name)) for name in rooms],
        }
    )


def write(path):
    with SqliteStore(path) as store:
        judge = Judge(PLAYBOOK, seed=1, hold=0.3, store=store)
        owned = {"topic": "photosynthesis", "quiet_hours": (time(23), time(6)), "daily_cap": 20}
        judge.configure("study", replace(LESSON, **owned))
        judge.teach("study", [Fact(subject="stomata", predicate="let in", object="carbon dioxide")])
        turns = []
        for message in study_group():
            if turn := judge.observe(message):
                judge.sent(turn, id=f"bot-{message.id}", at=message.at + timedelta(seconds=1))
                turns.append(turn)
        judge.retract(turns[0])
        judge.opt_out("leo")
        judge.configure("open", replace(EAGER, hold=0))
        talk = Talk(judge, "open")
        talk.provoke()
        judge.forget(room="open", message="2")
        assert talk.provoke(CLAIMS[2], thread="1")
        path.with_suffix(".json").write_bytes(msgspec.json.encode(contents(store)))


if __name__ == "__main__":
    target = Path(__file__).parent / "released" / f"format-{FORMAT}.db"
    if target.exists():
        raise SystemExit(f"{target} exists; delete it only if its format was never released")
    write(target)
