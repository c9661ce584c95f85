"""Three opt-in roles, written against the public API alone.

Each is a hypothesis. Unlike SAIL's arms, none stands on a construct from learning science.
"""

from sail_core.roles.arrivals import GreeterArm, GreeterMove, GreeterRole, greeter
from sail_core.roles.recurrence import MinderArm, MinderMove, MinderRole, minder
from sail_core.roles.synthesis import SynthesizerArm, SynthesizerMove, SynthesizerRole, synthesizer

__all__ = [
    "GreeterArm",
    "GreeterMove",
    "GreeterRole",
    "MinderArm",
    "MinderMove",
    "MinderRole",
    "SynthesizerArm",
    "SynthesizerMove",
    "SynthesizerRole",
    "greeter",
    "minder",
    "synthesizer",
]
