"""An audit's figures as rows of text, for the terminal and the page alike."""

from typing import NamedTuple

from sail_core.audit.agreement import FORMS, LEVELS
from sail_core.audit.answers import arm_name, figure, interval
from sail_core.audit.report import Audit, RoleAudit

LIFT_NOTE = "Only turns that were spoken or held at random are counted."


class Table(NamedTuple):
    """The first `labels` columns are words, and the others are figures."""

    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    labels: int


def lift_table(role: RoleAudit) -> Table:
    rows: list[tuple[str, ...]] = [
        (arm_name(arm), f"{arm.spoken:,}", f"{arm.held:,}", interval(arm.lift), arm.verdict.value)
        for arm in role.arms
    ]
    return Table(("arm", "spoken", "held", "lift (95% interval)", "verdict"), rows, 1)


def what_if_table(role: RoleAudit) -> Table:
    rows: list[tuple[str, ...]] = []
    for each in role.what_if:
        found = each.estimate
        figures = map(figure, (found.ipw, found.self_normalised, found.doubly_robust))
        rows.append((each.measure, each.policy, *figures, f"{found.effective_size:,.0f}"))
    header = "measure", "policy", "IPW", "self-normalised", "doubly robust", "effective size"
    return Table(header, rows, 2)


def agreement_table(audit: Audit) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            ", ".join(each.raters),
            f"{each.turns:,}",
            *(figure(each.alpha.get(level)) for level in LEVELS),
            *(figure(each.icc.get(form)) for form in FORMS),
        )
        for each in audit.agreement
    ]
    statistics = (*(f"α {level}" for level in LEVELS), *(f"ICC({form})" for form in FORMS))
    return Table(("raters", "turns", *statistics), rows, 1)
