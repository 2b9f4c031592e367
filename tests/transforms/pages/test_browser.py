import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from browsing import MARKUP, STORY, TANGRAM, card, chosen, letters, press, shown
from playwright.sync_api import expect
from reports import report_on

import prodrop
from benchmarks.scoring_damage import as_text
from pipelines import convert, score
from schemas.document import Document, Marker
from schemas.sentence import Sentence
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.pages.comparison import comparison_page
from transforms.pages.corpus import document_page, index_entry, index_page
from transforms.report.page import report_page
from transforms.scoring.scores import score_documents

# It misses the object, adds `Hemen`, and gives `açtı` to the mother.
RESPONSE = STORY.replace("Hemen açtı{Obj defter}{A3sg elif}", "[Hemen](defter) açtı{A3sg anne}")


@pytest.fixture
def page(visit, story):
    return visit(document_page(story, "index.html"))


def test_the_text_reads_as_text(page):
    assert page.locator("#text p").all_inner_texts() == [
        "Elif annesinin defterini buldu. Hemen açtı.",
        "Annesi bahçeden seslendi.",
    ]
    assert page.locator("#text .suffix").all_inner_texts() == ["si", "i", "si"]


def test_choosing_a_suffix_lights_its_chain_and_describes_it(visit, story):
    possessor = [each for each in story.mentions if each.tag == "P3sg"][-1]
    possessor.predicted, possessor.confidence = True, 0.875
    page = visit(document_page(story, "index.html"))
    page.locator("#text .suffix").last.click()
    assert chosen(page) == "Annesi{P3sg}"
    assert card(page) == {
        "Tag": "P3sg: possessive, 3rd person singular",
        "Role": "possessor",
        "Link": "predicted, confidence 0.88",
        "Antecedent": "açtı{A3sg}",
        "Chain": "1 Elif",
        "Place": "sentence 3",
    }
    assert letters(page, ".lit") == "Elifsisi"
    assert page.locator("#text .lit[role]").count() == 5
    page.get_by_role("link", name="açtı{A3sg}").click()
    assert card(page)["Antecedent"] == "buldu{A3sg}"


def test_clicking_again_moves_outwards_and_then_clears(page):
    names = []
    for _ in range(4):
        page.locator("#text .suffix").first.click()
        names.append(chosen(page))
    assert names == ["annesinin{P3sg}", "annesinin", "annesinin defterini", ""]


def test_choosing_a_chain_from_the_list(page):
    page.locator("#chains button", has_text="annesinin defterini").click()
    assert letters(page, ".lit") == "annesinin defterini"
    page.get_by_role("button", name="Next").click()
    assert chosen(page) == "açtı{Obj}"
    assert letters(page, ".antecedent") == "annesinin defterini"


def test_the_keyboard_alone(page):
    stops = page.locator("header a, #filters input:visible, #bar button:visible").count()
    assert press(page, *["Tab"] * (stops + 1), "Enter") == "Elif"
    assert press(page, "ArrowDown", "ArrowDown") == "buldu{A3sg}"
    assert page.locator(":focus").get_attribute("aria-label") == "buldu{A3sg}, chain 1"
    assert press(page, "ArrowRight") == "açtı{Obj}"
    assert press(page, "a") == "annesinin defterini"
    assert press(page, "ArrowUp") == "annesinin defterini"
    assert press(page, "ArrowLeft") == "defterini{P3sg}"
    assert press(page, "Escape") == ""
    assert not page.locator("#text .lit").count()
    assert press(page, "Tab", "Space") == "Elif"  # The longest chain is the next stop.


def test_nothing_rests_on_colour_alone(page):
    press(page, "ArrowRight", "ArrowDown")

    def style(selector, name):
        element = page.locator(f"#text {selector}").first
        return element.evaluate("(each, name) => getComputedStyle(each)[name]", name)

    assert style("span:not(.lit, .sentence)", "borderTopStyle") == "none"
    assert style(".lit:not(.chosen, .antecedent)", "borderTopStyle") == "solid"
    assert style(".antecedent", "borderTopStyle") == "dashed"
    assert style(".suffix:not(.chosen)", "textDecorationLine") == "underline"


def test_filtering_hides_marks_and_the_arrows_pass_them_by(page):
    page.get_by_label("singletons").uncheck()
    assert "4" not in shown(page)
    for name in ("overt", "dropped possessor"):
        page.get_by_label(name).uncheck()
    assert shown(page) == "1 2 1 3"
    assert press(page, "ArrowRight") == "buldu{A3sg}"
    assert shown(page) == "1 1 1 2 1 1 3"  # A lit chain is whole.


def test_a_link_leads_to_a_mention(visit, story):
    assert chosen(visit(document_page(story, "index.html"), "#m2")) == "annesinin defterini"


def test_without_mentions_the_markers_show(visit):
    document = Document("ham", [Sentence.from_forms(["Evimdeyim"])])
    document.markers = [Marker(0, 1, tag, "dropped", False, 1) for tag in ("P1sg", "A1sg")]
    page = visit(document_page(document, "index.html"))
    assert page.locator("#text .suffix").all_inner_texts() == ["im", "yim"]
    assert "no mentions" in page.inner_text("#chains")
    assert press(page, "ArrowRight") == "Evimdeyim{P1sg}"
    assert card(page)["Status"] == "its pronoun is dropped"


def test_markup_stays_text_on_every_page(visit, story):
    story.id = story.source = story.layer = story.sentences[0].forms[0] = MARKUP
    story.sentences[0].set_comment("speaker", MARKUP)
    story.sentences[0].set_comment("text", MARKUP)
    for mention in story.chains["elif"]:
        mention.entity = mention.role = mention.attributes["etype"] = MARKUP
    scores = score_documents([story], [story])
    scores.warnings.append(MARKUP)
    for text in (document_page(story, "index.html"), comparison_page(scores, MARKUP, MARKUP)):
        page = visit(text)
        page.evaluate("location.hash = '#m1'")
        page.wait_for_selector("#details h2")
        assert page.locator(".speaker").first.text_content() == MARKUP
        assert page.locator("#text p").first.text_content().startswith(MARKUP)
        assert card(page)["Role"] == card(page)["Type"] == MARKUP
        assert MARKUP in page.inner_text("header")
        assert not page.locator("img").count()
    page = visit(index_page([index_entry(story, "javascript:alert(1)//1.html")]))
    assert page.locator("td a").inner_text() == MARKUP
    assert page.locator("td a").evaluate("(link) => link.protocol") == "file:"
    assert not page.locator("img").count()


def test_convert_writes_pages_that_the_index_leads_to(visit, story, tmp_path):
    source = tmp_path / "in" / "alt klasör" / "a #1 %20.conllu"
    source.parent.mkdir(parents=True)
    prodrop.write([replace(story, id=name) for name in ("../../dışarı", "Işık")], source)
    output = tmp_path / "out"
    flags = ["--input", tmp_path / "in", "--output", output, "--to", "html", "--analyzer", "none"]
    assert convert.main(list(map(str, flags))) == 0
    assert all(path.is_relative_to(output / "html") for path in tmp_path.rglob("*.html"))
    page = visit(output / "html" / "index.html")
    assert page.inner_text("h1") == "2 documents"
    page.get_by_role("link", name="../../dışarı").click()
    assert page.inner_text("#text p").startswith("Elif annesinin")
    page.get_by_role("link", name="All documents").click()
    page.get_by_role("searchbox").fill("isik")
    assert page.locator("td a").all_inner_texts() == ["Işık"]


def test_a_large_index_is_sorted_whole_and_shown_in_steps(visit, story):
    entry = json.loads(json.dumps(index_entry(story, "a.html")))
    rows = [entry | {"id": f"d{n}", "number": n, "words": n * 3} for n in range(600)]
    page = visit(index_page(rows[::-1]))
    assert page.locator("td a").first.inner_text() == "d0"
    assert page.locator("tbody tr:visible").count() == 500
    page.get_by_role("button", name="Words").click()
    assert page.locator("td a").first.inner_text() == "d599"
    page.get_by_role("button", name="Show more").click()
    assert page.locator("tbody tr:visible").count() == 600


@pytest.fixture
def compared(visit, inline, tmp_path):
    for name, text, notation in (("key", STORY, "corefud"), ("response", RESPONSE, "itcc")):
        documents = [inline(text, "bir"), inline("[Ben](a) geldim{A1sg a}.", "iki")]
        (tmp_path / name).write_text(as_text(documents, notation), encoding="utf-8")
    paths = [str(tmp_path / name) for name in ("key", "response", "page.html")]
    assert score.main([*paths[:2], "--html", paths[2]]) == 0
    return visit(tmp_path / "page.html")


def test_the_comparison_counts_and_shows_each_error(compared):
    rows = [
        re.sub(r"\s+", " ", row).strip()
        for row in compared.locator("#by-kind tr").all_inner_texts()
    ]
    assert rows == [
        "overt 0 1 0 0 5",
        "dropped subject 0 0 1 0 3",
        "dropped possessor 0 0 0 0 3",
        "dropped object 1 0 0 0 0",
    ]
    errors = [(press(compared, "ArrowRight"), card(compared)["Verdict"]) for _ in range(3)]
    assert errors == [
        ("açtı{Obj}", "missed: only the key has this mention"),
        ("açtı{A3sg}", "wrongly linked: to another entity"),
        ("Hemen", "extra: only the response has this mention"),
    ]


def test_a_wrong_link_lights_both_chains_and_names_both_antecedents(compared):
    compared.locator("#text .wrong").last.click()
    facts = card(compared)
    assert (facts["Key’s chain"], facts["Response’s chain"]) == ("1 Elif", "3 annesinin")
    assert facts["Key’s antecedent"] == "buldu{A3sg}"
    assert facts["Response’s antecedent"] == "defterini{P3sg}"
    assert letters(compared, "p:nth-of-type(1) .lit") == "Elifsisi"
    assert letters(compared, "p:nth-of-type(2) .lit") == "annesininiAnnesi"


def test_the_comparison_filters_by_kind_and_verdict(compared):
    assert shown(compared) == "2 1 2 3"
    compared.get_by_label("dropped subject").uncheck()
    assert shown(compared) == "2 2"
    compared.get_by_label("extra").uncheck()
    assert shown(compared) == "2"
    compared.get_by_label("only sentences").check()
    assert compared.locator("#text p:visible").all_inner_texts() == ["Hemen açtı."] * 2


def test_the_comparison_opens_another_document(compared):
    compared.get_by_role("link", name="iki").click()
    compared.wait_for_selector("#text >> text=geldi")
    compared.get_by_label("correct").check()
    assert shown(compared) == "1 1 1 1"
    compared.get_by_role("combobox", name="Document").select_option("d1")
    assert compared.inner_text("#text p").startswith("Elif")


def test_a_chain_is_followed_into_text_that_is_not_laid_out_yet(visit, inline):
    filler = "Yağmur sabaha kadar hiç durmadan yağdı.\n" * 1500
    page = visit(
        document_page(inline(f"[Elif](e) uyudu.\n{filler}Uyandı{{A3sg e}}."), "index.html")
    )
    assert press(page, "ArrowRight", "ArrowDown") == "Uyandı{A3sg}"
    expect(page.locator("#text .chosen")).to_be_in_viewport(timeout=30_000)
    expect(page.locator("#details")).to_be_in_viewport()
    assert press(page, "ArrowUp") == "Elif"
    expect(page.locator("#text .chosen").last).to_be_in_viewport(timeout=30_000)


def test_the_address_follows_the_choice(compared):
    page = compared
    press(page, "ArrowRight")
    name, address = chosen(page), page.url
    assert re.search(r"#d1-m\d+$", address)
    page.reload()
    assert chosen(page) == name
    press(page, "Escape")
    assert page.url.endswith("#d1")


def test_buttons_and_arrows_step_through_the_errors_of_one_document(compared):
    forward = compared.get_by_role("button", name="Next error")
    for _ in range(3):
        forward.click()
    assert (chosen(compared), compared.inner_text("#progress")[:6]) == ("Hemen", "3 of 3")
    expect(forward).to_be_disabled()
    compared.get_by_role("button", name="Previous error").click()
    assert chosen(compared) == "açtı{A3sg}"
    compared.focus("#documents")
    assert press(compared, "ArrowRight", "ArrowRight") == "Hemen"
    assert compared.input_value("#documents") == "d1"


def test_a_long_antecedent_starts_on_the_line_of_its_name(visit, inline):
    long = "dedesinden kalma çok eski ve kapağı paslanmış gümüş bir köstekli saat"
    page = visit(document_page(inline(f"[{long}](s) durdu.\nKurdum{{Obj s}}."), ""), "#m2")
    name = page.locator("dt", has_text="Antecedent").bounding_box()
    link = page.locator("dd a", has_text="dedesinden").bounding_box()
    assert link["height"] > 1.5 * name["height"]
    assert abs(link["y"] - name["y"]) < 4


def test_turns_have_numbers(visit):
    [dialog] = prodrop.read(TANGRAM)
    page = visit(document_page(dialog, ""))
    numbers = page.locator(".turn-number").all_text_contents()
    assert numbers == [str(turn) for turn in range(1, len(dialog.turns) + 1)]
    page.locator(".turn").nth(1).locator("[role]").first.click()
    assert card(page)["Place"] == "turn 2, sentence 4"


@pytest.mark.parametrize("order", [1, -1])
def test_anchors_stay_anchors_beside_a_format_that_has_none(visit, tmp_path, order):
    prodrop.write(dialog := prodrop.read(TANGRAM), tmp_path / "t.itcc", "itcc")
    scores = score_documents(*(dialog, prodrop.read(tmp_path / "t.itcc"))[::order])
    page = visit(comparison_page(scores, "key", "response"), "#d1-m1")
    margins = page.locator(".block:not(.sides) .margin").all_inner_texts()
    assert margins[:2] == ["anchors", "1 presenter"]
    assert card(page)["Tag"] == "anchor"
    assert page.locator("#by-kind th", has_text="anchor").count() == 1


def test_a_guessed_tag_is_called_a_guess(visit, inline):
    document = inline("[Ben](a) geldim{Pro a}.\nGittim{A1sg a}.")
    analyze_documents([document], Counter(), analyzer="builtin", language="tr")
    detect_markers(document)
    page = visit(document_page(document, ""), "#m2")
    assert card(page)["Tag"] == "A1sg: agreement, 1st person singular (the analyser’s guess)"
    assert card(page)["Link"] == "as in the file"
    press(page, "ArrowDown")
    assert card(page)["Tag"] == "A1sg: agreement, 1st person singular"


def test_zeros_of_unknown_kind_are_filtered_by_the_kind_that_the_scorer_took(visit, inline):
    key = inline("[Ben](a) geldim{Pro a}.\nKitabım{Pro a} kayboldu.")
    response = inline("[Ben](a) geldim{A1sg a}.\nKitabım kayboldu.")
    page = visit(comparison_page(score_documents([key], [response]), "key", "response"))
    assert "from the response for 1" in page.inner_text("header")
    kinds = page.locator("label:has([name=kind]):visible").all_inner_texts()
    assert list(map(str.strip, kinds)) == ["overt 0", "dropped subject 0", "dropped possessor 1"]
    press(page, "ArrowRight")
    assert card(page)["Counted as"] == "dropped possessor 1sg (the analyser’s guess)"
    press(page, "ArrowUp")
    assert card(page)["Counted as"] == "dropped subject 1sg (from the response)"


def test_raw_text_keeps_its_paragraphs(visit, tmp_path):
    (tmp_path / "a.txt").write_text("Geldim. Gördüm.\n\nYendim.", "utf-8")
    documents = prodrop.read(tmp_path / "a.txt")
    analyze_documents(documents, Counter(), analyzer="builtin", language="tr")
    page = visit(document_page(documents[0], ""))
    assert page.locator("#text p").all_inner_texts() == ["Geldim. Gördüm.", "Yendim."]


def test_on_a_phone_every_control_has_a_name_and_room_for_a_finger(visit, story):
    [dialog] = prodrop.read(TANGRAM)
    pages = (
        (document_page(story, "index.html"), ["e", "ArrowRight"]),
        (document_page(story, "index.html"), ["e", "ArrowRight", "m"]),
        (comparison_page(score_documents([story], [story]), "key", "response"), []),
        (index_page([index_entry(story, "a.html")]), []),
        (report_page(report_on(dialog), "tangram"), []),
    )
    for text, keys in pages:
        page = visit(text)
        page.set_viewport_size({"width": 360, "height": 740})
        press(page, *keys)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        unnamed = r"- (?:button|link|checkbox|combobox|searchbox|option|listbox)(?! \")\b"
        assert not re.findall(unnamed, page.locator("body").aria_snapshot())
        controls = page.locator("button, input, select, summary, nav a, dd a, [role=button]")
        boxes = controls.evaluate_all(
            "(all) => all.map((each) => [each.outerHTML, each.offsetWidth, each.offsetHeight])"
        )
        assert not [html for html, *size in boxes if 0 < min(size) < 24]
    tables = page.locator("#agreement .scrolls:visible")
    assert tables.evaluate_all("(all) => all.every((t) => t.scrollWidth <= t.clientWidth + 1)")
    names = page.locator("#agreement tbody th:visible")
    assert min(names.evaluate_all("(all) => all.map((each) => each.offsetWidth)")) > 100
