"""The one step function, and the life of a turn from top to bottom.

    hear a message → decide → fire: draw an arm, speak or hold → collect replies → close: reward

`Judge.observe` reads a message, and then runs `Hear` and `Decide` through `step`. Nothing here does
I/O, runs a model, reads a clock or draws a number that the seed does not fix.

The sixth law shapes this file: the coin decides only whether to speak. A window opens, fills and
closes in the same way whether its turn was held or spoken, and whatever else happens meanwhile.
"""

from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar, assert_never

from sail_core.chat.reading import Withheld
from sail_core.judge.engine import amending, drawing, erasing, memory, pacing, rereading, scoring
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.drawing import Offer
from sail_core.judge.engine.events import Fired, Scored
from sail_core.judge.engine.learning import learn
from sail_core.judge.engine.receipts import Arrival, classify, signed
from sail_core.judge.engine.room import MAX_IDS, Watch, Window
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.state import State
from sail_core.judge.engine.turn import FollowUp, Turn
from sail_core.theory import AnyMove, Fiber, Role

M = TypeVar("M", bound=AnyMove)

_MAX_FOLLOW_UPS = 8


def step(rules: Rules[M], state: State[M], command: c.Command) -> State[M]:
    """The state after one command."""
    match command:
        case c.Hear():
            return hear(rules, state, command)
        case c.Decide():
            return decide(rules, state, command)
        case c.Invite():
            return invite(rules, state, command)
        case c.Tick():
            return pass_time(rules, state, command.now)
        case c.Collect():
            return amending.hand_over(rules, state)
        case c.Post():
            return amending.post(state, command)
        case c.Retract():
            return amending.retract(rules, state)
        case c.Configure():
            return amending.configure(rules, state, command)
        case c.Teach():
            return amending.teach(state, command.course)
        case c.Reread():
            return rereading.reread(rules, state, command.readings)
        case c.Forget():
            return erasing.forget(rules, state, command)
        case c.Dismiss():
            return erasing.dismiss(state, command)
        case _:
            assert_never(command)


# 1. A message arrives.


def hear(rules: Rules[M], state: State[M], message: c.Hear) -> State[M]:
    """Take in a message: remember it, and count it as a reply to any turn that is open."""
    delivery = message.delivery
    arrival = classify(state.receipt, delivery)
    if arrival is Arrival.REPEAT:
        return state
    if state.receipt is None and erasing.is_too_old(rules, state.room, delivery.at):
        return state
    if arrival is Arrival.NEW:
        state = pass_time(rules, state, delivery.at)
    state = replace(state, receipt=signed(state.receipt, delivery), fresh=arrival is Arrival.NEW)
    state = erasing.keep_until_expiry(state, delivery.at)
    if arrival is Arrival.EDIT:
        return take_care(erasing.revise(rules, state, message), message)

    state = memory.attend(rules, state, message.thread)
    state = take_care(state, message)
    state = memory.remember(rules, state, message)
    return collect(rules, state, message)


def take_care(state: State[M], message: c.Hear) -> State[M]:
    """Hush the conversation after distress or abuse, and back off when told to stop."""
    worrying = message.withheld in (Withheld.DISTRESS, Withheld.ABUSE)
    if not (worrying or message.pushback):
        return state
    now = state.room.clock.now
    answered = (each.thread for each, window in state.room.windows() if _answers(window, message))
    for thread in {message.thread, *answered}:
        conversation = state.room.conversation(thread)
        if worrying:
            conversation = replace(conversation, hushed_at=now)
        if message.pushback:
            conversation = replace(conversation, pushback_at=now)
        state = state.with_conversation(conversation)
    return replace(state, concern=message.withheld) if worrying else state


def pass_time(rules: Rules[M], state: State[M], at: datetime) -> State[M]:
    """Move the clock: windows close, latches lapse and old text goes."""
    state = memory.set_clock(rules, state, at.astimezone(UTC))
    for conversation, window in tuple(state.room.windows()):
        if state.room.clock.trusted >= window.deadline:
            state = close(rules, state, conversation.thread, window)
    return erasing.expire(rules, memory.drop_lapsed_latches(state))


# 2. The judge decides whether this is a moment to speak.


def decide(rules: Rules[M], state: State[M], command: c.Decide) -> State[M]:
    """Consult the pacing and then the guards, once for each new message or in a lull."""
    if command.now is not None:
        state = pass_time(rules, state, command.now)
    room, thread = state.room, command.thread
    conversation, settings = room.conversation(thread), rules.settings_of(room)
    decided = replace(conversation, undecided=False)
    if command.now is not None and pacing.in_lull(room, decided, settings.pacing):
        state, conversation = state.with_conversation(decided), decided
    elif not conversation.undecided:
        return state
    if not pacing.silence(room, conversation, settings):
        for fiber in pacing.wanting(rules, room, conversation):
            state, offers = find_offers(rules, state, fiber, thread, invited=False)
            if offers:
                state = fire(rules, state, fiber, offers, thread, live=command.live, invited=False)
                break
    return state.with_conversation(replace(state.room.conversation(thread), undecided=False))


def invite(rules: Rules[M], state: State[M], command: c.Invite) -> State[M]:
    """Skip the pacing and the guards, and fire the first role that has something to say."""
    theory, thread = rules.playbook.theory, command.thread
    fibers = theory.fibers if command.role is None else (theory.fiber(command.role),)
    state = pass_time(rules, state, command.now)
    room, settings = state.room, rules.settings_of(state.room)
    conversation = room.conversation(thread)
    if pacing.muted(room, conversation, settings) or pacing.capped(room, settings):
        return state
    for fiber in fibers:
        role = fiber.role.value
        if role in rules.playbook.triggers and role not in conversation.latches:
            continue  # An extension's tactics expect the state that tripped its trigger.
        state, offers = find_offers(rules, state, fiber, thread, invited=True)
        if offers:
            state = memory.attend(rules, state, thread)
            for window in conversation.windows:
                if window.invited:  # Any other is part of the trial, and runs its course.
                    state = scoring.abandon(state, thread, window, "interrupted")
            return fire(rules, state, fiber, offers, thread, live=True, invited=True)
    return state


def find_offers(
    rules: Rules[M], state: State[M], fiber: Fiber[M], thread: str | None, *, invited: bool
) -> tuple[State[M], list[Offer[M]]]:
    """What each of a role's moves would say. A tactic that raises offers nothing."""
    room, conversation = state.room, state.room.conversation(thread)
    view = drawing.scene(rules, room, conversation, fiber.role.value, invited=invited)
    offers = []
    for move in drawing.candidates(rules, room, conversation, fiber):
        try:
            if offer := drawing.offer(rules, room, view, move):
                offers.append(offer)
        except Exception as error:
            state = state.failed(f"the tactic of {move.arm.value}", error)
    return state, offers


# 3. A role fires.


def fire(
    rules: Rules[M],
    state: State[M],
    fiber: Fiber[M],
    offers: list[Offer[M]],
    thread: str | None,
    *,
    live: bool,
    invited: bool,
) -> State[M]:
    """Draw an arm, toss the coin, and open a window."""
    room, conversation = state.room, state.room.conversation(thread)
    settings = rules.settings_of(room)
    hold = drawing.chance_of_holding(rules, room, state.learning, live=live, invited=invited)
    try:
        fired, chosen = drawing.draw(
            rules, room, state.learning, fiber, offers, thread=thread, hold=hold
        )
    except Exception as error:
        return state.failed("the policy", error)

    quoted = {line.id: line for offer in offers for line in offer.sources}
    context = {line.id: line for line in chosen.draft.context} | quoted
    window = Window(
        turn=fired.turn,
        scope=fired.scope,
        role=fired.role,
        arm=fired.arm,
        held=fired.held,
        invited=invited,
        watches=tuple(
            Watch(arm=o.move.arm.value, focus=o.focus, draft=o.draft.text) for o in offers
        ),
        context=tuple(sorted(context.values(), key=lambda line: line.at)),
        quoted=tuple(quoted),
        follow_up=None if chosen.sources else chosen.draft.follow_up,
        opened=fired.at,
        deadline=fired.at + pacing.window_time(conversation, settings.pacing),
        room_left=settings.pacing.window,
    )
    room = replace(room, fires={**room.fires, fired.role: fired.number}, last_turn=fired.turn)
    turn = Turn.of(fired, chosen.move, chosen.draft, passes=rules.passes)
    state = replace(state, room=room, turn=turn, events=(*state.events, fired))
    state = state.with_conversation(replace(conversation, windows=(*conversation.windows, window)))
    state = erasing.keep_until_expiry(state, fired.at)
    # A turn that the coin held uses up only its window. A rehearsal keeps a live bot's pace.
    return state if fired.held and hold < 1 else _spend(rules, state, fired, chosen)


def _spend(rules: Rules[M], state: State[M], fired: Fired, chosen: Offer[M]) -> State[M]:
    """Start the cooldown, and note what must not be raised again."""
    room, conversation = state.room, state.room.conversation(fired.thread)
    room = replace(room, quoted=(*room.quoted, *(line.id for line in chosen.sources))[-MAX_IDS:])
    if (mark := chosen.draft.mark) is not None and not chosen.sources:
        room = replace(room, raised={**room.raised, mark: room.heard})
    if not fired.held:
        settings = rules.settings_of(room)
        spoken = pacing.spoken_today(room, settings) + 1
        room = replace(room, day=settings.day(fired.at), spoken_today=spoken)
    conversation = replace(
        conversation,
        since_question=0 if fired.role == Role.ASKER.value else conversation.since_question,
        since_reply=0,
        spoke_at=fired.at,
    )
    return memory.release(rules, state.with_room(room).with_conversation(conversation), fired)


# 4. Replies fill its window.


def collect(rules: Rules[M], state: State[M], message: c.Hear) -> State[M]:
    """Give a message a place in each window that it belongs to."""
    for conversation, window in tuple(state.room.windows()):
        if conversation.thread != message.thread and not _answers(window, message):
            continue
        window = replace(window, room_left=window.room_left - 1)
        # A late delivery fills a place, but what was written before the turn is no reply to it.
        if message.delivery.at >= window.opened:
            window = replace(
                window,
                replies=(*window.replies, message.line) if message.line else window.replies,
                pushback=window.pushback or message.pushback,
            )
            if message.wordless:
                window = scoring.grade_now(rules, window, message.wordless)
        if window.room_left > 0:
            state = state.with_window(conversation.thread, window.turn, window)
        else:
            state = close(rules, state, conversation.thread, window)
    return state


def _answers(window: Window, message: c.Hear) -> bool:
    """Whether a message replies to the bot's own, or is in a thread under it."""
    return window.message is not None and window.message in (message.reply_to, message.thread)


# 5. The window closes, and its reward is learned.


def close(rules: Rules[M], state: State[M], thread: str | None, window: Window) -> State[M]:
    """Score a window with the drawn arm's proxy, or if it was held, with every offered arm's."""
    state, rewards = scoring.rewards(rules, state, thread, window)
    if window.arm not in rewards:
        return scoring.abandon(state, thread, window, "failed")
    room = state.room
    scored = Scored(
        room=room.name,
        turn=window.turn,
        at=min(room.clock.now, window.deadline),
        scope=window.scope,
        role=window.role,
        held=window.held,
        fired_at=window.opened,
        rewards=tuple(rewards.values()),
        replies=len(window.replies),
        taught=not window.retracted,
    )
    was_heard = not (window.held or window.retracted)
    if window.follow_up and was_heard and rewards[window.arm].value < 1:
        note = FollowUp(
            turn=window.turn,
            room=room.name,
            thread=thread,
            text=window.follow_up,
            at=room.clock.now,
        )
        room = replace(room, follow_ups=(*room.follow_ups, note)[-_MAX_FOLLOW_UPS:])
    return replace(
        state,
        room=room,
        learning=learn(state.learning, scored, rules.half_life_seconds),
        events=(*state.events, scored),
        records=(*state.records, scoring.transcript(room.name, window)),
    ).with_window(thread, window.turn, None)
