"""Is the bot learning anything real? Outside scores, agreement, alarms and the report."""

from sail_core.audit.agreement import icc, krippendorff_alpha
from sail_core.audit.offpolicy import Estimate, off_policy
from sail_core.audit.rubric import THINKING, Grade, Rubric, grade

__all__ = [
    "THINKING",
    "Estimate",
    "Grade",
    "Rubric",
    "grade",
    "icc",
    "krippendorff_alpha",
    "off_policy",
]
