"""Puts a judge in a live chat. Each of `discord`, `slack`, `matrix` and `telegram` has an `attach`.

    connector → a queue for each room → the judge, on a thread of its own → connector

For another service, write a `Connector` and hand its events to a `Runner`.
"""

from sail_core.bots.connector import (
    Attachment,
    CannotPostError,
    Connector,
    Deleted,
    Moved,
    Received,
    Unreadable,
)
from sail_core.bots.options import Incident, Options
from sail_core.bots.runner import Runner

__all__ = [
    "Attachment",
    "CannotPostError",
    "Connector",
    "Deleted",
    "Incident",
    "Moved",
    "Options",
    "Received",
    "Runner",
    "Unreadable",
]
