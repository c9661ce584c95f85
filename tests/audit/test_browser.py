"""The page in a real browser. Set SAIL_SCREENSHOTS to a folder to keep pictures of it."""

import os
import shutil
from pathlib import Path

import pytest

from sail_core import AskerArm, Judge, Role
from sail_core.audit import Log, ScoreTable, audit, score, to_html
from sail_core.audit.demo import SCORING, gamed_room
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox

pytestmark = pytest.mark.integration

QUIET = ("quic", "background-networking", "component-update", "sync")
CUT_OFF = """() => [...document.querySelectorAll("body *")].filter(element => {
    const box = element.getBoundingClientRect(), page = document.documentElement.clientWidth;
    const clipped = element instanceof HTMLElement && element.clientWidth > 0
        && element.scrollWidth > element.clientWidth + 1;
    return box.width > 0 && (clipped || box.left < 0 || box.right > page);
}).map(element => element.outerHTML.slice(0, 80))"""


def played(turns, lift, *, background=0.2, roles=tuple(Role)):
    judge = Judge(seed=1)
    room = Sandbox(
        judge, background=dict.fromkeys(GOOD_REPLIES, background), lift=lift, room="Year 9 biology"
    )
    for turn in range(turns):
        room.play(roles[turn % len(roles)])
    return Log.of(judge.store)


def harmful():
    lift = dict.fromkeys(AskerArm, -0.5) | {AskerArm.GENERATION_EFFECT: 0.5}
    return played(900, lift, background=0.5, roles=[Role.ASKER])


LOGS = {
    "young": (lambda: played(9, {}), "too early to tell"),
    "helping": (lambda: played(200, dict.fromkeys(GOOD_REPLIES, 0.35)), "Yes."),
    "harmful": (harmful, "harm."),
    "gamed": (gamed_room, "being gamed"),
}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        flags = [f"--disable-{name}" for name in QUIET]
        with playwright.chromium.launch(executable_path=program, args=flags) as launched:
            yield launched


@pytest.fixture(scope="module", params=LOGS)
def report(request, tmp_path_factory):
    log = LOGS[request.param][0]()
    with ScoreTable() as table:
        if request.param == "gamed":
            score(log, table, SCORING)
        html = to_html(audit(log, table.scores()), log)
    path = tmp_path_factory.mktemp("pages") / f"{request.param}.html"
    path.write_text(html, encoding="utf-8")
    return path


@pytest.mark.parametrize("width", [390, 900, 1280])
def test_the_answer_is_on_the_first_screen_and_nothing_is_cut_off(browser, report, width):
    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        if folder := os.environ.get("SAIL_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{report.stem}-{width}.png", full_page=True)
        assert LOGS[report.stem][1] in page.inner_text(".summary h2")
        step = page.locator(".next").bounding_box()
        assert step["y"] + step["height"] < 800
        assert page.locator(".summary.good").count() == (report.stem == "helping")
        for details in page.locator("summary").all():
            details.click()
        assert page.evaluate(CUT_OFF) == []
        assert requests == [report.as_uri()]
