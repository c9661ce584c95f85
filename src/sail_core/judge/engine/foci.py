"""The readings inside a stored focus, which is JSON whose type only its proxy knows."""

from collections.abc import Callable
from typing import Any

import msgspec

from sail_core.chat.reading import Reading

_FIELDS = frozenset(Reading.__struct_fields__)


def with_material(stored: str, read: Callable[[str, Reading], Reading]) -> str:
    """A focus with the owner's material read again. `read` gets each text and its old reading.

    That material is the key point of a `Recall`, and the topic of a `Thesis` or a `Drift`.
    """

    def again(text: str, old: object) -> Reading:
        return read(text, msgspec.convert(old or {}, Reading))

    match focus := msgspec.json.decode(stored):
        case {"cue": str(cue), "answer": str(answer), "sources": _}:
            focus["reading"] = again(f"{cue} {answer}", focus.get("reading"))
            focus["answer_reading"] = again(answer, focus.get("answer_reading"))
        case {"topic": str(topic), "text": _, "sources": _}:
            focus["reading"] = again(topic, focus.get("reading"))
        case {"topic": str(topic), "question": _, "sources": _}:
            texts, old = [topic, *focus.get("points", ())], iter(focus.get("readings", ()))
            focus["readings"] = [again(text, next(old, None)) for text in texts]
        case _:
            return stored
    return msgspec.json.encode(focus).decode()


def without_readings(stored: str) -> str:
    """A focus with every reading in it left out, wherever it stands."""

    def is_reading(value: Any) -> bool:
        if isinstance(value, list):
            return bool(value) and all(map(is_reading, value))
        return isinstance(value, dict) and "reader" in value and value.keys() <= _FIELDS

    def is_blank(key: str, value: Any) -> bool:
        return key in ("reading", "readings", "answer_reading") and value in ({}, [])

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {k: walk(v) for k, v in value.items() if not (is_reading(v) or is_blank(k, v))}
        if isinstance(value, list):
            return [walk(each) for each in value if not is_reading(each)]
        return value

    return msgspec.json.encode(walk(msgspec.json.decode(stored))).decode()
