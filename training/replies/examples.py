"""Reads the written exchanges, and says what each kind of reply does."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from sail_core.rewards.acts import Act

HERE = Path(__file__).parent

# What each kind of reply does to a claim. A dash means that it could be either.
_COLUMNS = [act for act in Act if act is not Act.ANSWERS]
_TABLE = """
        explains counters takes-up estimates chooses contradicts supports
    e   1        0        1        0         -       0           1
    c   .3       1        1        0         -       1           0
    d   1        1        1        0         -       1           0
    x   .2       .35      1        0         -       1           0
    p   0        0        .1       0         -       0           1
    b   -        .15      -        0         -       0           1
    o   0        0        0        0         -       0           -
    u   .4       0        1        0         -       0           -
    q   0        -        1        0         -       .1          0
    f   0        0        -        0         -       0           0
    a   0        0        0        0         -       0           1
    n   0        0        0        0         -       1           0
    s   0        0        0        1         -       -           -
    z   0        0        0        0         -       0           0
    k   0        0        0        0         -       0           0
"""
LABELS = {
    kind: {act: float(cell) for act, cell in zip(_COLUMNS, cells, strict=True) if cell != "-"}
    for kind, *cells in map(str.split, _TABLE.strip().splitlines()[1:])
}
NOTHING = dict.fromkeys(Act, 0.0)
NO_WORK = dict.fromkeys([Act.EXPLAINS, Act.COUNTERS, Act.TAKES_UP], 0.0)


@dataclass
class Block:
    """A topic, a claim about it, and replies of each kind."""

    topic: str
    claim: str
    replies: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class Pair:
    """Either side may be several messages, whose readings are then joined."""

    earlier: tuple[str, ...]
    reply: tuple[str, ...]
    labels: dict[Act, float]
    kind: str
    group: str
    """Pairs of one group stay on one side of a cross-validation split."""
    weight: float = 1.0


def blocks(*names: str) -> list[Block]:
    """The blocks in these files, whose names may have wildcards."""
    found = []
    for path in [path for name in names for path in sorted(HERE.glob(f"{name}.model-written.txt"))]:
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("= "):
                found.append(Block(*line[2:].split(" | ")))
            elif line and not line.startswith("#"):
                found[-1].replies[line[0]] += line[2:].split(" | ")
    return found
