"""Times the pages of one long document: making them, and opening and editing in Chromium."""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, CDPSession

import prodrop
from benchmarks.page_browser import CHROMIUM, headless_chromium
from benchmarks.scoring_damage import damaged
from schemas.document import Document
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.languages import DEFAULT_LANGUAGE
from transforms.languages.turkish.suffixes import find_suffix
from transforms.pages.comparison import comparison_page
from transforms.pages.corpus import document_page
from transforms.scoring.scores import score_documents

CORPUS = Path(__file__).parents[1] / "corpus" / "train"
# Milliseconds since the navigation began, once the next frame is painted.
_PAINTED = """() => new Promise((done) => (
    requestAnimationFrame(() => setTimeout(() => done(performance.now())))
))"""
# Each edit: the keys that lead up to it, and the key that makes it. They are made in this order.
_EDITS = {
    "move a mention": ("m ArrowDown", "Enter"),
    "divide the longest entity": ("", "d"),
    "open the list of entities": ("", "j"),
    "join it to another": ("", "Enter"),
    "undo": ("", "u"),
    "remove a mention": ("", "Delete"),
    "add a mention": ("Shift+ArrowRight Shift+ArrowUp m", "Enter"),
    "resize it": ("", "Shift+ArrowUp"),
    "add a zero": ("w z ArrowDown Enter", "Enter"),
}


def long_document(words: int) -> Document:
    """The training corpus's texts run together, with their labels."""
    document = Document("long")
    for text in prodrop.read(CORPUS, "inline"):
        if document.word_count < words:
            shift = len(document.sentences)
            document.sentences += text.sentences
            document.mentions += (
                replace(each, entity=f"{each.entity}{shift}", sentence=each.sentence + shift)
                for each in text.mentions
            )
    analyze_documents([document], Counter(), analyzer="builtin", language=DEFAULT_LANGUAGE)
    detect_markers(document)
    return document


def _cpu_seconds(session: CDPSession) -> float:
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(each["value"] for each in metrics if each["name"] == "ThreadTime")


def edited(browser: Browser, path: Path) -> dict[str, tuple[float, float]]:
    """Each edit's seconds from its key to the next painted frame, and the main thread's CPU."""
    times = {}
    with browser.new_page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.set_default_timeout(0)
        page.goto(path.as_uri())
        page.locator("#chains button").first.click()
        for key in ("e", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
        for name, (leading, key) in _EDITS.items():
            for each in leading.split():
                page.keyboard.press(each)
            shown = page.inner_text(".card")
            start, cpu = page.evaluate(_PAINTED), _cpu_seconds(session)
            page.keyboard.press(key)
            times[name] = ((page.evaluate(_PAINTED) - start) / 1000, _cpu_seconds(session) - cpu)
            if page.inner_text(".card") == shown or "already" in page.inner_text("#message"):
                raise SystemExit(f"the keys to {name} made no edit")
            if name == "move a mention":  # Back to the longest entity, for the next edit.
                page.keyboard.press("u")
    return times


def opened(browser: Browser, path: Path) -> tuple[float, float, float]:
    """Seconds until the page is ready, its main thread's CPU seconds, and seconds to choose."""
    with browser.new_page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.set_default_timeout(0)
        page.goto(path.as_uri())
        ready = page.evaluate(_PAINTED)
        cpu = _cpu_seconds(session)
        before = page.evaluate(_PAINTED)
        page.keyboard.press("ArrowRight")
        chosen = page.evaluate(_PAINTED)
        if not page.locator("#text .chosen").count():
            raise SystemExit(f"{path}: no mention could be chosen")
        return ready / 1000, cpu, (chosen - before) / 1000


def row(browser: Browser, path: Path, make: Callable[[], str], runs: int) -> str:
    find_suffix.cache_clear()
    start = time.process_time()
    size = path.write_bytes(make().encode())
    making = time.process_time() - start
    timings = [opened(browser, path) for _ in range(runs)]
    ready, cpu, choice = map(median, zip(*timings, strict=True))
    return (
        f"{size / 1e6:.1f} MB | {making:.2f} s | {ready:.2f} s ({cpu:.2f} s CPU) | {choice:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=5, help="the median run is shown")
    arguments = parser.parse_args()
    if not CHROMIUM:
        parser.error("there is no chromium on PATH")
    key = long_document(arguments.words)
    scores = score_documents([key], [damaged(random.Random(0), key, 0.15)])
    pages = {
        "`--to html`": lambda: document_page(key, "index.html"),
        "`score --html`": lambda: comparison_page(scores, "key", "response"),
    }
    print(f"{key.word_count:,} words, {len(key.mentions):,} mentions\n")
    print("| page | size | made in (CPU) | ready in | a mention chosen in |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, headless_chromium() as browser:
        for name, make in pages.items():
            cells = row(browser, Path(folder, "page.html"), make, arguments.runs)
            print(f"| {name} | {cells} |", flush=True)
        path = Path(folder, "edited.html")
        path.write_bytes(document_page(key, "index.html").encode())
        runs = [edited(browser, path) for _ in range(arguments.runs)]
        print("\n| edit | shown in |\n|---|---|")
        for name in _EDITS:
            wall, cpu = map(median, zip(*(run[name] for run in runs), strict=True))
            print(f"| {name} | {wall:.3f} s ({cpu:.3f} s CPU) |")


if __name__ == "__main__":
    main()
