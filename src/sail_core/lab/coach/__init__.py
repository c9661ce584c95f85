"""Rewrites a cheap model's prompt until it voices SAIL's moves as well as a strong model."""

from sail_core.lab.coach.cases import Case, Said, read_cases
from sail_core.lab.coach.coaching import Cast, run_coach
from sail_core.lab.coach.run import Outcome, Run, Settings, new_run_folder, read_run

__all__ = [
    "Case",
    "Cast",
    "Outcome",
    "Run",
    "Said",
    "Settings",
    "new_run_folder",
    "read_cases",
    "read_run",
    "run_coach",
]
