"""Markdown as a flat run of headings and lines, with the links in each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Outliners nest lists far deeper than the parser's usual limit, past which it drops the text.
_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100})

_FRONT_MATTER = re.compile(r"\A\s*--- *\n.*?\n--- *(?:\n|\Z)", re.DOTALL)
_YAML_ALIASES = re.compile(r"(?im)^(?:title|alias|aliases):(.*(?:\n *- .*)*)")
_LOGSEQ_ALIASES = re.compile(r"(?im)^(?:- )?(?:title|alias):: (.*)")
_BOOKKEEPING = re.compile(r"(?m)^[ \t]*(?:id|collapsed|title|alias|public):: .*\n?")
"""Logseq's own properties, which are not the note's words."""

_WIKI_LINK = re.compile(r"\[\[[^\[\]]+\]\]")
_UNMARKED = re.compile(r"\[\[([^\[\]|]+)(?:\|([^\[\]]*))?\]\]|(https?://[^\s<>]*[^\s<>.,;:)])")
"""A wiki link or a bare URL, neither of which CommonMark knows."""


@dataclass(frozen=True)
class Mention:
    """A link in the text."""

    target: str
    label: str

    @property
    def is_web(self) -> bool:
        return "://" in self.target


@dataclass(frozen=True, kw_only=True)
class Block:
    """A heading, a list item or a line of a paragraph."""

    line: int
    level: int
    """A heading's depth, and 0 for anything else."""
    parent: int
    """The line of the list item that it is nested in, or 0."""
    mentions: tuple[Mention, ...]
    gaps: tuple[str, ...]
    """The words before each mention, and after the last."""

    @property
    def text(self) -> str:
        labels = [mention.label or mention.target for mention in self.mentions]
        return "".join(map(str.__add__, self.gaps, [*labels, ""])).strip()


def aliases(text: str) -> list[str]:
    """The other names that a note gives itself, in front matter or in Logseq's properties."""
    front = _FRONT_MATTER.match(text)
    head = front[0] if front else text.lstrip().partition("\n\n")[0]
    values = (_YAML_ALIASES if front else _LOGSEQ_ALIASES).findall(head)
    names = (name.strip(" \t-[]\"'") for value in values for name in re.split("[,\n]", value))
    return [name for name in names if name]


def blocks(text: str) -> Iterator[Block]:
    level, items = 0, list[int]()
    if front := _FRONT_MATTER.match(text):
        # A note's properties may link to others. They go last, so that its title stays first.
        text = f"{text[front.end() :]}\n\n{' '.join(_WIKI_LINK.findall(front[0]))}"
    for token in _MARKDOWN.parse(_BOOKKEEPING.sub("", text)):
        line = token.map[0] + 1 if token.map else 0
        if token.type in ("heading_open", "heading_close"):
            level = int(token.tag[1]) if token.nesting > 0 else 0
        elif token.type == "list_item_open":
            items.append(line)
        elif token.type == "list_item_close":
            items.pop()
        elif token.children:
            parent = items[-2] if len(items) > 1 else 0
            # An item or a heading may be wrapped, but a paragraph often has one link a line.
            for offset, inline in enumerate(_lines(token.children, whole=bool(items or level))):
                mentions, gaps = _mentions(inline)
                yield Block(
                    line=line + offset, level=level, parent=parent, mentions=mentions, gaps=gaps
                )


def _lines(tokens: Sequence[Token], *, whole: bool) -> list[list[Token]]:
    lines: list[list[Token]] = [[]]
    in_link = False
    for token in tokens:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if not token.type.endswith("break"):
            lines[-1].append(token)
        elif whole or in_link:
            lines[-1].append(token.copy(type="text", content=" "))
        else:
            lines.append([])
    return lines


def _mentions(tokens: Sequence[Token]) -> tuple[tuple[Mention, ...], tuple[str, ...]]:
    mentions: list[Mention] = []
    gaps: list[str] = []
    words = target = ""

    def flush() -> None:
        pieces = _UNMARKED.split(words)
        gaps.extend(pieces[::4])
        for name, label, url in zip(pieces[1::4], pieces[2::4], pieces[3::4], strict=True):
            mentions.append(Mention(url or name.strip(), label or ""))

    for token in tokens:
        if token.type == "link_open":
            flush()
            words, target = "", str(token.attrs["href"])
        elif token.type == "link_close":
            mentions.append(Mention(target, words))
            words = ""
        elif token.type == "text":
            words += token.content
        elif token.type == "code_inline":
            words += token.content.replace("[[", "[ [")  # A nested list in code links nothing.
    flush()
    return tuple(mentions), tuple(gaps)
