"""The audit as one HTML page that needs no script, font or network."""

from importlib.resources import files
from xml.etree.ElementTree import tostring

from sail_core.audit.log import Log
from sail_core.audit.page.evidence import evidence
from sail_core.audit.page.markup import tag
from sail_core.audit.page.overview import overview
from sail_core.audit.report import Audit
from sail_core.audit.telling.phrases import TITLE

__all__ = ["to_html"]

_NOTHING_RUNS = "default-src 'none'; style-src 'unsafe-inline'"


def to_html(audit: Audit, log: Log) -> str:
    """The page. It quotes example turns and the digest from the log, without naming anyone."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_NOTHING_RUNS),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{'Alarm: ' * audit.alarm}{TITLE}"),
        tag("style", (files(__package__) / "style.css").read_text(encoding="utf-8")),
    )
    page = tag("html", head, tag("body", *overview(audit, log), *evidence(audit)), lang="en")
    text = tostring(page, encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{text}\n".encode(errors="replace").decode()
