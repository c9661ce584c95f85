"""The app that a worker serves. Restate does all the locking and recovery."""

from collections.abc import Sequence
from typing import Any

import restate

from sail_core.adapters.restate.directory import directory, people
from sail_core.adapters.restate.rooms import rooms
from sail_core.adapters.restate.scopes import scopes
from sail_core.judge import MemoryStore, Rules
from sail_core.judge.charter import admit
from sail_core.theory import AnyMove, Morphism


def worker(
    rules: Rules[AnyMove],
    *,
    migrate: Morphism[Any, Any] | None = None,
    identity_keys: Sequence[str] = (),
) -> Any:
    """The ASGI app to serve and register with Restate. Give every worker the same arguments.

    `migrate` says what became of the arms of the playbook that ran before, as it does for `Judge`.
    """
    admit(MemoryStore(), rules, seed=rules.seed, migrate=migrate)  # Refuses a bad one at once.
    objects = [rooms(rules), scopes(rules), directory(rules, migrate), people()]
    return restate.app(objects, identity_keys=list(identity_keys))
