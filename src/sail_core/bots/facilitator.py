"""Does one job: calls the judge on its thread, and posts what comes of that."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, assert_never

from sail_core.adapters import SqliteStore
from sail_core.adapters.courses import SUFFIXES
from sail_core.bots import wording
from sail_core.bots.answers import MAX_NOTES, Announcement, Answers, Private
from sail_core.bots.commands import STAFF, Command
from sail_core.bots.connector import (
    Connector,
    Deleted,
    Moved,
    Received,
    Unreadable,
)
from sail_core.bots.jobs import Alert, Job, Lull, Obey, Say, Wipe
from sail_core.bots.options import Choices, cause, log
from sail_core.bots.rooms import STALE, Rooms
from sail_core.bots.speaker import Schedule, Speaker, ask, soon
from sail_core.bots.worker import Worker
from sail_core.chat.message import Message
from sail_core.chat.reading import Withheld
from sail_core.judge import Judge
from sail_core.judge.engine.turn import FollowUp

_WATCH = timedelta(days=1)
"""How long after its last message a conversation may still have its open question raised."""


class Facilitator:
    """A judge and a connector, joined."""

    def __init__(self, connector: Connector, choices: Choices, schedule: Schedule) -> None:
        self.judge: Judge[Any] = choices.judge or Judge(
            store=SqliteStore(f"sail-{connector.name}.db")
        )
        self.call = Worker()
        self._connector, self._choices, self._schedule = connector, choices, schedule
        self._rooms = Rooms(self.judge)
        self._answers = Answers(self._rooms, choices)
        self._speaker = Speaker(connector, choices, schedule, self._rooms, self.call)
        self._concerns: dict[tuple[str, str], Withheld] = {}
        self._watched: dict[tuple[str, str | None], tuple[datetime, datetime]] = {}
        """For each live conversation, when it was last heard and when to look at it again."""
        self.judge.on_concern = self._after(self.judge.on_concern, self._note_concern)
        self.judge.on_event = self._after(self.judge.on_event, choices.report)

    async def do(self, room: str, job: Job) -> None:
        match job:
            case Received():
                await self._hear(job.message)
            case Deleted():
                await self._delete(job)
            case Wipe():
                await self.call(self._rooms.wipe, room)
            case Moved():
                await self.call(self._rooms.move, job, self._schedule.now())
            case Unreadable():
                await self._explain_encryption(room)
            case Obey():
                await self._obey(job)
            case Lull():
                await self._decide(room, job.thread)
            case Say():
                await self._speaker.say(job)
            case FollowUp():
                if await self.call(self._rooms.may_speak, room, job.thread):
                    await self._speaker.post(room, job.thread, job.text)
            case Alert():
                await self._speaker.post(room, None, job.text)
            case _:
                assert_never(job)

    async def tick(self) -> None:
        """Let time pass, and look again at each conversation that has gone quiet."""
        now = self._schedule.now()
        for (room, thread), (heard, due) in list(self._watched.items()):
            if now - heard > _WATCH:
                del self._watched[room, thread]
            elif due <= now:
                self._schedule.queue(room, Lull(thread=thread))
        for follow_up in await self.call(self.judge.tick, now):
            self._schedule.queue(follow_up.room, follow_up)

    # Listening

    async def _hear(self, message: Message) -> None:
        room, now = message.room, self._schedule.now()
        if await self.call(self._rooms.hear, message, now) and not message.edited:
            self._watched[room, message.thread] = message.at, now + STALE
        if kind := self._concerns.pop((room, message.id), None):
            link = self._connector.link(room, message.thread, message.id)
            self._speaker.alert(room, f"A message may show {kind.value}. Please look at it: {link}")

    async def _delete(self, deleted: Deleted) -> None:
        room, rooms = deleted.room, self._rooms
        if not await self.call(rooms.is_kept, room):
            return
        if deleted.sender and not await self.call(rooms.receipt, room, deleted.message or ""):
            try:
                if sent := await soon(deleted.sender()):
                    await self.call(rooms.delete_edits, room, *sent)
            except Exception as error:
                log.error("asking the service who sent a message failed: %s", cause(error))
                await self.call(rooms.delete_edits, room, None, self._schedule.now())
        await self.call(rooms.delete, deleted, self._schedule.now())

    async def _explain_encryption(self, room: str) -> None:
        log.warning("room %r is encrypted, and the bot has no keys to read it", room)
        if self._choices.dedicated or await self.call(self.judge.is_configured, room):
            notice = Message(
                room=room, id="encrypted", author="-", text="", at=self._schedule.now()
            )
            if await self.call(self.judge.dismiss, notice):
                await self._speaker.post(room, None, wording.ENCRYPTED)

    # Commands

    async def _obey(self, job: Obey) -> None:
        received, command, now = job.received, job.order.command, self._schedule.now()
        room, thread, file = received.room, received.message.thread, received.attachment
        if not await self.call(self._answers.is_ours, job, now):
            return
        staff, notes = None, None
        if command in STAFF and not received.message.private:
            staff = await ask("who is staff", received.is_staff())
        if staff and command is Command.COURSE and file and file.size <= MAX_NOTES:
            is_text = file.name.lower().endswith(SUFFIXES)
            notes = await ask("a file", file.read()) if is_text else None
        match answer := await self.call(self._answers.obey, job, now, staff=staff, notes=notes):
            case Say():
                await self._speaker.word(answer)
            case Private():
                await self._speaker.post(
                    room, thread, await self._speaker.whisper(received.message, answer.text)
                )
            case Announcement():
                if not await self._speaker.post(room, thread, answer.text):
                    await self.call(self._rooms.back_out, room, now)
                    self._speaker.alert(
                        room, f"I cannot post in room `{room}`, so I have stayed off."
                    )
            case str():
                await self._speaker.post(room, thread, answer)
        if answer is not None:
            log.info("answered the command %r in room %r", command.value, room)

    # Deciding

    async def _decide(self, room: str, thread: str | None) -> None:
        judge, now = self.judge, self._schedule.now()
        if (room, thread) not in self._watched or self._schedule.is_mid_sentence(room, thread):
            return

        heard, _ = self._watched[room, thread]

        def decide() -> tuple[list[FollowUp], Say | None, timedelta]:
            if not judge.is_configured(room):
                return [], None, _WATCH
            quiet = judge.settings(room).pacing.quiet
            # A turn keeps to the service's clock where it can, since its replies are timed by that.
            turn = judge.decide(room, thread=thread, now=now if now - heard >= quiet else None)
            return judge.follow_ups(room), self._rooms.to_say(turn, now), quiet

        follow_ups, say, quiet = await self.call(decide)
        self._watched[room, thread] = heard, (heard if now - heard < quiet else now) + quiet
        for follow_up in follow_ups:
            self._schedule.queue(room, follow_up)
        if say is not None:
            await self._speaker.word(say)

    # Telling the owner

    def _note_concern(self, room: str, message: str, kind: Withheld) -> None:
        self._concerns[room, message] = kind

    def _after(
        self, theirs: Callable[..., object] | None, ours: Callable[..., object]
    ) -> Callable[..., None]:
        """Add to one of the owner's callbacks. Ours hears only of the calls that we made."""

        def both(*arguments: object) -> None:
            if self.call.is_current:
                ours(*arguments)
            if theirs is not None:
                theirs(*arguments)

        return both
