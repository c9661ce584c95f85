"""WebVTT transcripts. Teams names a speaker in a voice tag, and Zoom before a colon."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import count, dropwhile

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Cause, Ledger, NoSpeakerError
from sail_core.adapters.chats.logs import recording_start, room_named
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import NoTimeError
from sail_core.adapters.files import Source
from sail_core.chat.message import Message

_VOICE = re.compile(r"(?=<v[\s.])")
_NAMED = re.compile(r"(?s)(?:>> ?)?([^\n]{1,100}?):\s(.*)")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)\b")


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    rooms = Roster()
    for file, source in files.items():
        yield from _read_transcript(source, rooms.call(str(file), room_named(file, ledger)), ledger)


def _read_transcript(source: Source, room: str, ledger: Ledger) -> Iterator[Message]:
    import webvtt

    start, ids = recording_start(source, ledger), count(1)
    tagged = _VOICE.search(ledger.text(source)) is not None

    blocks = _blocks(ledger.lines(source))
    # The parser drops a broken cue without a word, so each is labelled with its line number.
    timed = ((number, "".join(dropwhile(_untimed, block))) for number, block in blocks)
    labelled = "".join(f"\n\n{number}\n{cue}" for number, cue in timed if cue)
    cues = {cue.identifier: cue for cue in webvtt.from_string(f"WEBVTT{labelled}").captions}

    def messages(numbered: tuple[int, list[str]]) -> list[Message] | Cause:
        number, block = numbered
        if _NOT_A_CUE.match(block[0]):
            return Cause.NOTICE
        if (cue := cues.get(str(number))) is None:
            raise NoTimeError("it is not a cue, with a line of times and then a text")
        hours, minutes, seconds, thousandths = cue.start_time.to_tuple()
        at = start + timedelta(0, seconds, 0, thousandths, minutes, hours)
        # It also gives a cue one voice, so a cue with several is cut before each.
        voices = [span for span in _VOICE.split(cue.raw_text) if span.strip("- \n")]
        spans = [webvtt.Caption(text=span) for span in voices] if len(voices) > 1 else [cue]
        said = [_speech(span.voice, span.text, tagged) for span in spans]
        return [
            Message(room=room, id=str(next(ids)), author=author, text=words, at=at)
            for author, words in said
        ]

    for said in ledger.sift(source, ((block[0], block) for block in blocks), messages):
        yield from said


def _untimed(line: str) -> bool:
    return "-->" not in line


def _speech(voice: str | None, words: str, tagged: bool) -> tuple[str, str]:
    if not tagged and (named := _NAMED.match(words)):
        voice, words = named.groups()
    if not voice:
        raise NoSpeakerError("the cue names no speaker")
    # A cue's lines are broken to fit a screen.
    return name(voice), text(" ".join(words.split()))


def _blocks(lines: list[str]) -> list[tuple[int, list[str]]]:
    """The runs of lines below the header, each with its line number and at most one cue."""
    blocks: list[tuple[int, list[str]]] = []
    block: list[str] = []
    timed = False
    for number, line in enumerate(lines, 1):
        if line.isspace():
            block = []
            continue
        if not block or ("-->" in line and (timed or block[0].startswith("WEBVTT"))):
            blocks.append((number, block := []))
            timed = False
        timed = timed or "-->" in line
        block.append(line.lstrip().replace("\xa0", " "))
    return [(number, block) for number, block in blocks if not block[0].startswith("WEBVTT")]
