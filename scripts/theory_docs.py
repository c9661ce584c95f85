"""Regenerates the marked parts of docs/theory.md from the code: `python -m scripts.theory_docs`."""

import inspect
import re
from pathlib import Path

from sail_core.theory import JUDGE_LAWS, LAWS, SAIL_THEORY, moves
from sail_core.theory.gat import to_text
from sail_core.theory.sail_rules import SAIL_RULES

PAGE = Path(__file__).parents[1] / "docs" / "theory.md"


def fenced(rules):
    return "```text\n" + "\n\n".join(map(to_text, rules)) + "\n```"


def arms():
    """A row for each move, with the docstring under its arm in the source."""
    meanings = dict(re.findall(r'= "([\w-]+)"\n +"""(.*)"""', inspect.getsource(moves)))
    rows = [
        f"| `{fiber.role.value}` | `{move.arm.value}` | {meanings[move.arm.value]} | "
        f"{'the bandit' if move in fiber.sampled else 'a schedule'} |"
        for fiber in SAIL_THEORY.fibers
        for move in fiber.moves
    ]
    return "\n".join(["| Role | Arm | What the bot does | Chosen by |", "|---|---|---|---|", *rows])


def sections():
    own = [SAIL_RULES.named[name] for name in ("asker-intro", "driver-intro", "scheduled-override")]
    laws = [
        f"| {n} | `{law.name}` | {law.statement} |" for n, law in enumerate(LAWS + JUDGE_LAWS, 1)
    ]
    return {
        "arms": arms(),
        "rules": fenced([*own, SAIL_RULES.named["bandit-draw"]]),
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
