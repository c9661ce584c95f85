"""The manual's examples run, its links lead somewhere, and its generated table is current."""

import doctest
import importlib
import re
import sys
import types
from pathlib import Path

import pytest

from scripts import proxy_docs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
DOCTESTED = [
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(ROOT.glob("src/**/*.py"))
    if re.search(r"^\s*>>> ", path.read_text(encoding="utf-8"), re.M)
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@every_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    for kind, code in re.findall(r"(?ms)^```python( no-run)?\n(.*?)^```", page.read_text("utf-8")):
        if not kind:
            exec(compile(code, page.name, "exec"), vars(module))


@every_page
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("module", DOCTESTED)
def test_the_docstrings_examples_run(module):
    assert doctest.testmod(importlib.import_module(module)).failed == 0


def test_the_table_of_proxies_is_current():
    page = proxy_docs.PAGE.read_text(encoding="utf-8")
    assert proxy_docs.render(page) == page
