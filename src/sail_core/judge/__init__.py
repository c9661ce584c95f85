"""The life of a turn: a pure step function, and the `Judge` that runs it."""

from sail_core.chat.message import Message
from sail_core.chat.quoting import defuse, fence
from sail_core.judge.digest import Digest
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import (
    Abandoned,
    Configured,
    Event,
    Failed,
    Fired,
    Migrated,
    Retracted,
    Scored,
    Sent,
    Transcript,
)
from sail_core.judge.engine.explanation import Explanation
from sail_core.judge.engine.pacing import Silence
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import LESSON, Mode, Pacing, Settings
from sail_core.judge.engine.turn import FollowUp, Turn
from sail_core.judge.judge import Judge
from sail_core.judge.memory import MemoryStore
from sail_core.judge.playbook.phrasing import Phrasing
from sail_core.judge.playbook.playbook import Extension, Playbook, Tactic, tactic
from sail_core.judge.playbook.sail.tactics import SAIL, sail
from sail_core.judge.playbook.sail.wording import ENGLISH_WORDING
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.trigger import Trigger
from sail_core.judge.store import Changes, Store

__all__ = [
    "ENGLISH_WORDING",
    "LESSON",
    "SAIL",
    "Abandoned",
    "Changes",
    "Configured",
    "Digest",
    "Erasure",
    "Event",
    "Explanation",
    "Extension",
    "Failed",
    "Fired",
    "FollowUp",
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
