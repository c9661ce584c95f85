"""In each line-based format, what was read plus what was reported equals what was written."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from sail_core.adapters.chats import read_chat

NAMES = ["ana", "Maria de la Cruz", "Cy Park (TA)", "Di O’Neill", "李明", "Zoë 🌙", "Ruiz, Ana"]
WORDS = ["why?", "note:", "10:30", "x > y", "café", "👍", "to", "From", "-", '"so"', "a,b;c", "*"]


def cells(*values):
    return ",".join('"' + str(value).replace('"', '""') + '"' for value in values)


def native(who, words, at):
    return json.dumps({"room": "r", "id": 1, "author": who, "text": words, "at": at})


# For each format: its heading, a message, and the records that give none, by their cause.
FORMATS = {
    "irc": (
        "",
        "[{at:%X}] <{who}> {words}".format,
        {"notice": "[{at:%X}] *** Joins: bo", "action": "[{at:%X}] * bo waves"}
        | {"damaged": "[31:00:00] <bo> hi", "no speaker": "[{at:%X}] static"},
    ),
    "colon-log": (
        "",
        "({at:%I:%M:%S %p}) {who}: {words}".format,
        {"notice": "({at:%X}) bo left the room (quit: bye).", "no speaker": "({at:%X}) static"},
    ),
    "tabbed-log": (
        "",
        "{at:%Y-%m-%d %X}\t{who}\t{words}".format,
        {"notice": "{at:%Y-%m-%d %X}\t-->\tbo joined", "damaged": "2026-13-40 10:00:00\tbo\thi"},
    ),
    "android": (
        "",
        "{at:%d/%m/%Y, %X} - {who}: {words}".format,
        {"notice": "{at:%d/%m/%Y, %X} - bo left", "damaged": "45/45/2026, 10:00 - bo: hi"},
    ),
    "ios": (
        "",
        "[{at:%m/%d/%y, %I:%M:%S %p}] {who}: {words}".format,
        {"notice": "[{at:%m/%d/%y, %X}] bo: \u200ebo left"}
        | {"deleted": "[{at:%m/%d/%y, %X}] bo: \u200eThis message was deleted."},
    ),
    "zoom": (
        "",
        "{at:%X} From {who} to Everyone:\n\t{words}".format,
        {"reaction": '{at:%X} From bo to Everyone:\n\tReacted to "hi" with 👍'}
        | {"damaged": "31:00:00 From bo to Everyone:\n\thi"},
    ),
    "old-zoom": ("", "{at:%X}\t From {who} : {words}".format, {"no speaker": "{at:%X}\t From"}),
    "cloud-zoom": ("", "{at:%X}\t{who}:\t{words}".format, {"damaged": "00:61:00\tbo:\thi"}),
    "vtt": (
        "WEBVTT\n",
        "\n{at:%X}.000 --> {at:%X}.900\n<v {who}>{words}</v>".format,
        {"notice": "\nNOTE hi", "no speaker": "\n{at:%X}.000 --> {at:%X}.900\nhi"}
        | {"no time": "\n<v bo>hi</v>"},
    ),
    "csv": (
        "author,text,time\n",
        lambda who, words, at: cells(who, words, f"{at:%m/%d/%Y %X}"),
        {"no time": "bo,hi,", "damaged": 'bo,"hi" there,{at}'},
    ),
    "jsonl": (
        "",
        lambda who, words, at: native(who, words, at.isoformat()),
        {"no time": '{{"room": "r", "id": 1, "author": "bo", "text": ""}}', "damaged": '{{"room'},
    ),
}


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("format", FORMATS)
def test_read_plus_reported_is_written(save, format, seed):
    heading, spell, others = FORMATS[format]
    rng = random.Random(seed)
    records, said, causes = [], [], Counter()
    at = datetime(2026, 1, 15, 10, tzinfo=UTC)
    for _ in range(60):
        at += timedelta(seconds=rng.randrange(1, 200))
        if records and rng.random() < 0.3:
            cause = rng.choice(list(others))
            records.append(others[cause].format(at=at))
            causes[cause] += 1
        else:
            who, words = rng.choice(NAMES), " ".join(rng.choices(WORDS, k=rng.randint(1, 6)))
            records.append(spell(who=who, words=words, at=at))
            said.append((who, words, at))
    content = (heading + "\n".join(records)).replace("\n", rng.choice(["\n", "\r\n"]))
    path = save("2026-01-15.txt", content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    chat = read_chat(path, timezone=UTC)
    assert [(m.author, m.text, m.at) for m in chat] == said
    assert chat.passed_over == causes
