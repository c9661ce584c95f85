"""The top of the page, for a teacher: the answer, the moves, some turns and the digest."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from sail_core.audit.examples import Example
from sail_core.audit.log import Log
from sail_core.audit.page.chart import bar
from sail_core.audit.page.digests import digests
from sail_core.audit.page.markup import tag
from sail_core.audit.report import Audit
from sail_core.audit.telling.moves import MOST_MOVES, Move, moves, plain_name, unlisted
from sail_core.audit.telling.phrases import MOCK, TITLE, count, extent, moment, points
from sail_core.audit.telling.summary import summary
from sail_core.audit.telling.turns import example_groups, scoring
from sail_core.chat.names import names_of, unnamed, words_of


def overview(audit: Audit, log: Log) -> Iterator[Element]:
    found = summary(audit)
    yield tag("header", tag("h1", TITLE), tag("p", extent(audit)))
    yield tag(
        f"article.summary.{found.tone.value}",
        tag("h2", found.answer),
        *(tag("p", detail) for detail in found.details),
        tag("p.next", tag("strong", "Next step: "), found.next_step),
        tag("p.note", MOCK) if any(series.mock for series in audit.judges) else None,
    )
    if listing := moves(audit):
        yield tag("section", *_moves(listing))
    if groups := example_groups(audit):
        yield tag("section", tag("h2", "Turns to read"), *_examples(groups, log))
    if log.digests:
        yield tag("section", *digests(log.digests))


def _moves(listing: Sequence[Move]) -> Iterator[Element]:
    yield tag("h2", "How each move is doing")
    if rated := [move for move in listing if move.is_rated]:
        text = "A bar is the range of a move's likely effect. Right of the line beats silence."
        yield tag("p.note", text)
        yield tag("ul.moves", *map(_move, rated[:MOST_MOVES]))
    for sentence in unlisted(listing):
        yield tag("p", sentence)


def _move(move: Move) -> Element:
    lift, tried = move.effect, f"{count(move.arm.spoken, 'spoken turn')} compared"
    return tag(
        f"li.{move.standing.tone.value}",
        tag("div.name", tag("strong", move.name), tag("small", tried)),
        tag("div.effect", bar(lift), tag("small", points(lift))) if lift else None,
        tag("span.badge", move.standing.words),
    )


def _examples(groups: Sequence[tuple[str, Sequence[Example]]], log: Log) -> Iterator[Element]:
    for heading, examples in groups:
        yield tag("h3", heading)
        yield tag("div.row", *(_example(example, log) for example in examples))


def _example(example: Example, log: Log) -> Element:
    if words := log.transcripts.get(example.turn):
        people, studied = names_of(line.author for line in words.lines), words_of(words.said or "")
        replies = (unnamed(line.text, people, studied) for line in words.replies if line.text)
        chat = [
            tag("p.said", "Bot: ", tag("bdi", words.said))
            if words.said
            else tag("p.note", "The bot's words are withheld."),
            *(tag("p.reply", tag("bdi", reply)) for reply in replies),
        ]
    else:
        chat = [tag("p.note", "Its words have expired, been erased, or were not exported.")]
    when = tag("time", moment(example.at), datetime=example.at.isoformat())
    return tag(
        "div.example",
        tag("h4", plain_name(example.arm)),
        tag("p.note", when, " in ", tag("bdi", example.room)),
        *chat,
        tag("p.note.scoring", scoring(example)),
    )
