"""Reads a course from Markdown notes."""

import os
import re
from pathlib import Path

from sail_core.adapters.files import read_text
from sail_core.chat.course import Course, Fact, Topic

_POINT = re.compile(r"\s*[-*] (.+?)(:| is| are) (.+)")


def read_course(path: str | os.PathLike[str]) -> Course:
    """The course in a Markdown file, or in a folder of them."""
    source = Path(path).expanduser()
    files = sorted(source.rglob("*.md")) if source.is_dir() else [source]
    return parse_course("\n".join(map(read_text, files)))


def parse_course(markdown: str) -> Course:
    """The course in some Markdown text."""
    topics: list[Topic] = []
    facts = []
    for line in markdown.splitlines():
        if line.startswith("#"):
            topics.append(Topic(name=line.strip("# ")))
        elif found := _POINT.fullmatch(line):
            topic = topics[-1].name if topics else None
            verb = found[2].strip(": ") or "is"
            facts.append(Fact(subject=found[1], predicate=verb, object=found[3], topic=topic))
    return Course(facts=tuple(facts), topics=tuple(topics))
