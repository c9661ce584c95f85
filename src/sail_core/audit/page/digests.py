"""Each room's digest: confusions, unanswered questions and open disputes."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from xml.etree.ElementTree import Element

from sail_core.audit.page.markup import tag
from sail_core.audit.telling.phrases import DIGEST, SHOWN, count, moment
from sail_core.judge.digest import Digest


def digests(found: Sequence[Digest]) -> Iterator[Element]:
    yield tag("h2", DIGEST)
    for each in found[:SHOWN]:
        yield tag("h3", tag("bdi", each.room))
        yield from _lists(each)
    if more := len(found[SHOWN:]):
        yield tag("p.note", f"The command sail digest shows {count(more, 'more room')}.")


def _lists(digest: Digest) -> Iterator[Element]:
    for confusion in digest.confusions[:SHOWN]:
        who = "1 person" if confusion.people == 1 else f"{confusion.people} people"
        topic = f" about {confusion.topic}" if confusion.topic else ""
        remarks = [(each.at, each.text) for each in confusion.remarks]
        yield _list(f"Confusion{topic} ({who})", remarks)
    if digest.questions:
        yield _list("Nobody answered", [(each.at, each.text) for each in digest.questions])
    if digest.disputes:
        sides = [(each.at, f"{each.first}” against “{each.second}") for each in digest.disputes]
        yield _list("Still disputed", sides)


def _list(heading: str, entries: Sequence[tuple[datetime, str]]) -> Element:
    """The latest few entries, with each wording once."""
    latest = list({text: at for at, text in sorted(entries)}.items())
    latest.sort(key=lambda entry: entry[1], reverse=True)
    items = (
        tag("li", tag("bdi", f"“{text}”"), " ", tag("small", moment(at)))
        for text, at in latest[:SHOWN]
    )
    more = len(latest[SHOWN:])
    rest = tag("p.note", f"The command sail digest shows {more:,} more.") if more else None
    return tag("div.digest", tag("h4", heading), tag("ul", *items), rest)
