"""Ways to look at all that a store holds, and a reader that is quick to repeat itself."""

import msgspec

from sail_core.judge.engine.learning import Books
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering

READER = Remembering(default_reader(), size=None)

# A judge does not raise the same claim twice running.
CLAIMS = [
    "I think heavier objects always fall faster",
    "I think the zircon crystal contains uranium",
    "I think most of a tree's mass comes from the soil",
    "I think the seasons are caused by our distance from the sun",
    "I think quicksort is always faster than merge sort",
    "I think inflation is caused by printing money",
    "I think antibiotics also kill viruses",
    "I think every continuous function is differentiable",
]


def is_folded(store):
    """Whether a store has learned something, and just what its log says."""
    books = Books()
    for event in store.events():
        books.add(event, None)
    owners = books.accounts
    return bool(owners) and all(store.learning(*each) == books.learning(*each) for each in owners)


def on_disk(path):
    """The bytes of a file and its journal. This drops the locks that this process has on it."""
    return b"".join(file.read_bytes() for file in sorted(path.parent.glob(f"{path.name}*")))


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def contains(now, then):
    """Everything that was stored is still there. Later versions may add fields."""
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(contains, now, then))
    return now == then
