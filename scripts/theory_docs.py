"""Regenerates the marked parts of docs/theory.md from the GAT: `python -m scripts.theory_docs`."""

import re
from pathlib import Path

from sail_core.theory import JUDGE_LAWS, LAWS
from sail_core.theory.gat import Sort, to_text
from sail_core.theory.presentation import ARM, MOVES, ROLE, SAMPLED, TURNS
from sail_core.theory.sail_rules import SAIL_RULES, sail_model

PAGE = Path(__file__).parents[1] / "docs" / "theory.md"


def fenced(rules):
    return "```text\n" + "\n\n".join(map(to_text, rules)) + "\n```"


def diagram():
    model = sail_model()
    lines = ["```mermaid", "flowchart LR"]
    for i, role in enumerate(model.apply(ROLE)):
        lines.append(f'  subgraph fiber{i} ["Arm({role.value})"]')
        arrows = []
        for j, arm in enumerate(model.apply(ARM, role)):
            lines.append(f'    arm{i}_{j}["{arm.value}"]')
            arrow = "-->" if model.apply(SAMPLED, role, arm) else "-. scheduled .->"
            arrows.append(f"  arm{i}_{j} {arrow} role{i}")
        lines += ["  end", f'  role{i}(["{role.value}"])', *arrows]
    return "\n".join([*lines, "```"])


def sections():
    shared = [rule for rule in TURNS.rules if rule not in MOVES.rules]
    # Sorts, constants and fields have no hyphen in their names, and are told in prose.
    own = [r for r in SAIL_RULES.rules if r not in TURNS.rules and re.match(r"\w+-", r.name)]
    laws = [
        f"| {n} | `{law.name}` | {law.statement} |" for n, law in enumerate(LAWS + JUDGE_LAWS, 1)
    ]
    return {
        "diagram": diagram(),
        "moves": fenced(MOVES.rules),
        "turns": fenced(rule for rule in shared if not isinstance(rule, Sort)),
        "rules": fenced(own),
        "laws": "\n".join(["| | Law | Statement |", "|---|---|---|", *laws]),
    }


def regenerate(page):
    for name, body in sections().items():
        start, end = f"<!-- generated: {name} -->\n", "<!-- end -->"
        before, rest = page.split(start)
        page = f"{before}{start}{body}\n{rest[rest.index(end) :]}"
    return page


if __name__ == "__main__":
    PAGE.write_text(regenerate(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
