"""Semble's cards and connections, and Bluesky's posts with their replies and quotes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from msgspec import Struct, ValidationError, convert

from sail_core.distill.miners.addresses import page
from sail_core.distill.miners.records import Card, Link, Mined, Skipped
from sail_core.distill.miners.streams import Record


class _Ref(Struct):
    uri: str


class _Metadata(Struct):
    title: str | None = None
    description: str | None = None


class _Content(Struct):
    url: str | None = None
    metadata: _Metadata | None = None
    text: str | None = None


class _SembleCard(Struct):
    content: _Content
    url: str | None = None


class _SembleConnection(Struct, rename="camel"):
    source: str
    target: str
    connection_type: str | None = None


class _Reply(Struct):
    parent: _Ref


class _Embed(Struct):
    """A quote holds its reference one level down, or two if it also has media."""

    uri: str | None = None
    record: "_Embed | None" = None


class _Post(Struct):
    text: str
    reply: _Reply | None = None
    embed: _Embed | None = None


def mine_records(records: Iterable[Record | Skipped]) -> Iterator[Mined]:
    """Cards, then links. A bare URL stands for the first card that saved that page."""
    links: list[Link] = []
    pages: dict[str, str] = {}
    saved: dict[str, str] = {}
    noted: dict[str, str] = {}
    for record in records:
        if isinstance(record, Skipped):
            yield record
            continue
        try:
            if record.collection == "network.cosmik.card":
                card = convert(record.value, _SembleCard)
                url = card.content.url or card.url
                if url and card.content.text is None:
                    pages[record.uri] = page(url)
                    saved.setdefault(page(url), record.uri)
                elif url:
                    noted.setdefault(page(url), record.uri)
                yield _card(record, _text(card.content) or url or "")
            elif record.collection == "network.cosmik.connection":
                drawn = convert(record.value, _SembleConnection)
                source, target = drawn.source, drawn.target
                links.append(Link(source=source, target=target, type=drawn.connection_type))
            elif record.collection == "app.bsky.feed.post":
                post = convert(record.value, _Post)
                links.extend(_post_links(record.uri, post))
                yield _card(record, post.text)
            else:
                yield Skipped(cause="another kind of record", where=record.uri)
        except ValidationError:
            yield Skipped(cause="malformed record", where=record.uri)

    cards = noted | saved
    for link in links:
        source, target = (cards.get(page(end), end) for end in (link.source, link.target))
        # Two people's cards for one page are one idea, so a link between them is a self-link.
        same = pages.get(source, source) == pages.get(target, target)
        yield replace(link, source=source, target=source if same else target)


def _text(content: _Content) -> str:
    about = content.metadata or _Metadata()
    return content.text or "\n".join(filter(None, (about.title, about.description)))


def _post_links(uri: str, post: _Post) -> Iterator[Link]:
    if post.reply:
        yield Link(source=post.reply.parent.uri, target=uri, type="reply")
    quoted = post.embed and post.embed.record
    if quoted and (address := (quoted.record or quoted).uri):
        yield Link(source=address, target=uri, type="quote")


def _card(record: Record, text: str) -> Card:
    return Card(
        did=record.did,
        collection=record.collection,
        record_uri=record.uri,
        observed_at=_created(record),
        text=text,
    )


def _created(record: Record) -> datetime | None:
    """Clients write this field themselves, and a bad date is no reason to lose the text."""
    try:
        at = datetime.fromisoformat(str(record.value.get("createdAt")))
    except ValueError:
        return None
    return at if at.tzinfo else None
