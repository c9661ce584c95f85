"""What holds for every format."""

import os
import shutil
from datetime import UTC, datetime

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.errors import InputError, UsageError

SAMPLES = {
    "jsonl": "native.jsonl",
    "csv": "table.csv",
    "irc": "physics.log",
    "discord": "discord.json",
    "matrix": "element.json",
    "telegram": "telegram.json",
    "slack": "slack/physics/2026-01-15.json",
}
SAID = [
    ("ana", "Heavier things fall faster."),
    ("bo", "@ana are you sure? In a vacuum they don't."),
    ("ana", "The café clock says we have 5 < 10 minutes."),
]


@pytest.mark.parametrize("format", SAMPLES)
def test_every_format_gives_the_same_conversation(samples, format):
    path = samples / ("slack" if format == "slack" else SAMPLES[format])
    messages = [message for message in read_chat(path) if message.room == "physics"][:3]
    assert [(message.author, message.text) for message in messages] == SAID
    times = [message.at.replace(microsecond=0) for message in messages]
    assert times == [datetime(2026, 1, 15, 10, minute, tzinfo=UTC) for minute in range(3)]
    assert not any(m.private or m.is_bot or m.edited for m in messages)
    if format != "irc":
        assert (messages[1].reply_to or messages[1].thread) == messages[0].id
    assert read_chat(path, format=format) == read_chat(path)


@pytest.mark.parametrize("name", SAMPLES.values())
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", "\n \n"),
        lambda text: text.replace("é ", "e\u0301\xa0").rstrip(),
    ],
    ids=["windows", "old-mac", "blank-lines", "decomposed"],
)
def test_a_resaved_file_reads_like_a_clean_one(samples, save, name, resave):
    clean = samples / name
    assert read_chat(save(name, resave(clean.read_text("utf-8")))) == read_chat(clean)


@pytest.mark.parametrize("name", SAMPLES.values())
def test_a_format_is_recognised_without_its_suffix(samples, save, name):
    renamed = save(name.rpartition(".")[0] + ".txt", (samples / name).read_bytes())
    assert read_chat(renamed) == read_chat(samples / name)


@pytest.mark.parametrize("name", ["discord.json", "element.json", "telegram.json"])
def test_an_export_is_found_among_its_attachments(samples, save, tmp_path, name):
    save("export/result.json", (samples / name).read_bytes())
    save("export/files/homework.json", {"answer": 42})
    save("export/files/notes.json", "été".encode("cp1252"))
    save("export/files/2026-01-15.json", {"weather": "rain"})
    zipped = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "export")
    assert read_chat(tmp_path / "export") == read_chat(zipped) == read_chat(samples / name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "the file is empty"),
        ("a.jsonl", "[]", "there are no messages"),
        ("a.txt", '{"room": "r", "id": 1, "author": "a", "text": ""}\n' * 2, "line 1: .* time"),
        ("a.txt", "Dear diary, hello", "not a Slack, Discord"),
        ("a.txt", "10:00:05 Feladó Ana címzett Bo:\n\thi", "Zoom .* unknown language"),
        ("a.txt", "10:00:05 Feladó Ana címzett Bo : hi", "Zoom .* unknown language"),
        ("a.txt", "Dear diary", "not a Slack, Discord"),
        ("a.json", '{"weather": "rain"}', "not a Slack, Discord"),
        ("a.json", '{"weather": ', "line 1: not valid JSON"),
        ("a.html", "<!DOCTYPE html>\n<html>", "export the chat as JSON"),
        ("a.zip", "PK cut short", "the zip cannot be read"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
    ],
)
def test_what_is_no_chat_is_refused(save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_chat(save(name, content))


def test_a_folder_without_an_export_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no Slack"):
        read_chat(tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_pipe_is_recognised_and_read(samples):
    out, into = os.pipe()
    with os.fdopen(out), os.fdopen(into, "wb") as writer:
        writer.write((samples / "native.jsonl").read_bytes())
        writer.close()
        assert read_chat(f"/dev/fd/{out}") == read_chat(samples / "native.jsonl")


@pytest.mark.parametrize(
    "option", [{"format": "fax"}, {"date_order": "day"}, {"timezone": "Europe/Paris"}]
)
def test_options_are_checked_at_once(option):
    with pytest.raises(UsageError, match=next(iter(option))):
        read_chat("never opened", **option)
