"""The workers that the tests serve: `app`, and `merged`, which is a later release of the bot."""

from sail_core import LESSON, SAIL
from sail_core.adapters.restate import worker
from sail_core.judge import Rules
from tests.stores.merging import MERGE, SMALLER

OPTIONS = {
    "seed": 1,
    "settings": LESSON,
    "scope": lambda room: room.rpartition("/")[0],
    "veto": lambda text: "granite" in text,
}

app = worker(Rules(playbook=SAIL, **OPTIONS))
merged = worker(Rules(playbook=SMALLER, **OPTIONS), migrate=MERGE)
