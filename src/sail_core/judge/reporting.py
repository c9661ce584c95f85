"""Tells the owner what a committed step did, through logging and their own callbacks."""

import logging
from collections.abc import Callable, Sequence

from sail_core.judge.engine.events import Event, Failed

_log = logging.getLogger("sail_core.judge")


def report(
    events: Sequence[Event],
    failures: Sequence[Failed],
    on_event: Callable[[Event | Failed], object] | None,
) -> None:
    """Log each failure, and pass it and each event to `on_event`."""
    for each in failures:
        _log.error("%s raised %s in room %r\n%s", each.part, each.error, each.room, each.trace)
    for event in (*events, *failures):
        call(on_event, event)


def call(callback: Callable[..., object] | None, *arguments: object) -> None:
    """The work is committed by now, so a callback that raises must not lose the caller its turn."""
    if callback is not None:
        try:
            callback(*arguments)
        except Exception:
            _log.exception("the callback %r raised", callback)
