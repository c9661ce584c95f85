"""Zips, honest and otherwise."""

import json
import struct
import tracemalloc
import zipfile

import pytest

from sail_core.adapters.chats import ledger, read_chat
from sail_core.errors import InputError

POST = json.dumps({"user": "U1", "ts": "1768471200.000100", "text": "hi"})


def zipped(tmp_path, content, name="physics/2026-01-15.json", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        archive.writestr(name, content)
    return tmp_path / "a.zip"


def refusal(path):
    """The error, which must come before much memory is taken."""
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as refused:
            read_chat(path)
        assert tracemalloc.get_traced_memory()[1] < 4 * 2**20
    finally:
        tracemalloc.stop()
    return str(refused.value)


@pytest.mark.parametrize(("spelt", "room"), [("café".encode(), "café"), (b"caf\x82s", "cafés")])
def test_a_name_is_read_in_either_encoding(tmp_path, spelt, room):
    path = zipped(tmp_path, f"[{POST}]", "xxxxx/2026-01-15.json")
    path.write_bytes(path.read_bytes().replace(b"xxxxx", spelt))
    assert read_chat(path)[0].room == room


@pytest.mark.parametrize(
    ("method", "cause"), [(zipfile.ZIP_DEFLATED, "Bad CRC"), (zipfile.ZIP_BZIP2, "not deflate")]
)
def test_a_zip_that_understates_its_size_is_refused(tmp_path, method, cause):
    path = zipped(tmp_path, bytes(2**24), method=method)
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 2**24), struct.pack("<I", 100)))
    assert cause in refusal(path)


def test_a_zip_of_empty_records_is_refused_unopened(tmp_path):
    assert "200 times" in refusal(zipped(tmp_path, f"[{POST}{',{}' * 6_000_000}]"))


def test_empty_records_are_counted_before_they_are_parsed(save):
    with pytest.raises(InputError, match="limit of 2,000,000 records"):
        read_chat(save("2026-01-15.json", f"[{POST}{',{}' * 2_000_001}]"))


@pytest.mark.parametrize("limit", ["MAX_RECORDS", "MAX_DAMAGED"])
def test_the_limits_hold_for_all_files_together(save, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(ledger, limit, 5)
    for day in (15, 16):
        save(f"physics/2026-01-{day}.json", f"[{POST}{',{}' * 3}]")
    with pytest.raises(InputError, match="past the limit of 5"):
        read_chat(tmp_path)
