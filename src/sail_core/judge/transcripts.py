"""Takes the readings out of a transcript, and puts them back by reading it again."""

from functools import cache

from msgspec import json
from msgspec.structs import replace

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.judge.engine.drawing import holds
from sail_core.judge.engine.erasure import lines_in, with_lines
from sail_core.judge.engine.events import Transcript
from sail_core.judge.engine.foci import with_material, without_readings
from sail_core.readers import Reader
from sail_core.readers.screening import screen


def is_read(transcript: Transcript) -> bool:
    """It is false for one from an export, and for one from format 1, which was never screened."""
    return all(line.reading.reader for line in transcript.lines)


def bare(transcript: Transcript) -> Transcript:
    """The words alone. A vector can be turned back into much of the text that it came from."""

    def lines(read: tuple[Line, ...]) -> tuple[Line, ...]:
        return json.decode(without_readings(json.encode(read).decode()), type=tuple[Line, ...])

    return replace(
        transcript,
        context=lines(transcript.context),
        replies=lines(transcript.replies),
        foci={arm: without_readings(focus) for arm, focus in transcript.foci.items()},
    )


def reread(transcript: Transcript, reader: Reader) -> Transcript | None:
    """The transcript as this reader reads it, without the messages that it withholds.

    There is none if the turn quoted such a message.
    """

    @cache
    def read(text: str) -> Reading:
        return screen(reader, None, text)

    def line(old: Line) -> Line:
        return replace(old, reading=read(old.text))

    def passing(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(line(each) for each in lines if not read(each.text).withheld)

    def material(text: str, old: Reading) -> Reading:
        return replace(read(text), withheld=None)  # The owner's own words are not screened.

    for focus in transcript.foci.values():
        quoted = (*lines_in(focus), *(each for each in transcript.context if holds(focus, each)))
        if any(read(each.text).withheld for each in quoted):
            return None
    return replace(
        transcript,
        context=passing(transcript.context),
        replies=passing(transcript.replies),
        foci={
            arm: with_material(with_lines(focus, line), material)
            for arm, focus in transcript.foci.items()
        },
    )
