"""The core of each page in Firefox, which has its own layout, selection, store and downloads."""

import pytest
from browsing import MARKUP, STORY
from notations import shown
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import prodrop
from benchmarks.page_browser import FIREFOX, GECKODRIVER, headless_firefox
from transforms.pages.comparison import comparison_page
from transforms.pages.corpus import document_page, index_entry, index_page
from transforms.scoring.scores import score_documents


class Firefox:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def visit(self, name, text):
        (path := self.folder / f"{name}.html").write_text(text, encoding="utf-8")
        self.driver.get(path.as_uri())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def text(self, selector):
        return "".join(each.get_property("textContent") for each in self.all(selector))

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        return self.text("#details h2")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (FIREFOX and GECKODRIVER):
        pytest.skip("firefox and geckodriver are not both on PATH")
    folder = tmp_path_factory.mktemp("firefox")
    with headless_firefox(folder) as driver:
        yield Firefox(driver, folder)


def test_reading_editing_reloading_and_saving(firefox, story):
    story.id = story.sentences[2].forms[1] = MARKUP
    firefox.visit("story", document_page(story, "index.html"))
    assert firefox.press(Keys.RIGHT, Keys.DOWN, Keys.DOWN) == "buldu{A3sg}"
    assert firefox.text("#text .lit") == "Elifsisi"
    firefox.press("e", "m", "3", Keys.ENTER, Keys.RIGHT, Keys.DELETE)
    [word] = [each for each in firefox.all(".sentence span") if each.text.startswith("Hemen")]
    word.click()
    assert firefox.text("#text .picked") == "Hemen"
    firefox.press("m", Keys.ENTER, "d", "r", Keys.DELETE, "u")
    firefox.driver.refresh()
    assert firefox.text("#details h2") == "Hemen"
    assert not firefox.all("img")
    firefox.all("[data-action=save]")[0].click()
    [path] = WebDriverWait(firefox.driver, 60, 0.1).until(
        lambda _: [each for each in firefox.folder.glob("*.json") if each.stat().st_size]
    )
    [back] = prodrop.read(path)
    assert (back.id, back.reviewed, back.sentences) == (MARKUP, True, story.sentences)
    assert shown(back) == [
        ["Elif", "annesinin{P3sg}", "açtı{A3sg}", "Annesi{P3sg}"],
        ["annesinin defterini"],
        ["annesinin", "defterini{P3sg}", "buldu{A3sg}", "Annesi", "seslendi{A3sg}"],
        ["Hemen"],
        [MARKUP],
    ]


def test_stepping_through_errors_stays_in_the_document(firefox, inline):
    wrong = STORY.replace("{Obj defter}{A3sg elif}", "{A3sg anne}")
    key, response = ([inline(text, "bir"), inline(STORY, "iki")] for text in (STORY, wrong))
    firefox.visit("errors", comparison_page(score_documents(key, response), "key", "response"))
    firefox.all("[data-action=next]")[0].click()
    assert firefox.text("#details h2") == "açtı{Obj}"
    [documents] = firefox.all("#documents")
    firefox.driver.execute_script("arguments[0].focus()", documents)
    assert firefox.press(Keys.RIGHT, Keys.RIGHT) == "açtı{A3sg}"
    assert documents.get_property("value") == "d1"


def test_the_index_is_searched(firefox, story):
    entry = index_entry(story, "a.html")
    firefox.visit("index", index_page([entry, entry | {"id": "Işık"}]))
    firefox.all("#search")[0].send_keys("isik")
    assert firefox.text("td a") == "Işık"
