"""The SAITO ablation: a tutor trained on a delayed outcome, against one trained on approval."""

from sail_core.lab.saito.ablation import run_saito
from sail_core.lab.saito.approval import TONE, Approval, judged_by
from sail_core.lab.saito.report import Report, Settings
from sail_core.lab.saito.topics import Item, Topic, read_topics

__all__ = [
    "TONE",
    "Approval",
    "Item",
    "Report",
    "Settings",
    "Topic",
    "judged_by",
    "read_topics",
    "run_saito",
]
