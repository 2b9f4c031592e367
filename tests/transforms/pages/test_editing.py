import random
from collections import Counter
from dataclasses import replace

import pytest
from browsing import MARKUP, TANGRAM, card, chosen, letters, press, shown
from notations import shown as chains
from notations import through

import prodrop
from pipelines import convert
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.pages.corpus import document_page

ELIF = ["Elif", "annesinin{P3sg}", "buldu{A3sg}", "açtı{A3sg}", "Annesi{P3sg}"]
ANNE = ["annesinin", "defterini{P3sg}", "Annesi", "seslendi{A3sg}"]
DEFTER = ["annesinin defterini", "açtı{Obj}"]


def go(page, name):
    page.locator(f'#text [aria-label^="{name}, chain"]').click()


def answer(page, *typed):
    for each in typed:
        page.keyboard.type(each)
        page.keyboard.press("Enter")


@pytest.fixture
def save(tmp_path):
    def save(page):
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    return save


@pytest.fixture
def page(visit, story):
    page = visit(document_page(story, "index.html"))
    press(page, "e")
    return page


@pytest.fixture
def predicted(story):
    for number, mention in enumerate(story.mentions):
        mention.predicted = mention.link_predicted = True
        mention.confidence = {"Annesi": 0.1, "Elif": 0.2, "bahçeden": 0.3}.get(
            story.text_of(mention), 0.5 + number / 100
        )
    story.ranker = "small"
    return story


def test_each_kind_of_edit_and_no_other_change_comes_out_of_convert(page, story, save, tmp_path):
    go(page, "açtı{A3sg}")
    press(page, "m")  # to another entity
    answer(page, "3")
    go(page, "Annesi{P3sg}")
    press(page, "m", "Enter")  # to a new one
    go(page, "Annesi")
    press(page, "d")
    go(page, "bahçeden")
    press(page, "Shift+ArrowRight", "j")
    answer(page, "DEFTER")
    go(page, "annesinin defterini")
    press(page, "Shift+ArrowDown")
    go(page, "Elif")
    press(page, "Delete")
    go(page, "açtı{Obj}")
    assert press(page, "Delete", "ArrowLeft") == "Hemen"
    press(page, "Shift+ArrowRight", "m", "Enter")
    assert press(page, "w", "ArrowLeft", "ArrowLeft") == "buldu"
    press(page, "z")
    answer(page, "obj", "2")
    assert page.inner_text("#sizes") == "5 overt mentions · 7 dropped · 6 chains"

    output = tmp_path / "out"
    flags = ["--input", save(page), "--output", output, "--to", "corefud", "--analyzer", "none"]
    assert convert.main(list(map(str, flags))) == 0
    [back] = prodrop.read(output / "corefud" / "masal.corrected.conllu")
    detect_markers(back)
    assert sorted(chains(back)) == [
        ["Annesi", "seslendi{A3sg}"],
        ["Annesi{P3sg}"],
        ["Hemen açtı"],
        ["annesinin", "defterini{P3sg}", "açtı{A3sg}"],
        ["annesinin{P3sg}", "buldu{A3sg}"],
        ["defterini", "buldu{Obj}", "bahçeden seslendi"],
    ]
    assert [each.text for each in back.sentences] == [each.text for each in story.sentences]


def test_the_same_edits_by_mouse(page, save):
    page.get_by_text("Hemen").click(position={"x": 5, "y": 8})
    page.get_by_role("button", name="Add mention").click()
    page.get_by_role("option", name="a new entity").click()
    page.get_by_role("button", name="End later").click()
    page.get_by_role("button", name="Join entity").click()
    page.locator("#text p").get_by_text("bahçeden").click()
    assert card(page)["Chain"] == "4 bahçeden"
    page.locator("#text p").get_by_text("buldu").dblclick(position={"x": 20, "y": 8})
    page.get_by_role("button", name="Add zero").click()
    page.get_by_role("option", name="Obj").click()
    page.locator("#chains button", has_text="defterini").click()
    [back] = prodrop.read(save(page))
    assert chains(back) == [
        ELIF,
        [DEFTER[0], "buldu{Obj}", DEFTER[1]],
        ANNE,
        ["Hemen açtı", "bahçeden"],
    ]


def test_a_span_is_never_a_mention_twice(page, story, save):
    go(page, "annesinin")
    assert press(page, "Shift+ArrowRight") == "annesinin"
    assert "another mention" in page.inner_text("#message")
    press(page, "w", "m")
    assert "already" in page.inner_text("#message")
    assert prodrop.read(save(page))[0].mentions == story.mentions


def test_a_new_zero_stands_on_its_marker(visit, inline):
    document = inline("[Ben](a) uyudum.\nKitabımı aldım.")
    analyze_documents([document], Counter(), analyzer="builtin", language="tr")
    detect_markers(document)
    page = visit(document_page(document, ""))
    assert press(page, "e", "w", *["ArrowRight"] * 3, "z") == "Kitabımı"
    answer(page, "", "ben")
    assert (chosen(page), letters(page, ".chosen")) == ("Kitabımı{P1sg}", "ım")
    assert page.locator('.marker[data-label="P1sg"]').count() == 0
    press(page, "Control+z")
    assert page.locator('.marker[data-label="P1sg"]').count() == 1


def test_the_least_sure_links_come_first_and_a_checked_one_is_given(visit, predicted, save):
    page = visit(document_page(predicted, ""))
    names = [press(page, key) for key in ("e", "n", "y", "Shift+n")]
    assert names == ["Annesi", "Elif", "bahçeden", "Annesi"]
    assert "11 predicted links unchecked" in page.inner_text("#progress")
    [back] = prodrop.read(save(page))
    first, *others = predicted.mentions
    given = replace(first, predicted=False, link_predicted=False, confidence=None)
    assert (back.reviewed, back.mentions) == (False, [given, *others])
    page.get_by_label("Reviewed").check()
    [back] = prodrop.read(save(page))
    assert back.reviewed and not any(each.link_predicted for each in back.mentions)


def test_work_survives_a_reload_and_can_still_be_undone(page, story, save):
    before = shown(page)
    go(page, "Annesi")
    press(page, "d", "Delete", "ArrowRight", "ArrowRight", "m", "Enter", "r")
    edited = shown(page)
    page.reload()
    assert (shown(page), chosen(page)) == (edited, "seslendi")
    assert page.is_checked("#reviewed") and "not saved" in page.inner_text("#progress")
    press(page, *["Control+z"] * 4)
    assert shown(page) == before
    page.reload()
    press(page, "e", *["Control+y"] * 4)
    assert shown(page) == edited
    page.get_by_role("button", name="Discard all").click()
    assert replace(prodrop.read(save(page))[0], source=story.source) == story


def test_two_tabs_of_one_page_share_their_work(page):
    other = page.context.new_page()
    other.goto(page.url)
    go(page, "Elif")
    press(page, "Delete")
    other.locator('#text [aria-label^="Elif,"]').wait_for(state="detached")


def test_in_a_frame_without_a_store_edits_work_and_the_page_says_so(visit, story):
    page = visit("<iframe sandbox=allow-scripts width=1000 height=700></iframe>")
    page.evaluate(
        "(text) => { document.querySelector('iframe').srcdoc = text; }", document_page(story, "")
    )
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Edit").click()
    frame.get_by_role("button", name="Elif, chain 1").click()
    frame.get_by_role("button", name="Remove").click()
    assert "cannot keep it" in frame.locator("#progress").inner_text()
    press(page, "Control+z")


def test_markup_and_emoji_stay_text_through_edits_and_in_the_saved_file(visit, story, save):
    story.id = story.sentences[0].forms[0] = f"😀{MARKUP}"
    page = visit(document_page(story, ""))
    text = page.inner_text("#text")
    go(page, "annesinin defterini")
    press(page, "e", "Shift+ArrowUp", "j")
    assert not page.locator("img").count()
    press(page, "Escape")
    assert letters(page, ".chosen") == f"😀{MARKUP} annesinin defterini"
    assert page.inner_text("#text") == text
    [back] = prodrop.read(save(page))
    assert (back.id, back.sentences) == (story.id, story.sentences)


@pytest.mark.filterwarnings("ignore:.*links that a correction undid")
@pytest.mark.parametrize("name", ["corefud", "dialog"])
def test_after_random_edits_the_file_has_what_the_page_shows(visit, predicted, save, name):
    [document] = through(name, predicted) if name == "corefud" else prodrop.read(TANGRAM)
    detect_markers(document)
    page = visit(document_page(document, ""))
    seen = """() => [
        text.chains.map((c) => c.marks.map((m) => m.name).sort()).filter((c) => c.length).sort(),
        [...corrections.sentences].map((each) => [...each.children].map((piece) => (
            piece.matches(".open") ? "[" : piece.matches(".close") ? "]" : piece.textContent
        )).join("")),
    ]"""
    start, chance = page.evaluate(seen), random.Random(1)
    moves = ["ArrowRight"] * 4 + ["ArrowDown", "d", "Delete", "Escape", "w m Enter", "u"]
    moves += ["m ArrowDown Enter", "j Enter", "w ArrowRight z ArrowDown Enter ArrowDown Enter"]
    moves += [f"Shift+Arrow{way}" for way in ("Left", "Right", "Up", "Down")]
    keys = ["e", *" ".join(chance.choices(moves, k=90)).split(), "Escape"]
    for key in keys:
        page.keyboard.press(key)
    edited, steps = page.evaluate(seen), page.evaluate("steps.done")
    assert steps > 10
    [back] = prodrop.read(save(page))
    for _ in range(steps):
        page.keyboard.press("u")
    assert page.evaluate(seen) == start
    [converted] = through(name, back)
    assert len(converted.mentions) == len(back.mentions)
    assert len(converted.chains) == len(back.chains)
    assert visit(document_page(back, "")).evaluate(seen) == edited
