"""What one person's message adds to a room: counters, claims, facts and triggers."""

from collections.abc import Iterable
from datetime import UTC
from typing import TypeVar

from msgspec.structs import replace

from sail_core.chat.message import SURROGATE, Message
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.fire import scene
from sail_core.judge.engine.forgetting import erase
from sail_core.judge.engine.room import MAX_CLAIMS, MAX_LINES, MAX_TEXT, Latch, Room
from sail_core.judge.engine.rules import Rules, Step
from sail_core.judge.playbook.scene import first_names, names_anyone
from sail_core.rewards import Claim, Fact, Line, Signals
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


def is_new(room: Room, message: Message) -> bool:
    """Whether this is neither an edit nor a message that has come before."""
    return not (message.edited or room.seen.has(message.id) or room.seen.predates(message.at))


def readable(text: str) -> str:
    """The part of a text that the judge reads, with any half of a surrogate pair replaced."""
    read = text[:MAX_TEXT]
    return read if read.isascii() else SURROGATE.sub("\ufffd", read)


def to_line(room: Room, message: Message) -> Line:
    return Line(
        id=message.id,
        author=message.author,
        text=readable(message.text),
        at=message.at.astimezone(UTC),
        reply_to=message.reply_to,
        thread=message.thread,
        to_bot=bool(message.to_bot) or message.reply_to in room.posted,
    )


def hear(rules: Rules[M], room: Room, line: Line, facts: Iterable[Fact] | None) -> Room:
    """Count and remember a new message. `facts` replaces what the signals would extract."""
    signals, heard = rules.playbook.signals, room.heard + 1
    asks = not line.to_bot and signals.is_question(line.text)
    claim = None if asks else _claim(line, room, signals)
    if facts is None:
        facts = signals.facts(claim.text) if claim else ()
    elif line.to_bot or names_anyone(line, first_names(room.lines), signals):
        facts = ()
    store = room.facts
    for fact in facts:
        store = store.add(replace(fact, source=line), heard, signals)
    room = replace(
        room,
        seen=room.seen.add(line.id, line.text, line.at),
        heard=heard,
        heard_at=room.clock,
        since_question=0 if asks else room.since_question + 1,
        since_reply=room.since_reply + 1,
        asked=heard if asks else room.asked,
        lines=(*room.lines[1 - MAX_LINES :], replace(line, asks=True) if asks else line),
        claims=(*room.claims[1 - MAX_CLAIMS :], claim) if claim else room.claims,
        facts=store,
        sweep=room.sweep or room.clock + rules.sweep_interval,
    )
    return _advance_triggers(rules, room) if rules.playbook.triggers else room


def _claim(line: Line, room: Room, signals: Signals) -> Claim | None:
    found = None if line.to_bot else signals.claim(line.text)
    if found is None or names_anyone(line, first_names(room.lines), signals):
        return None
    return Claim(text=found[0], strength=found[1], line=line)


def _advance_triggers(rules: Rules[M], room: Room) -> Room:
    line = room.lines[-1]
    view = scene(rules, room, line.thread, line)
    states, latches = dict(room.triggers), dict(room.latches)
    for role, trigger in rules.playbook.triggers.items():
        state = trigger.advance(trigger.load(states.get(role)), line, view)
        states[role] = trigger.dump(state)
        if trigger.guard(state):
            latches[role] = Latch(state=states[role], cue=line, until=line.at + trigger.expires)
    return replace(room, triggers=states, latches=latches)


def revise(rules: Rules[M], step: Step[M], message: Message) -> Step[M]:
    """Put an edited message in place of its old form. A plain repeat changes nothing.

    Some platforms deliver an edit as the same id with other text, so that is an edit too,
    unless the text is one that an edit has already replaced.
    """
    room, text = step.room, readable(message.text)
    if not message.edited and room.seen.has(message.id, text):
        return step
    sources = [line for fact in room.facts for line in fact.sources]
    kept = (*room.lines, *(room.window.context if room.window else ()), *sources)
    old = next((line for line in kept if line.id == message.id), None)
    # On Matrix anyone can send an edit of anyone's message, so the author must match.
    if old is None:
        if not message.edited and not room.seen.has(message.id):
            return step
        # A trigger or a transcript may still hold the old form.
        step = step.with_room(seen=room.seen.add(message.id, text))
        return erase(rules, step, Erasure(author=message.author, message=message.id))
    if old.author != message.author or old.text == text:
        return step

    signals = rules.playbook.signals
    new = replace(old, text=text, asks=not old.to_bot and bool(signals.is_question(text)))

    def renewed(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(new if line.id == new.id else line for line in lines)

    step = erase(rules, step, Erasure(message=old.id))
    window, claims = step.room.window, step.room.claims
    if window is not None and room.window is not None:
        window = replace(window, replies=renewed(room.window.replies))
    if not new.asks and (claim := _claim(new, room, signals)):
        claims = tuple(sorted((*claims, claim), key=lambda each: each.line.at))[-MAX_CLAIMS:]
    return step.with_room(
        seen=room.seen.add(old.id, text),
        lines=renewed(room.lines),
        claims=claims,
        window=window,
    )
