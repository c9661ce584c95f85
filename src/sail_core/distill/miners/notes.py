"""Markdown notes. Each heading is a card. Links between notes join them, as do "Threads"."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from sail_core.adapters.files import read_text
from sail_core.distill.miners.addresses import page
from sail_core.distill.miners.outline import Block, Mention, aliases, blocks
from sail_core.distill.miners.records import Card, Link, Mined, Skipped

_MAX_BYTES = 32 * 2**20

_ATTACHMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|m4a|mov|wav|canvas)(?:#|$)")
_ARROW = re.compile(r"(<--?>|↔|⟷|<--?|←|--?>|=>|→|⟶)")
_WORDS = re.compile(r"[^\W\d_]+(?:[ _-][^\W\d_]+)*")


@dataclass
class _Notebook:
    """The cards of every file, by each name that a link may call them."""

    texts: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)
    names: dict[tuple[str | None, str], str] = field(default_factory=dict)
    links: list[tuple[Path, str, Mention]] = field(default_factory=list)
    """Each link to a note that stands in a card's own text, with that card."""

    def add(self, path: Path, uri: str, title: str) -> str:
        self.texts.setdefault(uri, [title])
        self.files.setdefault(uri, path)
        self.names.setdefault((None, _slug(title)), uri)
        for scope in (str(path), *_file_names(path)):
            self.names.setdefault((scope, _slug(title)), uri)
            self.names.setdefault((scope, ""), uri)  # A file's name means its first card.
        return uri

    def find(self, path: Path, mention: Mention, *, in_thread: bool) -> str:
        """The card that a mention names. A page that only a thread mentions becomes a card."""
        if mention.is_web:
            if mention.label and mention.label != mention.target:
                self.add(path, page(mention.target), mention.label)
            return page(mention.target)
        file, _, heading = unquote(mention.target).partition("#")
        *folders, stem = file.removesuffix(".md").split("/")
        notes = [f"{_slug(folder)}/{_slug(stem)}" for folder in folders[-1:]]
        notes.append(_slug(stem) or str(path))
        title, section = _slug(mention.target), _slug(heading.rpartition("#")[2])
        keys: list[tuple[str | None, str]] = [(note, section) for note in notes]
        # A thread is mostly about the headings of its own file, and a wiki link about other files.
        keys.insert(0 if in_thread else len(keys), (str(path), title))
        keys.append((None, title))
        # A link to a block, or to a heading that has been renamed, still leads to the note.
        keys += [(note, "") for note in notes if file]
        return next((self.names[key] for key in keys if key in self.names), mention.target)


@dataclass(frozen=True)
class _Thread:
    """A line of a Threads section, with the note that the section is under."""

    path: Path
    block: Block
    note: str | None
    run: int
    """The line of its parent item or subheading, or 0. Lone links in a run follow one another."""


def mine_notes(paths: Sequence[Path]) -> Iterator[Mined]:
    notebook = _Notebook()
    threads = [thread for path in paths for thread in _read(path, notebook)]
    last: dict[tuple[Path, int], str] = {}
    for thread in threads:
        mentions, gaps = _split(thread.block)
        ends = [notebook.find(thread.path, mention, in_thread=True) for mention in mentions]
        if len(ends) == 1:
            before = last.get((thread.path, thread.run)) if thread.run else thread.note
            last[thread.path, thread.run] = last[thread.path, thread.block.line] = ends[0]
            if before:
                yield _link(before, ends[0], gaps[0], gaps[1])
            elif not thread.run:
                yield Skipped(cause="unresolved link", where=mentions[0].target)
        for (source, target), between in zip(pairwise(ends), gaps[1:], strict=False):
            yield _link(source, target, between, gaps[-1], gaps[0])
    for path, card, mention in notebook.links:
        yield Link(source=card, target=notebook.find(path, mention, in_thread=False))
    for uri, lines in notebook.texts.items():
        collection, text = str(notebook.files[uri]), "\n".join(lines)
        yield Card(did="", collection=collection, record_uri=uri, observed_at=None, text=text)


def _read(path: Path, notebook: _Notebook) -> Iterator[_Thread]:
    """Add a file's cards to the notebook, and give the lines of its Threads sections."""
    notes: list[tuple[int, str]] = []
    threads_level = subheading = 0
    text = unicodedata.normalize("NFKC", read_text(path, limit=_MAX_BYTES))
    for block in blocks(text):
        card = None
        if 0 < block.level <= threads_level:
            threads_level = 0
        if block.level and threads_level:
            subheading = block.line
        elif block.level:
            notes = [note for note in notes if note[0] < block.level]
            if _slug(block.text) == "threads":
                threads_level, subheading = block.level, 0
                continue
            uri = f"{path}#{_slug(block.text)}"
            uri += f"-{block.line}" if uri in notebook.texts else ""
            notes.append((block.level, card := notebook.add(path, uri, block.text)))
        elif threads_level:
            yield _Thread(path, block, notes[-1][1] if notes else None, block.parent or subheading)
        elif block.mentions and not block.gaps[0] and block.mentions[0].is_web:
            saved = block.mentions[0]
            card = notebook.add(path, page(saved.target), saved.label)
            notebook.texts[card] = [block.text]
        else:
            if not notes:
                notes.append((0, notebook.add(path, str(path), _title(path))))
            notebook.texts[card := notes[-1][1]].append(block.text)
        if card:
            notebook.links += [(path, card, link) for link in block.mentions if _is_note(link)]
    if first := notebook.names.get((str(path), "")):
        for alias in aliases(text):
            notebook.names.setdefault((None, _slug(alias)), first)


def _is_note(mention: Mention) -> bool:
    target = mention.target
    return not (mention.is_web or target.startswith("mailto:") or _ATTACHMENT.search(target))


def _title(path: Path) -> str:
    """Logseq spells the slash in a page's name as `___` or `%2F`."""
    return unquote(path.stem).replace("___", "/")


@lru_cache(maxsize=1)
def _file_names(path: Path) -> tuple[str, ...]:
    """How a link may name a file: alone, or after its folder where two have the same name."""
    *spaces, stem = map(_slug, _title(path).split("/"))
    if spaces:
        return (f"{spaces[-1]}/{stem}",)
    return f"{_slug(path.parent.name)}/{stem}", stem


def _split(block: Block) -> tuple[Sequence[Mention], Sequence[str]]:
    """A line's mentions and the words around them. Arrows make bare titles into mentions."""
    if block.mentions or not _ARROW.search(block.text):
        return block.mentions, block.gaps
    line, *kind = re.split(r"\(([^()]*)\)$", block.text)
    pieces = _ARROW.split(line)
    titles = [Mention(title.strip(), "") for title in pieces[::2]]
    return titles, ["", *pieces[1::2], "".join(kind)]


def _link(source: str, target: str, between: str, *around: str) -> Link:
    """The type is the first short phrase between the two ends, or else beside them."""
    phrases = (match[0] for gap in (between, *around) if (match := _WORDS.search(gap)))
    kind = next((phrase for phrase in phrases if len(phrase.split()) <= 2), None)
    arrows = _ARROW.findall(between)
    if any(arrow in "↔⟷" or (arrow[0], arrow[-1]) == ("<", ">") for arrow in arrows):
        kind = kind or "RELATED"
    elif any(arrow[0] in "<←" for arrow in arrows):
        source, target = target, source
    return Link(source=source, target=target, type=kind)


def _slug(title: str) -> str:
    """A title and the anchor made from it come out the same."""
    title = unicodedata.normalize("NFKC", title).casefold()
    return "-".join(re.sub(r"[^\w\s+-]", "", title).replace("-", " ").split()) or title.strip()
