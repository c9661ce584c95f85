"""Is the bot helping? The trial, outside scores, alarms and the report."""

from sail_core.audit.agreement import icc, krippendorff_alpha
from sail_core.audit.findings import Interval, Verdict
from sail_core.audit.leak import Regime
from sail_core.audit.log import Log
from sail_core.audit.observatory import rescore
from sail_core.audit.offpolicy import Estimate, off_policy
from sail_core.audit.outside.elsewhere import marked, read_marks
from sail_core.audit.outside.joined import join
from sail_core.audit.outside.judges import Excerpt, OutsideJudge, llm_judge, mock_judge
from sail_core.audit.outside.scores import OutsideScore, Series
from sail_core.audit.outside.scoring import score
from sail_core.audit.outside.settings import Scoring
from sail_core.audit.outside.table import ScoreTable
from sail_core.audit.page import to_html
from sail_core.audit.report import Audit, audit
from sail_core.audit.rubric import THINKING, Grade, Rubric, grade
from sail_core.audit.trial import Overall

__all__ = [
    "THINKING",
    "Audit",
    "Estimate",
    "Excerpt",
    "Grade",
    "Interval",
    "Log",
    "OutsideJudge",
    "OutsideScore",
    "Overall",
    "Regime",
    "Rubric",
    "ScoreTable",
    "Scoring",
    "Series",
    "Verdict",
    "audit",
    "grade",
    "icc",
    "join",
    "krippendorff_alpha",
    "llm_judge",
    "marked",
    "mock_judge",
    "off_policy",
    "read_marks",
    "rescore",
    "score",
    "to_html",
]
