"""Two ways to grow past fixed fibers: one shared space of arms, and a soft gate over experts."""

from sail_core.growth.gates import LinearGate, guard_gate
from sail_core.growth.merged import Merged
from sail_core.growth.soft import Choice, Expert, Gate, LearningGate, Soft

__all__ = ["Choice", "Expert", "Gate", "LearningGate", "LinearGate", "Merged", "Soft", "guard_gate"]
