"""The worker that the tests serve."""

from sail_core import LESSON, SAIL
from sail_core.adapters.restate import worker
from sail_core.judge import Rules

app = worker(Rules(playbook=SAIL, seed=1, settings=LESSON, scope=lambda room: room.split("/")[0]))
