"""Writing a log to a file, and reading a page back."""

import json
from html.parser import HTMLParser
from itertools import groupby

import msgspec

from sail_core.adapters import SqliteStore
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Changes

HOSTILE = '</p><script>alert(1)</script><img src=x onerror="alert(1)"> \x1b[2J [bold]'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def write(path, records):
    """Events, or records that stand for them, as JSON Lines."""
    path.write_text("".join(f"{json.dumps(msgspec.to_builtins(each))}\n" for each in records))
    return path


def save(log, path):
    words = dict(log.transcripts)
    with SqliteStore(path) as store:
        for room, group in groupby(log.events, key=lambda event: event.room):
            events = tuple(group)
            records = tuple(words.pop(event.turn) for event in events if event.turn in words)
            with store.transaction(room):
                store.commit(Changes(room=Room(name=room), events=events, records=records))
    return path
