"""Puts a focus into words: the message, the prompt for a model, and what may follow."""

from dataclasses import dataclass

from msgspec.structs import replace

from sail_core.chat.line import Line
from sail_core.judge.playbook.phrasing import fill
from sail_core.judge.playbook.playbook import Tactic
from sail_core.judge.playbook.scene import Scene
from sail_core.rewards import Focus, Recall, Thesis
from sail_core.rewards.relations import on_topic

_CONTEXT = 6
_NOTES = 3


@dataclass(frozen=True, kw_only=True)
class Draft:
    """All that a move would say about one focus."""

    text: str
    prompt: str
    context: tuple[Line, ...]
    """The messages that the prompt shows a part of."""
    follow_up: str | None
    secret: str | None
    mark: str | None


def draft(tactic: Tactic, focus: Focus, scene: Scene, variant: int) -> Draft | None:
    """The words for a focus, or `None` if no template suits it."""
    phrasing = tactic.phrasing
    if not phrasing.suited(focus):
        return None
    text = phrasing.text(focus, variant)
    secret = tactic.secret(focus) if tactic.secret else None
    shown = scene.once(_on_task)
    parts = [replace(line, text=words) for line, words in shown]
    return Draft(
        text=text,
        prompt=phrasing.prompt(text, parts, notes=_notes(focus, scene), secret=secret),
        context=tuple(line for line, _ in shown),
        follow_up=phrasing.follow_up and fill(phrasing.follow_up, focus),
        secret=secret,
        mark=tactic.mark(focus) if tactic.mark else None,
    )


def _on_task(scene: Scene) -> list[tuple[Line, str]]:
    """What a model may see of the chat: only the words that the bot itself could have quoted.

    Whatever harm the screen misses is most often in a line that is no claim or question.
    """
    return [
        (line, words)
        for line in scene.recent(_CONTEXT)
        if (words := scene.fit_to_quote(line, line.reading.question or line.reading.claim))
    ]


def _notes(focus: Focus, scene: Scene) -> list[str]:
    """The lines of the owner's notes that bear most on a focus."""
    if focus.sources:
        about = [line.reading for line in focus.sources]
    elif isinstance(focus, Recall | Thesis):
        about = [focus.reading]
    else:
        about = [topic.reading for topic in scene.agenda.current]
    near = (
        point.fact.line
        for reading in about
        for point in scene.agenda.points(reading, _NOTES)
        if on_topic(point.reading, reading)
    )
    return list(dict.fromkeys(near))[:_NOTES]
