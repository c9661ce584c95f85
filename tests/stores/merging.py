"""SAIL with two of the asker's arms merged into one."""

from dataclasses import replace

from sail_core import SAIL, Playbook
from sail_core.theory import Morphism

asker, driver = SAIL.theory.fibers
KEPT, _, RETIRED = asker.sampled
theory = replace(
    SAIL.theory,
    fibers=(replace(asker, sampled=asker.sampled[:2]), driver),
    profile={**SAIL.theory.profile, asker.role: (2, 1)},
)
SMALLER = Playbook(theory, SAIL.tactics.__getitem__)
MERGE = Morphism(source=SAIL.theory, target=theory, moves={RETIRED: KEPT})
