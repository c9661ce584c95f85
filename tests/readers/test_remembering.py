"""Reading ahead changes when a text is read, and nothing else."""

from sail_core import Judge
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering
from tests.judge.scripted import ScriptedReader
from tests.rooms import Talk, converse, study_group


def test_reading_ahead_gives_the_same_turns():
    reader, messages = Remembering(default_reader()), study_group(2)
    turns = converse(Judge(seed=1, reader=reader), reader.ahead(messages))
    assert turns
    assert turns == converse(Judge(seed=1), messages)


def test_each_public_text_is_read_once():
    talk, inner = Talk(), ScriptedReader()
    messages = [talk.message("a"), talk.message("a"), talk.message("b", private=True)]
    reader = Remembering(inner)
    converse(Judge(reader=reader), reader.ahead(messages))
    assert inner.texts == ["a"]


def test_it_keeps_as_many_readings_as_it_is_told_to():
    for size, read in [(1, "aba"), (None, "ab")]:
        inner = ScriptedReader()
        reader = Remembering(inner, size=size)
        for text in "aba":
            reader.read(text)
        assert inner.texts == list(read)
