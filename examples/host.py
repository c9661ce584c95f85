"""A role of your own: a host, who opens the floor when one person has held it for a while."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile
from typing import Literal

from sail_core import SAIL
from sail_core.judge import Extension, Phrasing, Scene, Tactic, Trigger, tactic
from sail_core.rewards import Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.theory import Fiber

Host = Enum("Host", {"HOST": "host"})
HostArm = Enum("HostArm", {"OPEN_THE_FLOOR": "open-the-floor"})
Why = Enum("Why", {"SHARE": "the share of replies by others"})


@dataclass(frozen=True)
class HostMove:
    arm: HostArm
    role: Literal[Host.HOST] = Host.HOST


@dataclass(frozen=True)
class Monologue:
    sources: tuple[Line, ...]


def run_length(run: int, line: Line, scene: Scene) -> int:
    return len(list(takewhile(lambda each: each.author == line.author, reversed(scene.lines))))


def find(scene: Scene) -> Monologue | None:
    return Monologue((scene.cue,)) if scene.cue else None


def score(focus: Monologue, replies: Sequence[Line]) -> Score:
    others = [reply for reply in replies if reply.author != focus.sources[0].author]
    return Score(value=len(others) / len(replies), reason=Why.SHARE)


def tactics(move: HostMove) -> Tactic:
    risk = Goodhart(mode=GoodhartMode.CAUSAL, failure="'ok' counts", defence="none yet")
    proxy = Proxy(
        name="others-speak",
        version=1,
        construct="Taking turns",
        goodhart=risk,
        focus=Monologue,
        score=score,
    )
    say = Phrasing(templates=("What does everyone else think?",), instruction="Invite others in.")
    return tactic(find=find, phrasing=say, proxy=proxy)


fiber = Fiber(role=Host.HOST, sampled=(HostMove(HostArm.OPEN_THE_FLOOR),))
trigger = Trigger(initial=0, advance=run_length, guard=lambda run: run >= 4)
playbook = SAIL.extend(Extension(fiber=fiber, trigger=trigger, tactics=tactics, place="over"))
