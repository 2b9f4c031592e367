from browsing import TANGRAM
from reports import labelled, report_on

import prodrop
from transforms.report.page import report_page

MARKUP = "<img src=x onerror=alert(1)>"


def test_plots_are_drawn_to_scale_and_disagreements_are_listed(visit):
    report = report_on(*prodrop.read(TANGRAM))
    page = visit(report_page(report, "tangram"))
    assert page.locator("svg.plot").count() == 5
    bars = page.locator("#markers svg.plot rect").all()
    heights = [bar.bounding_box()["height"] for bar in bars]
    counts = [count for count in report["dropped_by_tag"].values() if count]
    assert [round(height / max(heights) * max(counts)) for height in heights] == counts
    assert page.locator("#agreement li:visible").count() == len(report["disagreements"]) > 0
    page.get_by_text("Each document").first.click()
    assert page.locator("#size details tbody th").inner_text() == "tangram"


def test_markup_stays_text(visit):
    document = labelled("Geldim/VERB/root/A1sg{A3sg:a}")
    document.id = document.file = document.sentences[0].forms[0] = MARKUP
    document.layer, document.other_layers = MARKUP, {"b": []}
    page = visit(report_page(report_on(document), MARKUP))
    assert page.locator("img").count() == 0
    for selector in ("h1", "#checks mark", "#checks code", "#agreement caption"):
        assert MARKUP in page.locator(selector).first.inner_text()


def test_a_corpus_without_mentions_says_so(visit):
    page = visit(report_page(report_on(labelled("Geldi/VERB/root")), "masal"))
    assert "has no mentions" in page.locator("#size").inner_text()
    assert page.locator("svg.plot").count() == 0
