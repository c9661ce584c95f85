"""Small files with the oddities of real exports, as they are and as Windows would save them."""

import shutil
from datetime import UTC
from pathlib import Path

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.adapters.files import read_text
from sail_core.errors import InputError

CASES = Path(__file__).parent / "cases"

ROCKS, WHY, AIR = "Heavy rocks fall faster.", "Why would they?", "Air slows the light ones."
SLACK = [("ana", ROCKS), ("bo", WHY)]
NAMED = [("Ana Ruiz", ROCKS), ("Bo Chen", WHY)]
RIGHT = {
    "log-long-names.txt": (
        [NAMED[0], ("Maria de la Cruz", WHY), ("Cy Park (TA)", AIR), ("Di O’Neill", "I agree.")],
        {},
    ),
    "zoom-cloud.txt": ([*NAMED, ("Ana Ruiz", "Bo Chen: weight pulls harder")], {}),
    "zoom-partial.txt": ([*NAMED, ("Cy", "Try it:\tdrop two coins")], {}),
    "zoom-2024.txt": ([*NAMED, ("Cy Park", "I am lost")], {"reaction": 1}),
    "whatsapp-android.txt": ([NAMED[0], ("Bo Chen", f"{WHY}\nI mean in a vacuum.")], {"notice": 1}),
    "zoom-transcript.vtt": (NAMED, {}),
    "teams-transcript.vtt": (NAMED, {}),
    "slack-file-comment": (SLACK, {}),
    "slack-old-upload": ([("ana", ""), ("bo", WHY)], {}),
    "slack-no-ts": (SLACK, {"no time": 1}),
    "slack-backslash.zip": (SLACK, {}),
    "slackdump-dump": ([("U1", ROCKS), ("U2", WHY)], {}),
    "discord-overlap": ([("Ana", ROCKS), ("Bo", WHY), ("Cy", AIR)], {"duplicate": 2}),
    "discord-old-reply.json": ([("Ana", ROCKS), ("Bo", WHY)], {}),
    "discord-bridge.json": ([("ana@bridge", ROCKS), ("bo@bridge", WHY)], {}),
    "discord-locale.csv": (SLACK, {}),
    "element-undecrypted.json": ([("ana", ROCKS)], {"not decrypted": 3}),
    "irc-one-bad-byte.log": ([("ana", ROCKS), ("bo", "café first"), ("cy", AIR)], {}),
    "excel-ansi.csv": ([("Zoë", "Café first")], {}),
    "telegram-x-escape.json": ([("Ana", ROCKS), ("Bo", "page one\fpage two")], {}),
    "irc-days": (SLACK, {}),
}


def read(name):
    return read_chat(CASES / name, timezone=UTC)


@pytest.mark.parametrize("name", RIGHT)
def test_who_said_what_and_what_was_passed_over(name):
    chat = read(name)
    assert ([(m.author, m.text) for m in chat], chat.passed_over) == RIGHT[name]
    assert len({m.id for m in chat}) == len(chat)
    assert len({m.room for m in chat}) == 1


@pytest.mark.parametrize(
    ("name", "detail", "right"),
    [
        ("zoom-2024.txt", lambda m: m.private, [False, False, True]),
        ("zoom-transcript.vtt", lambda m: f"{m.at:%X}", ["00:00:05", "00:00:09"]),
        ("teams-transcript.vtt", lambda m: f"{m.at:%X}", ["00:00:05", "00:00:09"]),
        ("slack-backslash.zip", lambda m: m.room, ["physics", "physics"]),
        ("discord-old-reply.json", lambda m: m.reply_to, [None, "1"]),
        ("discord-locale.csv", lambda m: f"{m.at:%m-%d %H:%M}", ["01-15 10:00", "01-15 13:05"]),
        ("irc-days", lambda m: (m.room, m.at.day), [("#physics", 15), ("#physics", 16)]),
    ],
)
def test_the_details(name, detail, right):
    assert list(map(detail, read(name))) == right


@pytest.mark.parametrize("name", ["irc-quiet-day.log", "telegram-empty-chat.json"])
def test_an_empty_chat_is_called_empty(name):
    with pytest.raises(InputError, match="there are no messages in it"):
        read(name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", [name for name in RIGHT if not name.endswith(".zip")])
def test_a_case_reads_the_same_when_windows_saves_it(tmp_path, name, encoding):
    copy = tmp_path / name
    (shutil.copytree if (CASES / name).is_dir() else shutil.copy)(CASES / name, copy)
    for file in filter(Path.is_file, tmp_path.rglob("*")):
        file.write_text(read_text(file), encoding, errors="replace", newline="\r\n")
    chat = read_chat(copy, timezone=UTC)
    assert (chat, chat.passed_over) == (read(name), read(name).passed_over)
