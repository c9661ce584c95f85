"""From Markdown to sections, each with a tree of the lines that stand under it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# Teachers indent their bullets as they please, so an indent must not make a block of code.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["code", "inline"])
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\n((?:[\w-]+ *[:=].*\n)(?:.*\n)*?)(?:\1|\.\.\.) *$", re.M
)
_FIELD = re.compile(r"^(title|date|start) *[:=] *[\"']?(.+?)[\"']? *$", re.M | re.I)
_TYPED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣●○·–—][ \t]*|-(?=[A-Z][a-z])|\(?[a-z]\) )", re.M)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[A-Z][a-z])", re.M)
_DISPLAY_MATHS = re.compile(r"\$\$(.+?)\$\$|\\\[(.+?)\\\]", re.S)
_ENDED = re.compile(r"[.!?][\"”’)*_]*$")
_LABELLED = re.compile(r"\*\*|[A-Z`][^:=.]{0,40}(?::| =| [-–—]) ")
_WRAPPED = 55
"""A shorter line was ended by its writer, and not by the margin."""


class Kind(Enum):
    BULLET = auto()
    PROSE = auto()
    CODE = auto()
    ROW = auto()


@dataclass
class Entry:
    """A bullet, a line of prose, a block of code or a table's row. Its text is still Markdown."""

    kind: Kind
    line: int
    text: str
    children: list["Entry"] = field(default_factory=list)
    cells: Sequence[tuple[str, str]] = ()
    """Each cell of a row, after its column's heading."""

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class Section:
    """A heading and what stands directly under it. Level 0 is the top of the file."""

    level: int
    line: int
    title: str
    entries: list[Entry] = field(default_factory=list)


def outline(markdown: str, name: str = "") -> list[Section]:
    """The sections in order. The first is titled by the front matter, or else by `name`."""
    markdown = "\n".join(markdown.removeprefix("\ufeff").replace("\xa0", " ").splitlines()) + "\n"
    top = Section(level=0, line=1, title=name)
    if front := _FRONT_MATTER.match(markdown):
        fields = {key.lower(): value for key, value in _FIELD.findall(front[2])}
        top.title = fields.get("title", name)
        if day := fields.get("start") or fields.get("date"):
            top.title += f" ({re.sub(r'[T ][0-9]+:.*', '', day)})"
        markdown = "\n" * front[0].count("\n") + markdown[front.end() :]
    markdown = _TIGHT_HEADING.sub(r"\1 ", _TYPED_BULLET.sub(r"\1- ", markdown))
    sections = [top]
    for node in SyntaxTreeNode(_BLOCKS.parse(markdown)).children:
        if node.type == "heading":
            sections.append(Section(int(node.tag[1]), _line(node), node.children[0].content))
        else:
            _add(sections[-1].entries, node)
    return sections


def _add(entries: list[Entry], node: SyntaxTreeNode) -> None:
    """Add a block to the entries, or to the last of them if that introduces it."""
    last = entries[-1] if entries else None
    introduced = last.children if last and _introduces(last) else entries
    match node.type:
        case "paragraph" | "heading":
            text = node.children[0].content
            if maths := _DISPLAY_MATHS.fullmatch(text):
                introduced.append(Entry(Kind.CODE, _line(node), (maths[1] or maths[2]).strip()))
            else:
                entries.extend(_lines(text, _line(node)))
        case "bullet_list" | "ordered_list":
            for item in node.children:
                introduced.extend(_bullet(item))
        case "blockquote":
            for child in node.children:
                _add(entries, child)
        case "fence" if node.content.strip():
            introduced.append(Entry(Kind.CODE, _line(node) + 1, node.content.strip()))
        case "table":
            head, *rows = (row for part in node.children for row in part.children)
            for row in rows:
                cells = list(zip(_cells(head), _cells(row), strict=True))
                entries.append(Entry(Kind.ROW, _line(row), " | ".join(_cells(row)), cells=cells))


def _introduces(entry: Entry) -> bool:
    """Whether a line such as "Causes:" or "**Causes**" heads the list or formula after it."""
    heads = entry.text.rstrip("*_ ").endswith(":") or not _ENDED.search(entry.text)
    return entry.kind is Kind.PROSE and heads and not entry.children


def _bullet(item: SyntaxTreeNode) -> list[Entry]:
    entries: list[Entry] = []
    for block in item.children:
        _add(entries, block)
    if not entries or entries[0].kind is not Kind.PROSE:
        return entries
    first, *rest = entries
    return [Entry(Kind.BULLET, first.line, first.text, [*first.children, *rest])]


def _lines(paragraph: str, start: int) -> list[Entry]:
    """A paragraph's lines, with those that were only wrapped joined up again."""
    entries: list[Entry] = []
    before = ""
    for number, line in enumerate(map(str.strip, paragraph.split("\n")), start):
        wrapped = len(before) >= _WRAPPED and not (_ENDED.search(before) or _LABELLED.match(line))
        runs_on = line[:1].islower() and not (_ENDED.search(before) or re.search("[:=]", line))
        if entries and line.startswith(": "):
            entries[-1].text += line
        elif entries and (wrapped or runs_on or before.endswith(":") or line.startswith("A: ")):
            entries[-1].text += f" {line}"
        else:
            entries.append(Entry(Kind.PROSE, number, line))
        before = line
    return entries


def _cells(row: SyntaxTreeNode) -> list[str]:
    return [cell.children[0].content for cell in row.children]


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1
