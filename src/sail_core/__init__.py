"""Decide when a chat bot should ask or steer, and learn from what people say next."""

from sail_core.chat.course import Fact
from sail_core.errors import SailError
from sail_core.judge import (
    LESSON,
    SAIL,
    Judge,
    MemoryStore,
    Message,
    Mode,
    Pacing,
    Playbook,
    Settings,
    Tactic,
    Turn,
)
from sail_core.theory import (
    AskerArm,
    AskerMove,
    DiscourseArm,
    DiscourseMove,
    Move,
    Role,
    RoomState,
    Thresholds,
)

__all__ = [
    "LESSON",
    "SAIL",
    "AskerArm",
    "AskerMove",
    "DiscourseArm",
    "DiscourseMove",
    "Fact",
    "Judge",
    "MemoryStore",
    "Message",
    "Mode",
    "Move",
    "Pacing",
    "Playbook",
    "Role",
    "RoomState",
    "SailError",
    "Settings",
    "Tactic",
    "Thresholds",
    "Turn",
]
