"""However a file is damaged, it is read or refused: nothing but an `InputError` gets out."""

import json
import random
import shutil
from contextlib import suppress

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.errors import InputError

ODD = [None, "", "\ud83d", "9" * 600, -1, 10**400, float("nan"), float("inf"), True, [], {}, [{}]]
LOGS = ["zoom-2024.txt", "zoom-cloud.txt", "whatsapp-android.txt", "teams-transcript.vtt"]


def swaps(value):
    """Copies of a document, each with one value replaced by an odd one."""
    yield from ODD
    if isinstance(value, dict):
        yield from (value | {key: odd} for key in value for odd in swaps(value[key]))
    elif isinstance(value, list):
        for index, item in enumerate(value[:3]):
            yield from ([*value[:index], odd, *value[index + 1 :]] for odd in swaps(item))


def read_or_refuse(path):
    with suppress(InputError):
        assert read_chat(path)


@pytest.mark.parametrize(
    "name",
    [
        "native.jsonl",
        "discord.json",
        "element.json",
        "telegram.json",
        "slack/staff/2026-01-15.json",
    ],
)
def test_any_value_in_any_place(samples, save, name):
    document, _ = json.JSONDecoder().raw_decode((samples / name).read_text("utf-8"))
    for damaged in swaps(document):
        read_or_refuse(save(name, json.dumps(damaged)))


@pytest.mark.parametrize(
    "name", ["table.csv", "physics.log", "slack.zip", *(f"../cases/{case}" for case in LOGS)]
)
def test_any_byte_in_any_place(samples, save, tmp_path, name):
    shutil.make_archive(tmp_path / "slack", "zip", samples / "slack")
    whole = ((tmp_path if name == "slack.zip" else samples) / name).read_bytes()
    rng = random.Random(1)
    for _ in range(150):
        at = rng.randrange(len(whole))
        byte = rng.choice(b'\x00\x09\x0c\x0e\n",09:<\xff')
        read_or_refuse(save(name.rpartition("/")[2], whole[:at] + bytes([byte]) + whole[at + 1 :]))
