"""An audit's figures as rows of text, for the terminal and the page alike."""

from typing import NamedTuple

from sail_core.audit.agreement import FORMS, LEVELS
from sail_core.audit.lift import Lift
from sail_core.audit.report import Audit, RoleAudit
from sail_core.audit.telling.moves import standing
from sail_core.audit.telling.phrases import figure, informative, interval


class Table(NamedTuple):
    """The first `labels` columns are words, and the others are figures."""

    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    labels: int


def arm_name(arm: Lift) -> str:
    if not arm.current:
        return f"{arm.arm} (formerly, {arm.proxy})"
    return f"{arm.arm} (scheduled)" if arm.scheduled else arm.arm


def lift_table(role: RoleAudit) -> Table:
    """The arms that have enough turns for a figure."""
    rows: list[tuple[str, ...]] = [
        (
            arm_name(arm),
            standing(role, arm).words,
            f"{arm.spoken:,}",
            f"{arm.held:,}",
            interval(lift),
        )
        for arm in role.arms
        if informative(lift := arm.lift)
    ]
    return Table(("arm", "verdict", "spoken", "held", "lift (interval)"), rows, 2)


def what_if_table(role: RoleAudit) -> Table:
    """The policies for which the log supports a figure."""
    rows: list[tuple[str, ...]] = []
    for each in role.what_if:
        if (found := each.estimate).ipw is None:
            continue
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
        if each.alpha
    ]
    statistics = (*(f"α {level}" for level in LEVELS), *(f"ICC({form})" for form in FORMS))
    return Table(("raters", "turns", *statistics), rows, 1)
