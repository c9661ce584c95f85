"""The life of a turn: a pure step function, and the `Judge` that runs it."""

from sail_core.judge.erasure import Erasure
from sail_core.judge.events import (
    Abandoned,
    Event,
    Fired,
    Migrated,
    Retracted,
    Scored,
    Sent,
    Transcript,
)
from sail_core.judge.explanation import Explanation
from sail_core.judge.fire import Silence
from sail_core.judge.judge import Judge
from sail_core.judge.message import Message
from sail_core.judge.phrasing import Phrasing
from sail_core.judge.playbook import Extension, Playbook, Tactic, tactic
from sail_core.judge.quoting import defuse, fence
from sail_core.judge.rules import Rules
from sail_core.judge.scene import Scene
from sail_core.judge.settings import LESSON, Mode, Pacing, Settings
from sail_core.judge.store import MemoryStore, Store
from sail_core.judge.tactics import SAIL, sail
from sail_core.judge.trigger import Trigger
from sail_core.judge.turn import Turn
from sail_core.judge.wording import ENGLISH_WORDING

__all__ = [
    "ENGLISH_WORDING",
    "LESSON",
    "SAIL",
    "Abandoned",
    "Erasure",
    "Event",
    "Explanation",
    "Extension",
    "Fired",
    "Judge",
    "MemoryStore",
    "Message",
    "Migrated",
    "Mode",
    "Pacing",
    "Phrasing",
    "Playbook",
    "Retracted",
    "Rules",
    "Scene",
    "Scored",
    "Sent",
    "Settings",
    "Silence",
    "Store",
    "Tactic",
    "Transcript",
    "Trigger",
    "Turn",
    "defuse",
    "fence",
    "sail",
    "tactic",
]
