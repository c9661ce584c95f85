"""Lines and foci, read as the judge would read them."""

from datetime import UTC, datetime
from functools import cache

from msgspec.structs import replace

from sail_core.readers import RuleReader, default_reader
from sail_core.rewards import Line, Recall


@cache
def read(text, *, model=True):
    """The screen has tests of its own, so here it withholds nothing."""
    return replace((default_reader() if model else RuleReader()).read(text), withheld=None)


def line(text, author="ana", *, model=True):
    """Without a model, a line keeps its reading and loses its words."""
    at = datetime(2026, 1, 5, tzinfo=UTC)
    reading = read(text, model=model)
    return Line(id=text, author=author, text=text if model else "", at=at, reading=reading)


def key_point(cue, answer, *, model=True):
    whole, hidden = read(f"{cue} {answer}", model=model), read(answer, model=model)
    return Recall(cue=cue, answer=answer, reading=whole, answer_reading=hidden)
