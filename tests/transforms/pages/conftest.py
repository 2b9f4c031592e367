import pytest
from browsing import STORY

import prodrop
from benchmarks.page_browser import CHROMIUM, headless_chromium


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with headless_chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file, or a page's text. Any message, dialog or outside request fails the test."""
    faults = []
    inside = tmp_path.as_uri()

    def note_request(request):
        if not (request.is_navigation_request() and request.url.startswith((inside, "blob:"))):
            faults.append(request.url)

    def visit(target, fragment=""):
        if isinstance(target, str):
            (path := tmp_path / "page.html").write_text(target, encoding="utf-8")
            target = path
        page.goto(target.as_uri() + fragment)
        return page

    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("request", note_request)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        yield visit
    assert not faults


@pytest.fixture
def inline(tmp_path):
    """Reads a document in the notation of the training corpus."""

    def inline(text, name="masal"):
        (path := tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
        return prodrop.read(path, "inline")[0]

    return inline


@pytest.fixture
def story(inline):
    return inline(STORY)
