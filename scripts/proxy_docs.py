"""Writes the table of proxies in docs/rewards.md from the proxies themselves."""

import re
from pathlib import Path

from sail_core import SAIL

PAGE = Path(__file__).parents[1] / "docs" / "rewards.md"


def render(page: str) -> str:
    rows = [
        "Arm | Proxy | Stands for | Goodhart mode | Likely failure | Defence",
        "---|" * 5 + "---",
    ]
    for move, tactic in SAIL.tactics.items():
        proxy, risk = tactic.proxy, tactic.proxy.goodhart
        cells = (f"`{move.arm.value}`", f"`{proxy.name}` v{proxy.version}", proxy.construct)
        rows.append(" | ".join([*cells, risk.mode.value, risk.failure, risk.defence]))
    table = "".join(f"| {row} |\n" for row in rows)
    return re.sub(r"(?s)(?<=<!-- proxies -->\n).*(?=<!-- /proxies -->)", lambda _: table, page)


if __name__ == "__main__":
    PAGE.write_text(render(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
