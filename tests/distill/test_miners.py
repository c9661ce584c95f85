import json
from dataclasses import fields

import pytest

from sail_core.distill import Card, Connection, mine
from sail_core.errors import InputError, UsageError

DID = "did:plc:ana"
CARD, CONNECTION, POST = "network.cosmik.card", "network.cosmik.connection", "app.bsky.feed.post"


def links(corpus):
    return [(c.source.text, c.type, c.target.text) for c in corpus.connections]


def uri(collection, rkey, did=DID):
    return f"at://{did}/{collection}/{rkey}"


def page(rkey, url, title, did=DID):
    content = {"$type": f"{CARD}#urlContent", "url": url, "metadata": {"title": title}}
    return {"uri": uri(CARD, rkey, did), "value": {"type": "URL", "content": content}}


def drawn(rkey, source, target, kind=None):
    value = {"source": source, "target": target} | ({"connectionType": kind} if kind else {})
    return {"uri": uri(CONNECTION, rkey), "value": value}


def jetstream(operation, rkey, rev, record=None):
    commit = {"rev": rev, "operation": operation, "collection": POST, "rkey": rkey}
    commit |= {"record": record} if record else {}
    return {"did": DID, "time_us": 1, "kind": "commit", "commit": commit}


def jetstream_v2(*args):
    kind = "network.bsky.jetstream.subscribeEvents#commit"
    return {
        "$type": "message",
        "payload": {"$type": kind, "did": DID, **jetstream(*args)["commit"]},
    }


def tap(*args):
    commit = jetstream(*args)["commit"]
    record = {"live": True, "did": DID, "action": commit.pop("operation"), **commit}
    return {"id": 1, "type": "record", "record": record}


def post(text, parent=None):
    ref = {"uri": uri(POST, parent), "cid": "c"}
    reply = {"reply": {"root": ref, "parent": ref}} if parent else {}
    return {"text": text, "createdAt": "2026-01-05T10:00:00.000Z", **reply}


def test_a_card_has_five_fields_and_no_role():
    names = [field.name for field in fields(Card)]
    assert names == ["did", "collection", "record_uri", "observed_at", "text"]


def test_a_connection_needs_two_distinct_cards(corpus):
    card = corpus.cards[0]
    with pytest.raises(UsageError, match="self-link"):
        Connection(source=card, target=card)
    with pytest.raises(UsageError, match="two cards"):
        Connection(source=card, target="nowhere")


SEMBLE = [
    page("1", "https://example.org/tides/", "Tides"),
    page("2", "https://example.org/moon", "Moon"),
    page("3", "https://example.org/moon", "Moon again", did="did:plc:bo"),
    {"uri": uri(CARD, "4"), "value": {"type": "NOTE", "content": {"text": "A note"}}},
    drawn("a", "http://www.Example.org/tides#top", uri(CARD, "2"), "SUPPORTS"),
    drawn("b", uri(CARD, "4"), uri(CARD, "1"), "related"),
    drawn("c", uri(CARD, "1"), uri(CARD, "4"), "RELATED"),
    drawn("d", uri(CARD, "2"), uri(CARD, "1"), "SUPPORTS"),
    drawn("e", uri(CARD, "1"), "https://example.org/unsaved"),
    drawn("f", "https://example.org/moon", uri(CARD, "3", "did:plc:bo")),
    {"uri": uri(CONNECTION, "g"), "value": {"source": 7}},
]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, SEMBLE)),
        json.dumps(SEMBLE),
        json.dumps({"records": SEMBLE}),
        json.dumps({"cursor": "x", "records": SEMBLE}, indent=2),
    ],
    ids=["lines", "array", "listing", "indented"],
)
def test_semble_resolves_urls_and_counts_the_rest(tmp_path, text):
    (tmp_path / "semble.json").write_text(text)
    corpus = mine(tmp_path / "semble.json")
    assert links(corpus) == [
        ("Tides", "SUPPORTS", "Moon"),
        ("A note", "RELATED", "Tides"),
        ("Moon", "SUPPORTS", "Tides"),
    ]
    assert [c.directed for c in corpus.connections] == [True, False, True]
    assert [card.text for card in corpus.connections[0].exchange] == ["Moon", "Tides"]
    causes = ["malformed record", "duplicate link", "unresolved link", "self-link"]
    assert corpus.skips() == dict.fromkeys(causes, 1)


def test_records_without_addresses_are_linked_by_url(jsonl):
    bare = drawn("a", "https://example.org/tides", "https://example.org/moon", "OPPOSES")
    rows = [{"$type": row["uri"].split("/")[3], **row["value"]} for row in (*SEMBLE[:2], bare)]
    assert links(mine(jsonl(*rows))) == [("Tides", "OPPOSES", "Moon")]


def test_links_resolve_across_files(jsonl):
    cards, connections = jsonl(*SEMBLE[:2], name="cards"), jsonl(SEMBLE[4], name="connections")
    assert links(mine(connections, cards)) == [("Tides", "SUPPORTS", "Moon")]


@pytest.mark.parametrize("event", [jetstream, jetstream_v2, tap])
def test_streams_honour_updates_deletes_and_redelivery(jsonl, event):
    regretted = event("create", "3", "r3", post("regretted", "1"))
    corpus = mine(
        jsonl(
            event("create", "1", "r1", post("first")),
            event("update", "2", "r5", post("corrected", "1")),
            event("create", "2", "r2", post("typo", "1")),
            regretted,
            event("create", "4", "r4", post("orphan", "3")),
            event("delete", "3", "r6"),
            regretted,
        )
    )
    assert links(corpus) == [("first", "reply", "corrected")]
    assert [card.text for card in corpus.cards] == ["first", "corrected", "orphan"]
    causes = ["superseded event", "duplicate event", "deleted", "unresolved link"]
    assert corpus.skips() == dict.fromkeys(causes, 1)


@pytest.mark.parametrize(
    "farewell",
    [
        {"did": DID, "kind": "account", "account": {"did": DID, "active": False}},
        {"$type": "message", "payload": {"$type": "x#account", "did": DID, "active": False}},
        {"id": 2, "type": "identity", "identity": {"did": DID, "is_active": False}},
        {"id": 2, "type": "user", "user": {"did": DID, "isActive": False}},
    ],
)
def test_a_closed_account_takes_its_records_with_it(jsonl, farewell):
    corpus = mine(jsonl(jetstream("create", "1", "r1", post("first")), farewell))
    assert (corpus.cards, corpus.skips()) == ((), {"account is gone": 1})


def test_quotes_are_links(jsonl):
    ref = {"uri": uri(POST, "1")}
    corpus = mine(
        jsonl(
            jetstream("create", "1", "r1", post("first")),
            jetstream("create", "2", "r2", post("bare") | {"embed": {"record": ref}}),
            jetstream("create", "3", "r3", post("media") | {"embed": {"record": {"record": ref}}}),
        )
    )
    assert links(corpus) == [("first", "quote", "bare"), ("first", "quote", "media")]


@pytest.mark.parametrize("whole", [0, 2])
def test_a_truncated_stream_is_named_as_one(jsonl, whole):
    path = jsonl(*[jetstream("create", "1", "r1", post("first"))] * (whole + 1))
    path.write_text(path.read_text()[:-20])
    with pytest.raises(InputError, match=f"line {whole + 1}: the file is truncated"):
        mine(path)


def test_plain_records_can_be_replaced_and_deleted(jsonl):
    corpus = mine(
        jsonl(
            *({"record_uri": n, "text": f"card {n}"} for n in (1, 2, 3)),
            *({"source": a, "target": b} for a, b in [(1, 2), (1, 3), (2, 1), (2, 2)]),
            {"record_uri": 2, "text": "new"},
            {"record_uri": 3, "deleted": True},
            {"source": 2, "target": 1, "deleted": True},
        )
    )
    assert links(corpus) == [("card 1", "linked", "new")]
    assert corpus.skips()["self-link"] == corpus.skips()["unresolved link"] == 1


def test_labelled_pairs_keep_their_negatives(jsonl):
    corpus = mine(
        jsonl(
            {"group": "g", "a": "x", "b": "y", "linked": 1, "type": "QAP"},
            {"group": "g", "a": "z", "b": "y", "linked": 0, "type": "none"},
        )
    )
    assert links(corpus) == [("x", "QAP", "y")]
    assert [(a.text, b.text, a.collection) for a, b in corpus.unlinked] == [("z", "y", "g")]


def test_a_bad_line_is_named(jsonl):
    with pytest.raises(InputError, match=r"line 2: .*linked"):
        mine(jsonl({"a": "x", "b": "y", "linked": 1.0}, {"a": "x", "b": "y", "linked": "perhaps"}))
    with pytest.raises(InputError, match="line 2: not a stream event"):
        mine(jsonl({"a": "x", "b": "y", "linked": 1.0}, {"what": "else"}))
    with pytest.raises(InputError, match="empty"):
        mine(jsonl())


def test_a_chat_gives_its_replies_but_nothing_private(jsonl):
    def said(id, text, **more):
        return {"room": "r", "id": id, "author": "a", "text": text, "at": 1767607200} | more

    corpus = mine(
        jsonl(
            said("1", "root"),
            said("2", "tpyo", reply_to="1"),
            said("2", "typo", edited=True),
            said("3", "threaded", thread="1"),
            said("4", "secret", reply_to="1", private=True),
            said("5", "beep", reply_to="1", is_bot=True),
        )
    )
    assert links(corpus) == [("root", "reply", "typo"), ("root", "reply", "threaded")]
    assert corpus.skips() == {"private message": 1, "bot's message": 1}


def notes(tmp_path, threads):
    path = tmp_path / "notes.md"
    head = "\ufeff## Tides\n\n## The Moon\n\n## Sun\n\n- [Almanac](https://example.org/a)\n\n"
    path.write_bytes(f"{head}## Threads\n\n{threads}\n".replace("\n", "\r\n").encode())
    return mine(path)


@pytest.mark.parametrize(
    ("threads", "expected"),
    [
        ("- [[Tides]] -> [[The Moon]]", [("Tides", "linked", "The Moon")]),
        ("- [[tides]] supports [the moon](#the-moon)", [("Tides", "SUPPORTS", "The Moon")]),
        ("- [[Tides]] <- [[Sun|it]]: leads to", [("Sun", "LEADS_TO", "Tides")]),
        ("- Tides <-> Sun", [("Tides", "RELATED", "Sun")]),
        ("Tides → Sun (opposes)", [("Tides", "OPPOSES", "Sun")]),
        ("- [[Sun]] → https://example.org/a/", [("Sun", "linked", "Almanac")]),
        ("- [[Sun]] → [New](https://example.org/n)", [("Sun", "linked", "New")]),
        ("- Sky\n  - [[Sun]]\n  - [[Tides]]", [("Sun", "linked", "Tides")]),
        ("### Sky\n1. [[Sun]]\n2. [[Tides]]", [("Sun", "linked", "Tides")]),
        ("```\n[[Sun]] -> [[Tides]]\n```", []),
    ],
)
def test_threads_link_notes(tmp_path, threads, expected):
    assert links(notes(tmp_path, threads)) == expected


def test_threads_report_what_they_cannot_link(tmp_path):
    corpus = notes(tmp_path, "- [[Sun]] -> [[Mars]]\n- [[Sun]] -> [[sun]]")
    assert corpus.skips() == {"unresolved link": 1, "self-link": 1}
    assert corpus.skipped[0].where == "Mars"


def test_a_folder_of_notes_links_from_each_note(tmp_path):
    (tmp_path / "tides.md").write_text("# Tides\nTwice a day.\n## Threads\n- [[moon]]\n")
    (tmp_path / "moon.md").write_text("---\ntags: sky\n---\nIt pulls.\n")
    assert links(mine(tmp_path)) == [("Tides\nTwice a day.", "linked", "moon\nIt pulls.")]
