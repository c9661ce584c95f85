"""Builds a page as a tree. Text is escaped when the tree is written, so none can be missed."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias
from xml.etree.ElementTree import Element

Child: TypeAlias = Element | str | None


def tag(name: str, /, *children: Child, **attributes: object) -> Element:
    """`name` may carry classes, as in "p.note". An attribute's underscores become hyphens."""
    name, *classes = name.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    element.attrib |= {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def table(header: Sequence[str], rows: Iterable[Iterable[Child]], labels: int) -> Element:
    """A table whose first `labels` columns are words and whose others are figures.

    Each cell carries its column's name, which a narrow screen shows in place of the header.
    """

    def row(cell: str, values: Iterable[Child]) -> Element:
        cells = (
            tag(cell if i < labels else f"{cell}.figure", value, data_label=header[i])
            for i, value in enumerate(values)
        )
        return tag("tr", *cells)

    body = tag("tbody", *(row("td", values) for values in rows))
    return tag("table", tag("thead", row("th", header)), body)
