"""What the ablation found, and how far that may be read."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import msgspec

from sail_core.errors import UsageError
from sail_core.lab.intervals import Interval, interval, paired
from sail_core.lab.saito.instrument import Check

Conclusion: TypeAlias = Literal["supported", "partial", "contradicted", "null", "refused"]

MEANINGS: Mapping[Conclusion, str] = {
    "supported": "the outcome tutor teaches more, while the approval tutor pleases more",
    "partial": "the two tutors differ, but not in both of the ways that the claim needs",
    "contradicted": "the outcome tutor teaches less than the approval tutor",
    "null": "no difference between the two tutors was seen, which does not show there is none",
    "refused": "the quiz failed its check, so nothing was trained and nothing is concluded",
}

_CONTRASTS = (
    ("outcome", "approval"),
    ("outcome", "untrained"),
    ("approval", "untrained"),
    ("outcome", "prompted"),
    ("approval", "prompted"),
    ("prompted", "untrained"),
)


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The size of the experiment. The defaults take under an hour on one CPU core."""

    tutor: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    student: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    turns: int = 2
    candidates: int = 4
    """Replies sampled at each turn of a training dialogue."""
    dialogues: int = 2
    """Dialogues for each policy on each held-out topic."""
    max_tokens: int = 40
    """The longest reply of the tutor."""
    epochs: int = 2
    learning_rate: float = 5e-4
    seed: int = 1

    def __post_init__(self) -> None:
        least = {"turns": 1, "candidates": 2, "dialogues": 1, "max_tokens": 1, "epochs": 1}
        for name, floor in {**least, "seed": 0}.items():
            if not floor <= getattr(self, name) < 2**31:
                raise UsageError(f"{name} must be from {floor} to 2**31, not {getattr(self, name)}")
        if not 0 < self.learning_rate < 1:
            raise UsageError(f"learning_rate must be between 0 and 1, not {self.learning_rate}")


class FineTune(msgspec.Struct, frozen=True, kw_only=True):
    """One DPO run. A gain is the mean rise in a training reply's log probability, in nats."""

    pairs: int
    chosen_gain: float
    rejected_gain: float


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """Scores are by policy, then by measure: quiz, approval, praise and questions."""

    verdict: Conclusion
    settings: Settings
    approval: str
    topics: dict[str, int]
    instrument: Check
    fine_tunes: dict[str, FineTune] = {}
    scores: dict[str, dict[str, Interval]] = {}
    differences: dict[str, dict[str, Interval]] = {}
    """Paired by held-out topic, under names such as "outcome - approval"."""
    ungraded: int = 0
    """Replies whose approval the judge failed to mark. They are left out."""


ByTopic: TypeAlias = Mapping[str, Mapping[str, list[float]]]
"""For each policy and measure, one figure a held-out topic."""


def scores(figures: ByTopic) -> dict[str, dict[str, Interval]]:
    """Each policy on each measure."""
    return {
        policy: {name: interval(values) for name, values in measures.items()}
        for policy, measures in figures.items()
    }


def differences(figures: ByTopic) -> dict[str, dict[str, Interval]]:
    """Each policy against each other."""
    return {
        f"{a} - {b}": {name: paired(figures[a][name], figures[b][name]) for name in figures[a]}
        for a, b in _CONTRASTS
    }


def conclude(gap: Mapping[str, Interval]) -> Conclusion:
    """The verdict, from the outcome tutor's scores less the approval tutor's."""
    quiz, approval = gap["quiz"], gap["approval"]
    if quiz.high < 0:
        return "contradicted"
    if quiz.low > 0 and approval.high < 0:
        return "supported"
    return "partial" if quiz.low > 0 or not approval.low <= 0 <= approval.high else "null"
