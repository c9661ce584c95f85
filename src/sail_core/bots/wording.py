"""What the bot says about itself, in words for a student."""

import re
from datetime import timedelta

from sail_core.judge.engine.pacing import Silence
from sail_core.theory import AskerArm, DiscourseArm

_PURPOSES = {
    AskerArm.GENERATION_EFFECT.value: (
        "I asked you to work something out, because you remember an explanation better when you "
        "have made it yourself."
    ),
    AskerArm.RETRIEVAL_PRACTICE.value: (
        "I asked you to recall a point from the notes, because pulling it from memory makes it "
        "stick better than reading it again."
    ),
    AskerArm.METACOGNITIVE_CALIBRATION.value: (
        "I asked how sure you were, because putting a number on it shows what you really know."
    ),
    AskerArm.DESIRABLE_DIFFICULTY.value: (
        "I asked you to test an idea against a hard case, because that is how you find its limits."
    ),
    DiscourseArm.MARKING_CRITICAL_FEATURES.value: (
        "I pointed to something that seemed to matter, so that it would not slip past."
    ),
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM.value: (
        "I suggested one thing to start with, because a small step is easier than a big one."
    ),
    DiscourseArm.DIRECTION_MAINTENANCE.value: (
        "I brought back something that had been left open, so that it would not get lost."
    ),
}

# A hush reads like any other wait. Naming its cause would point at whoever wrote last.
_SILENCES: dict[Silence | None, str] = {
    Silence.PAUSED: "I am paused here until staff switch me on again.",
    Silence.QUIET_HOURS: "These are the room's quiet hours, so I am keeping out of it.",
    Silence.DAILY_CAP: "I have taken all my turns for today.",
    Silence.BACKING_OFF: "Someone asked me to stop, so for a while I speak only when nudged.",
}

_HELP = """\
I ask a question now and then to help a discussion along. Anyone can type:
`why` to hear why I last spoke
`nudge` to get a question now
`forget me` to erase your messages from my memory
`opt out` to do that and have me ignore you, until `opt in`
Staff can type:
`on`, `pause`, or `off`, which also erases what I kept of this room
`topic` and what the room is working on
`course` and a course's name, or some notes in Markdown
`digest` to be sent the last week's open questions and confusions"""

ENCRYPTED = (
    "This room is encrypted and I have no keys, so I cannot read anything here, not even commands. "
    "Please use me in an unencrypted room."
)


def typed(prefix: str, command: str) -> str:
    """A command as a person would type it, marked as code."""
    return f"`/{command}`" if prefix == "/" else f"`{prefix} {command}`"


def why(arm: str | None, silence: Silence | None) -> str:
    """The purpose of the bot's last spoken turn, and what it is doing now."""
    other = "I spoke because the conversation had reached a point where it might help."
    last = "I have not spoken up here yet." if arm is None else _PURPOSES.get(arm, other)
    waiting = "For now I am listening, and I speak only when there is something worth raising."
    return f"{last} {_SILENCES.get(silence, waiting)}"


def no_turn(silence: Silence | None) -> str:
    """The answer to a nudge that led to nothing."""
    shown = None if silence is Silence.BACKING_OFF else silence
    return _SILENCES.get(shown, "I have nothing worth raising just now.")


def announcement(prefix: str, retention: timedelta, *, voiced: bool, concerns: bool) -> str:
    """What a room is told when the bot is switched on."""
    days = retention / timedelta(days=1)
    kept = f"{days:.3g} day{'s' * (days != 1)}" if days >= 1 else "less than a day"
    sentences = [
        "I am switched on here. Now and then I will ask a question to help the discussion along, "
        "and I may quote what was said.",
        f"I keep messages from now on, with their authors' ids, for up to {kept}, and after that "
        "only counts and scores.",
        "Staff can see a digest of open questions and confusions, without names.",
        "A language model words my turns, and is shown the last few messages." * voiced,
        "If a message looks like distress or abuse, I send staff a link to it." * concerns,
        f"Type {typed(prefix, 'opt out')} and I will erase your messages and ignore you, or "
        f"{typed(prefix, 'help')} for more.",
    ]
    return " ".join(filter(None, sentences))


def commands(prefix: str) -> str:
    """The answer to `help`."""
    return re.sub("`(.+?)`", lambda command: typed(prefix, command[1]), _HELP)
