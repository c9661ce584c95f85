"""Puts a focus into words: the message, the prompt for a model, and what may follow."""

from dataclasses import dataclass

from sail_core.chat.line import Line
from sail_core.judge.playbook.phrasing import fill
from sail_core.judge.playbook.playbook import Tactic
from sail_core.judge.playbook.scene import Scene
from sail_core.rewards import Focus

_CONTEXT = 4


@dataclass(frozen=True, kw_only=True)
class Draft:
    """All that a move would say about one focus."""

    text: str
    prompt: str
    context: tuple[Line, ...]
    """The messages that the prompt shows."""
    follow_up: str | None
    secret: str | None
    mark: str | None


def draft(tactic: Tactic, focus: Focus, scene: Scene, variant: int) -> Draft | None:
    """The words for a focus, or `None` if no template suits it."""
    phrasing = tactic.phrasing
    if not phrasing.suited(focus):
        return None
    text = phrasing.text(focus, variant)
    context = tuple(line for line in scene.lines[-_CONTEXT:] if line.text and not line.to_bot)
    return Draft(
        text=text,
        prompt=phrasing.prompt(text, context),
        context=context,
        follow_up=phrasing.follow_up and fill(phrasing.follow_up, focus),
        secret=tactic.secret(focus) if tactic.secret else None,
        mark=tactic.mark(focus) if tactic.mark else None,
    )
