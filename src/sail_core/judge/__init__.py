"""The life of a turn: a pure step function, and the `Judge` that runs it."""

from sail_core.chat.message import Message
from sail_core.chat.quoting import defuse, fence
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import (
    Abandoned,
    Event,
    Fired,
    Migrated,
    Retracted,
    Scored,
    Sent,
    Transcript,
)
from sail_core.judge.engine.explanation import Explanation
from sail_core.judge.engine.fire import Silence
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import LESSON, Mode, Pacing, Settings
from sail_core.judge.engine.turn import Turn
from sail_core.judge.judge import Judge
from sail_core.judge.playbook.phrasing import Phrasing
from sail_core.judge.playbook.playbook import Extension, Playbook, Tactic, tactic
from sail_core.judge.playbook.sail.tactics import SAIL, sail
from sail_core.judge.playbook.sail.wording import ENGLISH_WORDING
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.trigger import Trigger
from sail_core.judge.store import MemoryStore, Store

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
